import { keyOf, type Manifest } from '../../core/manifest.js';
import { MANAGER } from '../../core/markers.js';
import { compareVersions, minorDistance } from '../../releases/version.js';
import type { Cluster, LiveObjects } from '../kube/cluster.js';
import { refTo } from '../kube/resources.js';
import { patchObject } from '../kube/write.js';
import { CORE_WORKLOADS, releaseOf } from './discover.js';
import type { Inventory } from './inventory.js';

/** It also carries the progress of a step between minors, which so outlasts a lost or restored inventory. */
export const SERVICES_CRD = refTo('CustomResourceDefinition', { name: 'services.serving.knative.dev' });

/** The annotations of that CRD. Each holds a release. This is a stored format: add, never change. */
const ANNOTATIONS = {
  /** The release before a step that has not finished. */
  from: `${MANAGER}/upgrading-from`,
  /** The last release whose migration Job has been created. */
  migration: `${MANAGER}/migration-started`,
  /** The last release whose migration may have run in a pod that today's Job does not show. */
  migrationRan: `${MANAGER}/migration-ran`,
};

export type StepProgress = { readonly [Fact in keyof typeof ANNOTATIONS]?: string };

export function stepProgress(live: LiveObjects): StepProgress {
  const annotations = live.get(keyOf(SERVICES_CRD))?.metadata.annotations;
  return Object.fromEntries(Object.entries(ANNOTATIONS).map(([fact, key]) => [fact, annotations?.[key]]));
}

/** Sets the given facts, and removes those that are null. */
export async function writeStepProgress(
  cluster: Cluster,
  facts: { readonly [Fact in keyof StepProgress]?: string | null },
): Promise<void> {
  const annotations = Object.fromEntries(
    Object.entries(facts).map(([fact, value]) => [ANNOTATIONS[fact as keyof StepProgress], value]),
  );
  if (await cluster.get(SERVICES_CRD))
    await patchObject(cluster, SERVICES_CRD, { metadata: { annotations } });
}

export interface Installed {
  /** The release that was last applied, perhaps only in part. */
  readonly current: string;
  /** The release that was last applied to the end. */
  readonly settled: string;
}

export function isSameMinor(left: string | undefined, right: string): boolean {
  return left !== undefined && minorDistance(left, right) === 0;
}

/**
 * The release that the cluster has. The inventory counts only where the cluster does not say, or for a run that
 * did not finish and that the cluster bears out.
 */
export function releaseIn(
  inventory: Inventory | undefined,
  live: LiveObjects,
  controller: Manifest | undefined,
): Installed | undefined {
  const recorded = inventory && {
    current: inventory.plan.version,
    settled: inventory.settledVersion ?? inventory.plan.version,
  };
  const namespace = controller?.metadata.namespace ?? inventory?.plan.namespace;
  const workloads = CORE_WORKLOADS.map((name) => live.get(keyOf(refTo('Deployment', { name, namespace }))));
  const running = [controller, ...workloads]
    .flatMap((workload) => releaseOf(workload) ?? [])
    .sort(compareVersions);
  const newest = running.at(-1) ?? releaseOf(live.get(keyOf(SERVICES_CRD)));
  if (!newest) return recorded;

  const { from, migration } = stepProgress(live);
  const isOneBehind = (version: string | undefined): version is string =>
    version !== undefined && minorDistance(version, newest) === 1;
  const behind = [from, ...running].find(isOneBehind);
  const hasFinished = behind === undefined && isSameMinor(migration, newest);
  if (recorded && inventory.state !== 'ready') {
    const { current, settled } = recorded;
    const isUnderWay = inventory.state === 'applying' && behind === undefined && isSameMinor(settled, newest);
    // A migration starts only when the workloads are new.
    const isNext = minorDistance(settled, current) === 1 && !isSameMinor(inventory.migratedVersion, current);
    if (isUnderWay && (isNext || isSameMinor(settled, current))) return recorded;
    if (isOneBehind(settled) && isSameMinor(current, newest) && !hasFinished) return recorded;
  }
  return { current: newest, settled: behind ?? running.find((each) => isSameMinor(each, newest)) ?? newest };
}
