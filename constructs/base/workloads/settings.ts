import type { KnativeConfig, WorkloadConfig } from '../../../config/types.js';

/** The key of `workloads` that reaches every pod. */
export const EVERY_WORKLOAD = '*';

/** The settings that only pods which keep running have, and each workload in its own way. */
export const LONG_RUNNING_KEYS = [
  'replicas',
  'autoscaling',
  'rollout',
  'disruptionBudget',
  'probes',
] as const;

const MAPS = ['nodeSelector', 'affinity', 'env', 'labels', 'annotations'] as const;

/** A workload's own settings over those for every workload. As between files, maps merge and lists replace. */
export function mergeSettings(every: WorkloadConfig = {}, own: WorkloadConfig = {}): WorkloadConfig {
  const maps = MAPS.filter((key) => every[key] && own[key]).map((key) => [
    key,
    { ...every[key], ...own[key] },
  ]);
  const sides = (['requests', 'limits'] as const)
    .filter((side) => every.resources?.[side] ?? own.resources?.[side])
    .map((side) => [side, { ...every.resources?.[side], ...own.resources?.[side] }]);
  const given = Object.entries(own).filter(([, value]) => value !== undefined);
  const resources = sides.length > 0 ? [['resources', Object.fromEntries(sides)]] : [];
  return { ...every, ...Object.fromEntries([...given, ...maps, ...resources]) } as WorkloadConfig;
}

export function settingsFor(workloads: KnativeConfig['workloads'], name: string): WorkloadConfig {
  return mergeSettings(workloads?.[EVERY_WORKLOAD], workloads?.[name]);
}

/** The settings that choose nodes. Affinity to other pods is left out, since it is written for one workload's. */
export function placementOf(settings: WorkloadConfig = {}): WorkloadConfig {
  const { nodeSelector, tolerations, priorityClassName, affinity: { nodeAffinity } = {} } = settings;
  return { nodeSelector, tolerations, priorityClassName, affinity: nodeAffinity && { nodeAffinity } };
}
