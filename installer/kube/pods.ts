import type { ContainerStatus, PodSpec } from 'kubernetes-types/core/v1.js';
import { redact } from '../../core/disclosure/redact.js';
import { valueAt } from '../../core/field-path.js';
import { allContainers, isKind, isRecord, type Manifest, type Typed } from '../../core/manifest.js';
import { controlledWorkload } from '../../core/markers.js';
import { hasLabels, selects } from '../../core/selectors.js';
import { conditionOf } from './resources.js';

export type Pod = Typed<'Pod'>;
export type Workload = Typed<'Deployment'> | Typed<'DaemonSet'> | Typed<'StatefulSet'>;

const POD_PATHS = [
  ['spec', 'template', 'spec'],
  ['spec', 'jobTemplate', 'spec', 'template', 'spec'],
];

export function hasFinished({ status }: Pod): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}

/** Neither finished nor on its way out. */
export function isLive(pod: Pod): boolean {
  return !pod.metadata.deletionTimestamp && !hasFinished(pod);
}

export function podsOf(workload: Workload, pods: readonly Pod[]): Pod[] {
  return pods.filter(
    (pod) =>
      isLive(pod) &&
      pod.metadata.namespace === workload.metadata.namespace &&
      selects(workload.spec?.selector, pod.metadata.labels),
  );
}

export function statusesOf({ status }: Pod): ContainerStatus[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
}

/** What a pod runs, or the pods of a workload of any kind. */
export function podSpecOf(object: Manifest): PodSpec | undefined {
  const spec = isKind(object, 'Pod')
    ? object.spec
    : POD_PATHS.map((path) => valueAt(object, path)).find(isRecord);
  return spec as PodSpec | undefined;
}

export function envOf(workload: Workload | undefined, name: string): string | undefined {
  return allContainers(workload?.spec?.template.spec)
    .flatMap(({ env = [] }) => env)
    .findLast((variable) => variable.name === name)?.value;
}

export type Source = { readonly name?: string; readonly optional?: boolean };

/** The ConfigMaps and Secrets that a pod mounts directly, or takes variables from. */
export function sourcesOf(pod: PodSpec | undefined): { configMap?: Source; secret?: Source }[] {
  return [
    ...(pod?.volumes ?? []).map(({ configMap, secret }) => ({
      configMap,
      secret: { ...secret, name: secret?.secretName },
    })),
    ...allContainers(pod).flatMap(({ env, envFrom }) => [
      ...(env ?? []).map(({ valueFrom }) => ({
        configMap: valueFrom?.configMapKeyRef,
        secret: valueFrom?.secretKeyRef,
      })),
      ...(envFrom ?? []).map(({ configMapRef: configMap, secretRef: secret }) => ({ configMap, secret })),
    ]),
  ];
}

/** How many pods a workload should have, and how many it has in each state. */
export function replicasOf(
  workload: Workload,
): Record<'wanted' | 'present' | 'updated' | 'ready' | 'available', number> {
  if (workload.kind === 'DaemonSet') {
    const { status } = workload;
    return {
      wanted: status?.desiredNumberScheduled ?? 0,
      present: status?.currentNumberScheduled ?? 0,
      updated: status?.updatedNumberScheduled ?? 0,
      ready: status?.numberReady ?? 0,
      available: status?.numberAvailable ?? 0,
    };
  }
  const { spec, status } = workload;
  return {
    wanted: spec?.replicas ?? 1,
    present: status?.replicas ?? 0,
    updated: status?.updatedReplicas ?? 0,
    ready: status?.readyReplicas ?? 0,
    available: status?.availableReplicas ?? 0,
  };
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

/** What Pod Security's strictest level asks of a container. */
export const RESTRICTED_CONTEXT = {
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  runAsNonRoot: true,
  seccompProfile: { type: 'RuntimeDefault' },
};

/** Why an object is not there and rolled out, by the rules of `kubectl rollout status`. */
export function rolloutProblem(live: Manifest | undefined): string | undefined {
  if (!live) return 'does not exist';
  if (!hasRollout(live)) return undefined;
  const { wanted, present, updated, available } = replicasOf(live);
  const observed = live.status?.observedGeneration ?? 0;
  if (observed < (live.metadata.generation ?? 0)) return 'its controller has not seen the change yet';
  const failure = isKind(live, 'Deployment') ? creationFailure(live) : undefined;
  const held = heldPods(live);
  if (updated < wanted - held)
    return `${updated} of ${wanted} pods are up to date${failure ? `: ${failure}` : ''}`;
  if (live.kind !== 'DaemonSet' && present > updated + held)
    return `${present - updated} of its old pods are not replaced yet`;
  const due = Math.max(updated, wanted);
  return available < due ? `${available} of ${due} pods are available` : undefined;
}

/** How many pods its strategy leaves as they are, until a person replaces them. */
export function heldPods(workload: Workload): number {
  const { wanted, present } = replicasOf(workload);
  if (isKind(workload, 'Deployment')) return workload.spec?.paused ? Math.max(wanted, present) : 0;
  if (workload.spec?.updateStrategy?.type === 'OnDelete') return wanted;
  return isKind(workload, 'StatefulSet') ? (workload.spec?.updateStrategy?.rollingUpdate?.partition ?? 0) : 0;
}

export function hasRollout(object: Manifest): object is Workload {
  return isKind(object, 'Deployment') || isKind(object, 'StatefulSet') || isKind(object, 'DaemonSet');
}

function creationFailure(deployment: Typed<'Deployment'>): string | undefined {
  const message = conditionOf(deployment, 'ReplicaFailure')?.message;
  return message && redact(message, [deployment]);
}
