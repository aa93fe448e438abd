import { groupOf, keyOf, type ObjectRef } from '../../../core/manifest.js';
import { listed, qualified } from '../../../core/text.js';
import { isKnownMinor } from '../../../releases/index.js';
import type { WatchedKinds } from '../../addons/common/add-on.js';
import { isServed } from '../../addons/common/subject.js';
import { ADD_ONS } from '../../addons/index.js';
import { fail, pass, skip } from '../../engine/check.js';
import { storedInventory } from '../../knative/inventory.js';
import { filterAsync } from '../../kube/lists.js';
import { isServing } from '../../kube/pods.js';
import { pluralOf, refTo } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';
import type { DoctorCheck } from './context.js';

/** The kinds without which each controller cannot start, by API version. */
const SERVING_KINDS = {
  'serving.knative.dev/v1': ['Service', 'Configuration', 'Revision', 'Route'],
  'serving.knative.dev/v1beta1': ['DomainMapping'],
  'autoscaling.internal.knative.dev/v1alpha1': ['Metric', 'PodAutoscaler'],
  'networking.internal.knative.dev/v1alpha1': [
    'Certificate',
    'ClusterDomainClaim',
    'Ingress',
    'ServerlessService',
  ],
  'caching.internal.knative.dev/v1alpha1': ['Image'],
};
const KINDS_BY_CONTROLLER = ADD_ONS.reduce<WatchedKinds>(
  (all, { watchedKinds }) => ({ ...all, ...watchedKinds }),
  { controller: SERVING_KINDS },
);

export const crds: DoctorCheck = {
  id: 'crds',
  about: "The CRDs exist that Knative's controllers and those of its add-ons watch.",
  async run(context) {
    const { snapshot } = context;
    const wanted = (await context.workloads()).flatMap((workload) =>
      Object.entries(KINDS_BY_CONTROLLER[workload.metadata.name] ?? {}).flatMap(([apiVersion, kinds]) =>
        kinds.map((kind) => ({ apiVersion, kind, workload: qualified(workload), isUp: isServing(workload) })),
      ),
    );
    if (wanted.length === 0) return skip('no controller is installed');
    const unserved = await filterAsync(wanted, async (type) => !(await isServed({ snapshot }, type)));
    const version = context.knativeIfAny?.version;
    // A minor that we do not know may have dropped a kind or one of its versions.
    const missing = await filterAsync(
      unserved,
      async (type) => !version || isKnownMinor('serving', version) || !type.isUp || isLost(snapshot, type),
    );
    if (missing.length === 0) return pass(`all ${wanted.length - unserved.length} are there`);
    return fail(
      `the cluster lacks the CRD of ${listed(missing.map(({ kind }) => kind))}, without which ${listed(missing.map(({ workload }) => workload))} cannot work`,
      'Run `cdk8s-knative apply`, which restores the CRDs that it installed; install any other from the release that it belongs to. Their objects went with them, so apply those again too.',
      {
        workloads: missing.map(({ workload }) => workload),
        evidence: missing.map(({ apiVersion, kind }) => `no CRD serves ${kind} in ${apiVersion}`),
      },
    );
  },
};

/** True where we applied the CRD of a kind, and it is gone. */
async function isLost(snapshot: Snapshot, type: Pick<ObjectRef, 'apiVersion' | 'kind'>): Promise<boolean> {
  const crd = refTo('CustomResourceDefinition', { name: `${pluralOf(type.kind)}.${groupOf(type)}` });
  const isRecorded = (await storedInventory(snapshot))?.objects.some((entry) => keyOf(entry) === keyOf(crd));
  return isRecorded === true && !(await snapshot.cluster.get(crd));
}
