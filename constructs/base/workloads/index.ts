import { isDeepStrictEqual } from 'node:util';
import type { KnativeConfig, WorkloadConfig } from '../../../config/types.js';
import { valueAt } from '../../../core/field-path.js';
import { isKind, type Manifest } from '../../../core/manifest.js';
import type { Problem } from '../../../core/problem.js';
import { THIRD_PARTIES } from '../../../releases/third-parties/index.js';
import { setBudget, setRollout } from './disruption.js';
import { configureContainer, place, spread } from './pod.js';
import { scale } from './scale.js';
import { EVERY_WORKLOAD, LONG_RUNNING_KEYS, mergeSettings, placementOf } from './settings.js';
import { asWorkload, podOwnersIn, type PodOwner, type Workload } from './workload.js';

type Workloads = NonNullable<KnativeConfig['workloads']>;

// It keeps its ACME challenges in memory, so a second pod would fail half of them.
const SINGLE_POD_WORKLOADS = ['net-http01-controller'];

// Each rests at zero until its controller has work for it.
const CONTROLLED_WORKLOADS = THIRD_PARTIES.flatMap(({ controlledWorkloads = [] }) =>
  controlledWorkloads.map(({ name }) => name),
);

// Istio's agents serve the pods of their own node, so they must stay on every node.
const NODE_AGENTS = ['istio-cni-node', 'ztunnel'];

/** Applies `highAvailability`, then `workloads`, in place. Returns the settings that cannot work. */
export function configureWorkloads(
  objects: Manifest[],
  { workloads = {}, highAvailability }: Pick<KnativeConfig, 'workloads' | 'highAvailability'>,
): Problem[] {
  const problems: Problem[] = [];
  const owners = podOwnersIn(objects, problems);
  for (const owner of owners) {
    const workload = asWorkload(owner, objects);
    const own = workload ? workloads[owner.name] : jobSettings(owner, owners, workloads);
    const settings = structuredClone(mergeSettings(sharedSettings(owner, workloads), own));
    const canReplicate =
      isKind(owner.object, 'Deployment') &&
      ![...SINGLE_POD_WORKLOADS, ...CONTROLLED_WORKLOADS].includes(owner.name);
    const floor = canReplicate ? highAvailability?.replicas : undefined;
    if (own?.env && CONTROLLED_WORKLOADS.includes(owner.name))
      owner.refuse(['env'], `a controller replaces the variables of ${owner.name}`, 'remove this key');
    if (!own && !workloads[EVERY_WORKLOAD] && !floor) continue;
    if (workload) configure(workload, settings, floor);
    else configurePods(owner, settings);
  }
  return problems.map((problem) => whereWritten(problem, workloads));
}

/** What `"*"` gives this one. Its tolerations come on top of those that the pod was published with. */
function sharedSettings({ name, pod }: PodOwner, workloads: Workloads): WorkloadConfig {
  const every = Object.entries(workloads[EVERY_WORKLOAD] ?? {}).filter(
    ([key]) => !LONG_RUNNING_KEYS.some((refused) => refused === key),
  );
  const { tolerations, nodeSelector, affinity, ...others }: WorkloadConfig = Object.fromEntries(every);
  const kept = (pod.tolerations ?? []).filter(
    (one) => !tolerations?.some((given) => isDeepStrictEqual(given, one)),
  );
  return {
    ...others,
    ...(!NODE_AGENTS.includes(name) && { nodeSelector, affinity }),
    tolerations: tolerations && ([...kept, ...tolerations] as WorkloadConfig['tolerations']),
  };
}

function jobSettings(
  job: PodOwner,
  all: readonly PodOwner[],
  workloads: Workloads,
): WorkloadConfig | undefined {
  const own = workloads[job.name];
  if (!own) return undefined;
  // Contour's Job has the name of its Deployment, whose nodes it follows.
  if (all.some(({ name, object }) => name === job.name && isKind(object, 'Deployment')))
    return placementOf(own);
  for (const key of LONG_RUNNING_KEYS.filter((each) => own[each] !== undefined)) {
    if (isKind(job.object, 'StatefulSet')) job.refuse([key], `${job.name} is a StatefulSet`, 'use a patch');
    else job.refuse([key], `${job.name} is a Job, which runs one pod to its end`, 'remove this key');
  }
  return { ...own, probes: undefined };
}

function whereWritten(problem: Problem, workloads: Workloads): Problem {
  const [, name = '', key = '', ...rest] = problem.path;
  const isShared = valueAt(workloads, [name, key]) === undefined && valueAt(workloads, [EVERY_WORKLOAD, key]);
  if (!isShared) return problem;
  const message = `for ${name}: ${problem.message}`;
  return { ...problem, message, path: ['workloads', EVERY_WORKLOAD, key, ...rest] };
}

function configurePods(owner: PodOwner, settings: WorkloadConfig): void {
  place(owner, settings);
  configureContainer(owner, settings);
  addMetadata(owner, settings);
}

function configure(workload: Workload, settings: WorkloadConfig, floor: number | undefined): void {
  const budget = settings.disruptionBudget ?? (floor ? { maxUnavailable: 1 } : undefined);
  if (floor) spread(workload);
  configurePods(workload, settings);
  scale(workload, settings, floor);
  if (budget) setBudget(workload, budget);
  if (settings.rollout) setRollout(workload, settings.rollout);
}

function addMetadata(workload: PodOwner, { labels, annotations }: WorkloadConfig): void {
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
