import type { ProbesConfig, WorkloadConfig } from '../../../config/types.js';
import { setEnvironment } from '../edit/containers.js';
import { mergeResources, resourceProblems } from '../edit/resources.js';
import type { Workload } from './workload.js';

export function configureContainer(workload: Workload, { resources, env, probes }: WorkloadConfig): void {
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

function setProbes(workload: Workload, probes: ProbesConfig): void {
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
