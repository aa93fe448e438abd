import { redact } from '../../../core/disclosure/redact.js';
import { selects } from '../../../core/selectors.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { detailsOf, findInLogs, logOf, unreadySample } from '../../addons/common/log-lines.js';
import { fail, pass, skip, warn } from '../../engine/check.js';
import { CORE_WORKLOADS } from '../../knative/discover.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import { neededPods, podsOf, replicasOf, type Pod, type Workload } from '../../kube/pods.js';
import { conditionOf, isReady } from '../../kube/resources.js';
import type { DoctorCheck, DoctorContext } from './context.js';
import { stateOf } from './pod-state.js';

/** The checks that can explain why any workload has no Ready pod. */
export const POD_CAUSES = [
  'kubernetes-version',
  'api-access',
  'blocking-webhooks',
  'crds',
  'host-ports',
  'config-maps',
  'image-pull',
  'pods-pending',
  'quota',
  'pod-security',
  'openshift-scc',
  'pod-creation',
  'memory',
];

/** The checks that can explain it for one particular workload. */
const PARTICULAR_CAUSES = [
  'activator-memory',
  'activator-dns',
  'activator-foreign-address',
  'activator-network-policy',
  'activator-pod-network',
  'activator-mtls',
  'activator-autoscaler',
  'stale-leases',
  'stale-workloads',
  'cert-manager',
  'istio-config',
  'kourier-bootstrap',
  'envoy-address-space',
];

export const workloads: DoctorCheck = {
  id: 'workloads',
  about: 'Every workload of Knative and its networking layer has its pods Ready.',
  symptomOf: [...POD_CAUSES, ...PARTICULAR_CAUSES],
  async run(context) {
    const all = await context.workloads();
    const pods = await context.system('Pod');
    const missing = context.knativeIfAny ? CORE_WORKLOADS.filter((name) => !context.deployment(name)) : [];
    const short = all.filter((workload) => isShort(workload, podsOf(workload, pods)));
    if (all.length === 0) return skip('no workload is installed');
    if (short.length + missing.length === 0) return pass(`all ${all.length} workloads are Ready`);

    const names = [...short.map(qualified), ...missing.map((name) => `${context.knative.namespace}/${name}`)];
    const states = await Promise.all(
      short.map((workload) => describe(context, workload, podsOf(workload, pods))),
    );
    const isDown =
      missing.length > 0 || short.some((workload) => isFailing(workload, podsOf(workload, pods)));
    return (isDown ? fail : warn)(
      `${listed(names)} ${names.length === 1 ? 'is' : 'are'} not Ready`,
      'Read the events and logs of those pods (kubectl describe pod, kubectl logs --previous). Apply again to restore what is missing or scaled to zero.',
      {
        workloads: names,
        evidence: [...states.flat(), ...missing.map((name) => `Deployment ${name} does not exist`)],
      },
    );
  },
};

function isShort(workload: Workload, pods: readonly Pod[]): boolean {
  return replicasOf(workload).ready < neededPods(workload) || !pods.every(isReady);
}

/** Beyond a pod that is merely starting beside Ready ones. */
function isFailing(workload: Workload, pods: readonly Pod[]): boolean {
  return (
    !pods.some(isReady) ||
    conditionOf(workload, 'Progressing')?.reason === 'ProgressDeadlineExceeded' ||
    pods.some((pod) => stateOf(pod).includes('BackOff'))
  );
}

async function describe(context: DoctorContext, workload: Workload, pods: readonly Pod[]): Promise<string[]> {
  const { wanted, ready } = replicasOf(workload);
  const [pod] = unreadySample(pods);
  // A rollout has more pods than are wanted, and the workload's status lags behind its pods.
  const [serving, present] = pod
    ? [pods.filter(isReady).length, Math.max(wanted, pods.length)]
    : [ready, wanted];
  const state = `${serving} of ${present} Ready${present > wanted ? ', in a rollout' : ''}`;
  const count = `${workload.metadata.name}: ${present === 0 ? 'scaled to zero' : state}`;
  if (!pod) return [count];
  const event = ((await ignoring(ANY_FAILURE, context.system('Event'))) ?? [])
    .filter(
      ({ type, reason, involvedObject }) =>
        type === 'Warning' && reason !== 'BackOff' && involvedObject.name === pod.metadata.name,
    )
    .sort((a, b) => (a.lastTimestamp ?? '').localeCompare(b.lastTimestamp ?? ''))
    .at(-1);
  // The activator's log has checks of its own.
  const log =
    workload.metadata.name === 'activator' && event ? undefined : await logOf(context.snapshot, pod);
  const last = log?.findLast(({ text, error }) => error ?? /^panic|fatal|fail|error/i.test(text));
  const withheld = await context.withheld();
  return [
    `${count}; ${pod.metadata.name}: ${stateOf(pod)}`,
    ...(event ? [`event: ${redact(event.message ?? '', withheld)}`] : []),
    ...(last ? [`log: ${redact(last.text, withheld)}`] : []),
  ];
}

export const envoyAddressSpace: DoctorCheck = {
  id: 'envoy-address-space',
  about:
    "Envoy's allocator works on the nodes' kernels, which it does not with the 39-bit address space of some arm64 boards.",
  async run(context) {
    const { seen, unread } = await findInLogs(context, /MmapAligned\(\) failed|TCMalloc assumes a 48-bit/i);
    if (seen.length > 0) {
      return fail(
        `Envoy dies at start in ${listed(seen.map(({ workload }) => workload))}: its allocator needs a 48-bit address space, and the node's kernel has less`,
        'Use a kernel built with CONFIG_ARM64_VA_BITS_48, or name an Envoy built without tcmalloc in registry.images.',
        detailsOf(seen),
      );
    }
    return unread.length > 0 ? skip(`${listed(unread)} has no log to read`) : pass('no pod dies of it');
  },
};

export const disruptionBudgets: DoctorCheck = {
  id: 'disruption-budgets',
  about: "Each system pod's disruption budget allows an eviction, so that its node can be drained.",
  async run(context) {
    const pods = await context.systemPods();
    const budgets = (await context.system('PodDisruptionBudget')).filter(({ metadata, spec }) =>
      pods.some(
        ({ pod }) =>
          pod.metadata.namespace === metadata.namespace &&
          spec?.selector &&
          selects(spec.selector, pod.metadata.labels),
      ),
    );
    // A budget that is only used up by pods that are not Ready is doing its job.
    const blocking = budgets.filter(
      ({ status }) => status?.expectedPods && status.desiredHealthy >= status.expectedPods,
    );
    if (blocking.length === 0) return pass(`none of ${counted(budgets.length, 'budget')} blocks a drain`);
    return warn(
      `a node drain will hang: ${listed(blocking.map(qualified))} ${blocking.length === 1 ? 'allows' : 'allow'} no eviction`,
      'Set highAvailability.replicas: 2 or more, or workloads.NAME.disruptionBudget.maxUnavailable: 1.',
      {
        evidence: blocking.map(({ metadata, spec, status }) => {
          const rule =
            spec?.minAvailable === undefined
              ? `maxUnavailable ${spec?.maxUnavailable}`
              : `minAvailable ${spec.minAvailable}`;
          return `PodDisruptionBudget ${metadata.name}: ${rule}, with ${counted(status?.expectedPods ?? 0, 'pod')}`;
        }),
      },
    );
  },
};
