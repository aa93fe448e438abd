import { podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { listed } from '../../../core/text.js';
import { finishedConfig, labelsAfterApply } from '../../addons/common/checks.js';
import { fail, NoEvidence, pass, warn } from '../../engine/check.js';
import { failureOf } from '../../kube/api-error.js';
import { filterAsync } from '../../kube/lists.js';
import { applyObject } from '../../kube/write.js';
import {
  injectedNamespaces,
  workloadNamespaces,
  type PreflightCheck,
  type PreflightContext,
} from './context.js';

const ENFORCE = 'pod-security.kubernetes.io/enforce';

const isEnforced = (level: string | undefined): boolean => level === 'baseline' || level === 'restricted';

export const podSecurity: PreflightCheck = {
  id: 'pod-security',
  about:
    "Pod Security admits our pods, Istio's init container, and Knative's pods in the workload namespaces.",
  async run(context) {
    const refusals = await refusedPods(context);
    if (refusals.length > 0) {
      return fail(
        `Pod Security refuses ${listed(refusals.map(({ name }) => name))}`,
        `Loosen the namespace's label ${ENFORCE}, or change what it names under workloads or patches.`,
        { evidence: refusals.map(({ name, why }) => `${name} ${why}`) },
      );
    }
    const { settings } = context;
    const guarded = await withLevel(context, injectedNamespaces(context), isEnforced);
    if (guarded.length > 0 && settings.platform !== 'openshift') {
      return warn(
        `Pod Security in ${listed(guarded)} refuses the init container of Istio's sidecar, unless Istio's CNI plugin is installed`,
        `Label the namespace ${ENFORCE}=privileged, use an Istio with its CNI plugin, or do without injection.`,
      );
    }
    const users = workloadNamespaces(settings);
    const restricted = await withLevel(
      context,
      users.length > 0 ? users : ['default'],
      (level) => level === 'restricted',
    );
    const defaults = finishedConfig(context, 'config-features')['secure-pod-defaults'];
    if (restricted.length > 0 && defaults?.toLowerCase() !== 'enabled') {
      return warn(
        `Pod Security is restricted in ${listed(restricted)}, which refuses every Knative Service that states no securityContext`,
        'Set config.features.secure-pod-defaults: enabled. Early 1.11 releases leave runAsNonRoot to the Service.',
      );
    }
    return pass("no namespace's Pod Security label is in the way");
  },
};

function withLevel(
  context: PreflightContext,
  namespaces: readonly string[],
  test: (level: string | undefined) => boolean,
): Promise<string[]> {
  return filterAsync(namespaces, async (name) => test((await labelsAfterApply(context, name))[ENFORCE]));
}

/** Asks the API server, by a dry run of one pod of each workload in a namespace that enforces a level. */
async function refusedPods(context: PreflightContext): Promise<{ name: string; why: string }[]> {
  const enforcing: string[] = [];
  for (const { metadata } of await context.snapshot.list('Namespace')) {
    const level = metadata.labels?.[ENFORCE];
    if (isEnforced(level) && (await labelsAfterApply(context, metadata.name))[ENFORCE] === level) {
      enforcing.push(metadata.name);
    }
  }
  const items = context.objects
    .filter((object) => podTemplateOf(object) && enforcing.includes(object.metadata.namespace ?? ''))
    .map(podFor);
  const failures = await Promise.all(
    items.map((pod) => failureOf(applyObject(context.snapshot.cluster, pod, { dryRun: true }))),
  );
  const details = failures.flatMap((failure) => failure?.detail ?? []);
  const refusals = [...details.join('\n').matchAll(/pods "([^"]+)" is forbidden: (violates PodSecurity.*)/g)];
  if (details[0] && refusals.length === 0) {
    throw new NoEvidence(`the dry run of a pod did not get as far as Pod Security: ${details[0]}`);
  }
  return refusals.map(([, name = '', why = '']) => ({ name, why }));
}

function podFor(workload: Manifest): Manifest {
  const { metadata, spec } = podTemplateOf(workload) ?? {};
  const { name, namespace } = workload.metadata;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...metadata, name, namespace },
    // These may not exist before apply, and have no bearing on Pod Security.
    spec: { ...spec, serviceAccount: undefined, serviceAccountName: undefined, priorityClassName: undefined },
  };
}
