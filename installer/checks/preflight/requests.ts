import type { Container, PodSpec } from 'kubernetes-types/core/v1.js';
import { keyOf, ofKind } from '../../../core/manifest.js';
import { formatQuantity, parseQuantity } from '../../../core/quantity.js';
import type { Installation } from '../../../core/settings.js';
import { sidecarOf, unlistedWorkloads } from '../../addons/index.js';
import type { Workload } from '../../kube/pods.js';

/** Cores and bytes. */
export interface Amount {
  readonly cpu: number;
  readonly memory: number;
}

export const NOTHING: Amount = { cpu: 0, memory: 0 };

export function plus(left: Amount, right: Amount, times = 1): Amount {
  return { cpu: left.cpu + right.cpu * times, memory: left.memory + right.memory * times };
}

// Sums of decimal fractions are not exact.
const CPU_TOLERANCE = 1e-6;

export function fits(amount: Amount, room: Amount): boolean {
  return amount.cpu <= room.cpu + CPU_TOLERANCE && amount.memory <= room.memory;
}

export function formatAmount({ cpu, memory }: Amount): string {
  const mebibytes = Math.round(memory / 2 ** 20) * 2 ** 20;
  return `${formatQuantity('cpu', cpu + CPU_TOLERANCE)} CPU and ${formatQuantity('memory', mebibytes)} of memory`;
}

/** What the scheduler counts for a pod: its containers together, or its largest init container. */
export function requestsOf(spec: PodSpec | undefined): Amount {
  const total = (resource: keyof Amount): number => {
    const of = ({ resources }: Container): number =>
      parseQuantity(resources?.requests?.[resource] ?? resources?.limits?.[resource] ?? 0);
    const inits = spec?.initContainers ?? [];
    const running = [...(spec?.containers ?? []), ...inits.filter((init) => init.restartPolicy === 'Always')];
    return Math.max(
      running.reduce((sum, container) => sum + of(container), 0),
      ...inits.map(of),
    );
  };
  return { cpu: total('cpu'), memory: total('memory') };
}

export interface PlannedWorkload {
  readonly workload: Workload;
  /** Absent for a DaemonSet. */
  readonly replicas?: number;
  /** Of one pod, with its sidecar. */
  readonly requests: Amount;
}

export function plannedWorkloads(installation: Installation): PlannedWorkload[] {
  const { objects } = installation;
  const sidecar = sidecarOf(installation);
  const minimums = new Map(
    ofKind(objects, 'HorizontalPodAutoscaler').map(({ metadata, spec }) => [
      `apps/Deployment/${metadata.namespace}/${spec?.scaleTargetRef.name}`,
      spec?.minReplicas ?? 1,
    ]),
  );
  const requests = ({ metadata, spec }: Workload): Amount => {
    const sidecars =
      spec && sidecar?.namespaces.includes(metadata.namespace ?? '') && sidecar.isTakenBy(spec.template)
        ? [sidecar.container]
        : [];
    return plus(requestsOf(spec?.template.spec), requestsOf({ containers: sidecars }));
  };
  return [
    ...[...ofKind(objects, 'Deployment'), ...ofKind(unlistedWorkloads(installation), 'Deployment')].map(
      (workload) => ({
        workload,
        replicas: minimums.get(keyOf(workload)) ?? workload.spec?.replicas ?? 1,
        requests: requests(workload),
      }),
    ),
    ...ofKind(objects, 'DaemonSet').map((workload) => ({ workload, requests: requests(workload) })),
  ];
}
