import type { KnativeConfig } from '../../../config/types.js';

export type TuningProfile = NonNullable<KnativeConfig['tuning']>[number];

/** What each profile costs, for its files and for the warnings of synth. */
export const TUNING_RISKS: Readonly<Record<TuningProfile, string>> = {
  'fast-rollout':
    'fast-rollout raises the load on the API server and etcd: a large rollout can slow down every other client, and the controller manager needs more CPU and memory.',
  'fast-node-failure':
    'fast-node-failure sets a grace of 20s. A grace under 50s can mark healthy nodes NotReady after a short network or API server hiccup, which takes their pods out of service.',
};

export function* tuningWarnings({ tuning = [], platform }: KnativeConfig): Iterable<string> {
  if (tuning.includes('fast-node-failure')) yield TUNING_RISKS['fast-node-failure'];
  if (tuning.length > 0 && platform === 'openshift') {
    yield "The files in extras/tuning/ are for kubeadm. OpenShift's operators own these settings, and do not read them.";
  }
}
