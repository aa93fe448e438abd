import type { KnativeConfig, WorkloadConfig } from '../../../config/types.js';
import { isKind, type Manifest } from '../../../core/manifest.js';
import type { Problem } from '../../../core/problem.js';
import { THIRD_PARTIES } from '../../../releases/third-parties/index.js';
import { setBudget, setRollout } from './disruption.js';
import { configureContainer, place, spread } from './pod.js';
import { scale } from './scale.js';
import { workloadsIn, type Workload } from './workload.js';

// It keeps its ACME challenges in memory, so a second pod would fail half of them.
const SINGLE_POD_WORKLOADS = ['net-http01-controller'];

// Each rests at zero until its controller has work for it.
const CONTROLLED_WORKLOADS = THIRD_PARTIES.flatMap(({ controlledWorkloads = [] }) =>
  controlledWorkloads.map(({ name }) => name),
);

/** Applies `highAvailability`, then `workloads`, in place. Returns the settings that cannot work. */
export function configureWorkloads(
  objects: Manifest[],
  { workloads = {}, highAvailability }: Pick<KnativeConfig, 'workloads' | 'highAvailability'>,
): Problem[] {
  const problems: Problem[] = [];
  for (const workload of workloadsIn(objects, problems)) {
    const canReplicate =
      isKind(workload.object, 'Deployment') &&
      !SINGLE_POD_WORKLOADS.includes(workload.name) &&
      !CONTROLLED_WORKLOADS.includes(workload.name);
    const floor = canReplicate ? highAvailability?.replicas : undefined;
    const settings = workloads[workload.name];
    if (settings || floor) configure(workload, structuredClone(settings ?? {}), floor);
  }
  return problems;
}

function configure(workload: Workload, settings: WorkloadConfig, floor: number | undefined): void {
  const budget = settings.disruptionBudget ?? (floor ? { maxUnavailable: 1 } : undefined);
  if (floor) spread(workload);
  place(workload, settings);
  configureContainer(workload, settings);
  scale(workload, settings, floor);
  if (budget) setBudget(workload, budget);
  if (settings.rollout) setRollout(workload, settings.rollout);
  addMetadata(workload, settings);
}

function addMetadata(workload: Workload, { labels, annotations }: WorkloadConfig): void {
  for (const [key, value] of Object.entries(labels ?? {})) {
    if ((workload.selector[key] ?? value) === value) continue;
    workload.refuse(
      ['labels', key],
      `${workload.name} selects its pods by this label, which cannot change`,
      'use another key',
    );
  }
  for (const metadata of [workload.object.metadata, (workload.template.metadata ??= {})]) {
    if (labels) metadata.labels = { ...metadata.labels, ...labels };
    if (annotations) metadata.annotations = { ...metadata.annotations, ...annotations };
  }
}
