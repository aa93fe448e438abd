import { keyOf, type Manifest } from '../../core/manifest.js';
import { compareVersions, minorDistance } from '../../releases/version.js';
import type { LiveObjects } from '../kube/cluster.js';
import { refTo } from '../kube/resources.js';
import { CORE_WORKLOADS, releaseOf } from './discover.js';
import type { Inventory } from './inventory.js';
import { progressIn, SERVICES_CRD } from './progress.js';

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

  const { from, migration } = progressIn(live);
  const isOneBehind = (version: string | undefined): version is string =>
    version !== undefined && minorDistance(version, newest) === 1;
  const behind = [from, ...running].find(isOneBehind);
  const hasFinished = behind === undefined && isSameMinor(migration, newest);
  if (recorded && inventory.state !== 'ready') {
    const { current, settled } = recorded;
    const isUnderWay = inventory.state === 'applying' && behind === undefined && isSameMinor(settled, newest);
    // A migration starts only when the workloads are new.
    const isNext =
      minorDistance(settled, current) === 1 && !isSameMinor(progressIn(live, inventory).migration, current);
    if (isUnderWay && (isNext || isSameMinor(settled, current))) return recorded;
    if (isOneBehind(settled) && isSameMinor(current, newest) && !hasFinished) return recorded;
  }
  return { current: newest, settled: behind ?? running.find((each) => isSameMinor(each, newest)) ?? newest };
}

/** The last release that was applied to the end. */
export function settledVersion({ settledVersion, plan: settings }: Inventory): string {
  return settledVersion ?? settings.version;
}
