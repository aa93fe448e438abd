import { keyOf, type ObjectRef } from '../../../core/manifest.js';
import { COMPONENT_LABEL } from '../../../core/markers.js';
import type { NamespacedName } from '../../../core/settings.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { THIRD_PARTIES } from '../../../releases/third-parties/index.js';
import { ADD_ONS, workloadsOfAddOns } from '../../addons/index.js';
import { istioReleaseOf } from '../../addons/istio/workloads.js';
import { CORE_WORKLOADS, providerOfClass, releaseOf, type FoundKnative } from '../../knative/discover.js';
import type { Inventory } from '../../knative/inventory.js';
import { heldPods, isSelectedBy, neededPods, replicasOf, type Workload } from '../../kube/pods.js';
import { named, refTo } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';

export interface WorkloadStatus {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly version?: string;
  readonly state: 'ready' | 'updating' | 'not ready' | 'missing';
  readonly readyReplicas: number;
  readonly replicas: number;
}

/** Knative's workloads, those behind its gateways, and whatever else we installed. */
export async function workloadsOf(
  snapshot: Snapshot,
  knative: Pick<FoundKnative, 'namespace' | 'provider' | 'deployments'> & { readonly ingressClass?: string },
  gateways: readonly NamespacedName[],
  inventory: Inventory | undefined,
): Promise<WorkloadStatus[]> {
  const layer = providerOfClass(knative.ingressClass ?? '');
  const expected: ObjectRef[] = [
    ...[...CORE_WORKLOADS, ...(layer ? [PROVIDERS[layer].controller] : [])].map((name) =>
      refTo('Deployment', { name, namespace: knative.namespace }),
    ),
    ...ADD_ONS.flatMap((addOn) => (inventory && addOn.expected?.(inventory.plan)) ?? []),
    ...(inventory?.objects ?? []).filter(
      ({ kind, phase, fields }) =>
        ['Deployment', 'DaemonSet', 'StatefulSet'].includes(kind) && phase !== 'apps' && !fields,
    ),
  ];
  const namespaces = new Set(
    [...gateways, ...expected.map(({ metadata }) => metadata)].map(({ namespace }) => namespace ?? ''),
  );
  const withSets = new Set(
    expected.flatMap(({ kind, metadata }) => (kind === 'StatefulSet' ? (metadata.namespace ?? []) : [])),
  );
  const others = await Promise.all([
    ...[...withSets].map((namespace) =>
      snapshot.list('StatefulSet', { namespace, labelSelector: COMPONENT_LABEL }),
    ),
    ...[...namespaces].map((namespace) => relevantIn(snapshot, namespace, gateways)),
    workloadsOfAddOns(snapshot, { provider: knative.provider, settings: inventory?.plan, gateways }),
  ]);
  const live = [...knative.deployments, ...others.flat()];
  const byKey = new Map([
    ...expected.map((object) => [keyOf(object), missing(object)] as const),
    ...live.map((workload) => [keyOf(workload), statusOf(workload)] as const),
  ]);
  return [...byKey.values()].sort(
    (a, b) => a.namespace.localeCompare(b.namespace) || a.name.localeCompare(b.name),
  );
}

async function relevantIn(
  snapshot: Snapshot,
  namespace: string,
  gateways: readonly NamespacedName[],
): Promise<Workload[]> {
  const [services, deployments, daemonSets] = await Promise.all([
    snapshot.within(namespace, 'Service'),
    snapshot.within(namespace, 'Deployment'),
    snapshot.within(namespace, 'DaemonSet'),
  ]);
  const selectors = gateways
    .filter((gateway) => gateway.namespace === namespace)
    .map(({ name }) => named(services, name)?.spec?.selector);
  return [...deployments, ...daemonSets].filter(
    (workload) =>
      workload.metadata.labels?.[COMPONENT_LABEL] !== undefined ||
      THIRD_PARTIES.some(({ gatewayControllers }) => gatewayControllers?.includes(workload.metadata.name)) ||
      selectors.some((selector) => isSelectedBy(workload, selector)),
  );
}

function missing({ kind, metadata: { namespace = '', name } }: ObjectRef): WorkloadStatus {
  return { kind, namespace, name, state: 'missing', readyReplicas: 0, replicas: 0 };
}

function statusOf(workload: Workload): WorkloadStatus {
  const { wanted, ready, updated, present } = replicasOf(workload);
  const isSeen = workload.status?.observedGeneration === workload.metadata.generation;
  const isCurrent = isSeen && updated + heldPods(workload) >= Math.max(wanted, present);
  const state = ready < neededPods(workload) ? 'not ready' : isCurrent ? 'ready' : 'updating';
  const version = istioReleaseOf(workload) ?? releaseOf(workload);
  const { namespace = '', name } = workload.metadata;
  return { kind: workload.kind, namespace, name, version, state, readyReplicas: ready, replicas: wanted };
}
