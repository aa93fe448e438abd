import type { Container, ContainerStatus, PodSpec } from 'kubernetes-types/core/v1.js';
import type { Typed } from '../../core/manifest.js';
import { controlledWorkload } from '../../core/markers.js';
import { conditionOf } from '../kube/resources.js';
import { hasLabels, selects } from './selectors.js';

export type Pod = Typed<'Pod'>;
export type Workload = Typed<'Deployment'> | Typed<'DaemonSet'> | Typed<'StatefulSet'>;

export const SIDECAR = 'istio-proxy';

export const isReady = (pod: Pod): boolean => conditionOf(pod, 'Ready')?.status === 'True';

/** Neither finished nor on its way out. */
export function isLive({ metadata, status }: Pod): boolean {
  return !metadata.deletionTimestamp && status?.phase !== 'Succeeded' && status?.phase !== 'Failed';
}

export function podsOf(workload: Workload, pods: readonly Pod[]): Pod[] {
  return pods.filter(
    (pod) =>
      isLive(pod) &&
      pod.metadata.namespace === workload.metadata.namespace &&
      selects(workload.spec?.selector, pod.metadata.labels),
  );
}

export function allContainers(spec: PodSpec | undefined): Container[] {
  return [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
}

export function statusesOf({ status }: Pod): ContainerStatus[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
}

/** From Istio 1.27 the sidecar is an init container that keeps running. */
export const hasSidecar = (pod: Pod): boolean => allContainers(pod.spec).some(({ name }) => name === SIDECAR);

export function envOf(workload: Workload | undefined, name: string): string | undefined {
  return allContainers(workload?.spec?.template.spec)
    .flatMap(({ env = [] }) => env)
    .findLast((variable) => variable.name === name)?.value;
}

/** How many pods a workload should have, and how many are Ready. */
export function replicasOf(workload: Workload): { wanted: number; ready: number } {
  if (workload.kind === 'DaemonSet') {
    const { status } = workload;
    return { wanted: status?.desiredNumberScheduled ?? 0, ready: status?.numberReady ?? 0 };
  }
  const { spec, status } = workload;
  return { wanted: spec?.replicas ?? 1, ready: status?.readyReplicas ?? 0 };
}

/** How many pods must be Ready. Zero is an outage, unless the workload rests there until a controller needs it. */
export function neededPods(workload: Workload): number {
  return Math.max(replicasOf(workload).wanted, controlledWorkload(workload) ? 0 : 1);
}

export function isServing(workload: Workload | undefined): boolean {
  return workload !== undefined && replicasOf(workload).ready > 0;
}

/** Whether a Service with this selector leads to the workload's pods. One with no selector leads to none. */
export function isSelectedBy(
  { spec }: Workload,
  selector: Readonly<Record<string, string>> | undefined,
): boolean {
  return selector !== undefined && hasLabels(spec?.template.metadata?.labels, selector);
}

/** What holds a pod up, the most telling first. */
export function reasonsOf(pod: Pod): string[] {
  return [
    ...statusesOf(pod).flatMap(
      ({ state }) => state?.waiting ?? (state?.terminated?.exitCode ? state.terminated : []),
    ),
    ...(pod.status?.conditions ?? []).filter((condition) => condition.status === 'False'),
  ]
    .map(({ reason, message }) => [reason, message].filter(Boolean).join(': '))
    .filter(Boolean);
}
