import type { Affinity, TopologySpreadConstraint } from 'kubernetes-types/core/v1.js';
import type { ProbesConfig, WorkloadConfig } from '../../../config/types.js';
import { setEnvironment } from '../edit/containers.js';
import { mergeResources, resourceProblems } from '../edit/resources.js';
import type { PodOwner } from './workload.js';

const NODE = 'kubernetes.io/hostname';
const ZONE = 'topology.kubernetes.io/zone';

/** Prefers different nodes and zones, and never keeps a pod pending for it. */
export function spread({ pod, selector }: PodOwner): void {
  pod.topologySpreadConstraints ??= [NODE, ZONE].map((topologyKey) => ({
    maxSkew: 1,
    topologyKey,
    whenUnsatisfiable: 'ScheduleAnyway',
    labelSelector: { matchLabels: { ...selector } },
  }));
  // The scheduler scores no spreading at all on a node without a zone label, as on most bare metal.
  (pod.affinity ??= {}).podAntiAffinity ??= {
    preferredDuringSchedulingIgnoredDuringExecution: [
      {
        weight: 100,
        podAffinityTerm: { topologyKey: NODE, labelSelector: { matchLabels: { ...selector } } },
      },
    ],
  };
}

export function place({ pod, selector }: PodOwner, settings: WorkloadConfig): void {
  const { nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, hostNetwork } =
    settings;
  if (nodeSelector) pod.nodeSelector = { ...pod.nodeSelector, ...nodeSelector };
  if (tolerations) pod.tolerations = [...tolerations];
  if (affinity) pod.affinity = { ...pod.affinity, ...(affinity as Affinity) };
  if (priorityClassName) pod.priorityClassName = priorityClassName;
  if (topologySpreadConstraints) {
    pod.topologySpreadConstraints = topologySpreadConstraints.map(
      (constraint) =>
        ({
          maxSkew: 1,
          whenUnsatisfiable: 'DoNotSchedule',
          labelSelector: { matchLabels: { ...selector } },
          ...constraint,
        }) as TopologySpreadConstraint,
    );
  }
  // Without this policy a pod on the node's network cannot resolve the cluster's names.
  if (hostNetwork) Object.assign(pod, { hostNetwork, dnsPolicy: 'ClusterFirstWithHostNet' });
  else if (hostNetwork === false) delete pod.hostNetwork;
}

export function configureContainer(workload: PodOwner, { resources, env, probes }: WorkloadConfig): void {
  const { container } = workload;
  if (resources) {
    for (const { path, message, remedy } of resourceProblems(container.resources, resources, ['resources'])) {
      workload.refuse(path, message, remedy);
    }
    container.resources = mergeResources(container.resources, resources);
  }
  if (env) setEnvironment(container, env);
  if (probes) setProbes(workload, probes);
}

function setProbes(workload: PodOwner, probes: ProbesConfig): void {
  const { container } = workload;
  const startupBase = container.livenessProbe ?? container.readinessProbe;
  for (const kind of ['liveness', 'readiness', 'startup'] as const) {
    const timing = probes[kind];
    if (!timing) continue;
    const probe =
      container[`${kind}Probe`] ?? (kind === 'startup' ? structuredClone(startupBase) : undefined);
    if (probe) container[`${kind}Probe`] = { ...probe, ...timing };
    else
      workload.refuse(
        ['probes', kind],
        `${workload.name} has no ${kind} probe in this release`,
        'remove this key, or add a whole probe with "patches"',
      );
  }
}
