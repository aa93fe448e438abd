import { Refused } from '../../../core/errors.js';
import { nameOf } from '../../../core/manifest.js';
import { COMPONENT_LABEL, type ComponentName } from '../../../core/markers.js';
import { knativeNamespaces, type ResolvedSettings } from '../../../core/settings.js';
import { atLeast, minorDistance } from '../../../releases/version.js';
import { refuseIstioJumpBack, requireIstioPrograms } from '../../addons/istio/upgrade.js';
import type { Session } from '../../engine/session.js';
import { mayRun } from '../../engine/use.js';
import { releaseOf } from '../../knative/discover.js';
import { updateInventory, type Inventory } from '../../knative/inventory.js';
import { downgrade } from '../../knative/plan/steps.js';
import { recordProgress, type Releases, type StepRecord, type SynthesizeAt } from '../../knative/progress.js';
import { isSameMinor, settledVersion } from '../../knative/release.js';
import type { Cluster } from '../../kube/cluster.js';
import { deleteObjects } from '../../kube/write.js';
import { readStart, type Route, type Start } from './route.js';

/** The one step back. Its plan judges whether the earlier release can hold what is stored. */
export async function planRollback(
  cluster: Cluster,
  at: SynthesizeAt,
  configured: ResolvedSettings,
): Promise<Route> {
  const start = await readStart(cluster, configured);
  const { inventory, running } = start;
  const back = releasesToReturnTo(start, configured.version);
  const step = await at(back ? { ...back, lenient: true } : { version: configured.version });
  refuseIstioJumpBack(running, step);
  await requireIstioPrograms(cluster, [step], step.settings.version);
  return { ...start, from: { ...running, version: inventory.plan.version }, steps: [step], migrations: [] };
}

/** Those on record, or nothing where it is the configured release. */
export function releasesToReturnTo(
  { inventory, unfinished, pausedFrom }: Pick<Start, 'inventory' | 'unfinished' | 'pausedFrom'>,
  configured: string,
): Releases | undefined {
  const { version } = inventory.plan;
  const settled = settledVersion(inventory);
  if (settled !== version) return unfinished?.from ?? { version: settled };
  if (!atLeast(configured, version)) {
    if (minorDistance(configured, version) > 1) throw downgrade(version, configured);
    return undefined;
  }
  const recorded = pausedFrom ?? unfinished?.from;
  if (recorded) return recorded;
  throw new Refused(
    `there is no unfinished step to roll back: the cluster runs Knative ${version}`,
    'To go back from a finished upgrade, set version to the earlier release, and run this again.',
  );
}

/**
 * Records the cluster as being in an unfinished step from the release that it returns to. So a rollback that is cut
 * short can be run again, and so can the upgrade.
 */
export async function beginRollback(session: Session, inventory: Inventory, step: StepRecord): Promise<void> {
  const { version } = step.from;
  const leavesMinor = minorDistance(version, inventory.plan.version) > 0;
  if (leavesMinor) await removeJobs(session, inventory.plan);
  await recordProgress(session, {
    step,
    ...(leavesMinor && { from: version, migration: null, pausedFrom: null }),
  });
  await updateInventory(session, () => ({
    ...inventory,
    state: 'applying',
    settledVersion: version,
    migratedVersion: undefined,
    upgrade: undefined,
  }));
}

/** No migration may run during the rollback, and one that has run must run again on the next way up. */
async function removeJobs(session: Session, settings: ResolvedSettings): Promise<void> {
  const labelSelector = `${COMPONENT_LABEL}=${'post-install' satisfies ComponentName}`;
  const found = await session.withRetry('reading the post-install Jobs', (cluster) =>
    Promise.all(
      knativeNamespaces(settings).map((namespace) => cluster.list('Job', { namespace, labelSelector })),
    ),
  );
  const jobs = found.flat().filter((job) => isSameMinor(releaseOf(job), settings.version));
  if (jobs.length === 0) return;
  await session.withRetry('removing the post-install Jobs', (cluster) => deleteObjects(cluster, jobs));
  await session.waitUntil("Waiting for the migration's pods to go", async (cluster) => {
    const lists = jobs.map(({ metadata: { namespace, name } }) =>
      cluster.list('Pod', { namespace, labelSelector: `job-name=${name}` }),
    );
    return (await Promise.all(lists))
      .flat()
      .filter(mayRun)
      .map((pod) => `${nameOf(pod)}: is still there`);
  });
}
