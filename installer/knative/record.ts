import { keyOf } from '../../core/manifest.js';
import { isSame } from '../engine/fields/compare.js';
import { INVENTORY_FORMAT_VERSION, type Inventory, type InventoryEntry } from './inventory.js';
import { readMigration } from './migration.js';
import { entryOf } from '../engine/ownership.js';
import { isSameMinor, stepProgress, writeStepProgress } from './release.js';
import { differencesOf } from '../operations/apply/plan.js';
import { installedRelease } from './steps.js';
import type { ApplyPlan } from '../engine/types.js';
import type { Session } from '../engine/session.js';

type Facts = Omit<Inventory, 'formatVersion' | 'upgrade'>;

/** Before the first write: everything that was ours, and everything that may become so. */
export async function recordIntent(session: Session, plan: ApplyPlan): Promise<void> {
  if (!hasWork(plan)) return;
  const { objects, foreignFields, jobs, istio, restarts, staleBuckets, fromVersion } = plan;
  // An object that is disowned and given foreign fields at once is recorded as foreign, which is never deleted.
  const entries = [
    ...plan.entries.values(),
    ...objects.map(({ entry, needsWrite }) => (needsWrite ? { ...entry, digest: undefined } : entry)),
    ...foreignFields.map(({ pendingEntry }) => pendingEntry),
    ...jobs.map(entryOf),
  ];
  const installed = installedRelease(plan);
  const isInStep = installed !== undefined && !isSameMinor(installed.settled, installed.current);
  if (isInStep || jobs.length > 0) {
    // What an earlier attempt at this minor left says nothing of a step that begins now.
    const forgotten = isInStep ? {} : { migration: null, migrationRan: null };
    await recordProgress(session, { from: fromVersion, ...forgotten });
  }
  await record(session, {
    ...(!isInStep && jobs.length > 0 && { migratedVersion: undefined }),
    state: 'applying',
    plan: plan.installation.settings,
    settledVersion: fromVersion,
    objects: distinct(entries),
    istioctl: istioctlRecord(plan, istio?.needsInstall === false),
    restarts: restarts.length > 0 ? restarts.map(({ namespace, name }) => ({ namespace, name })) : undefined,
    staleBuckets: staleBuckets || undefined,
  });
}

/** After the last write. `amended` are entries of objects that were written once more than planned. */
export async function recordResult(
  session: Session,
  plan: ApplyPlan,
  amended: readonly InventoryEntry[],
): Promise<void> {
  const result = resultOf(plan, amended);
  if (plan.jobs.length > 0 || stepProgress(plan.live).from) await recordProgress(session, { from: null });
  if (hasWork(plan) || !isRecorded(plan, result)) await record(session, result);
}

function hasWork(plan: ApplyPlan): boolean {
  return (
    differencesOf(plan).length > 0 ||
    plan.objects.some(({ needsWrite }) => needsWrite) ||
    plan.restarts.length > 0 ||
    plan.istio?.needsInstall === true
  );
}

function isRecorded({ stored }: ApplyPlan, facts: Facts): boolean {
  return isSame(stored, merged(stored, facts));
}

function resultOf(plan: ApplyPlan, amended: readonly InventoryEntry[]): Facts {
  const { installation, objects, foreignFields, jobs, removals, live } = plan;
  const removed = new Set(removals.map(({ object }) => keyOf(object)));
  const kept = new Set(plan.kept.flatMap((inUse) => inUse.objects.map(keyOf)));
  // CRDs stay on record for a purge, and this release's Jobs for the next release to prune.
  const lingering = [...plan.entries.values()].filter(
    (entry) =>
      (['crds', 'jobs'].includes(entry.phase) || kept.has(keyOf(entry))) &&
      live.has(keyOf(entry)) &&
      !removed.has(keyOf(entry)),
  );
  const current = [...objects, ...foreignFields].flatMap(({ entry }) => entry ?? []);
  const recordedJobs = installation.postInstall.filter((job) => plan.entries.has(keyOf(job)));
  return {
    state: 'ready',
    plan: installation.settings,
    settledVersion: installation.settings.version,
    objects: distinct([...lingering, ...current, ...amended, ...[...recordedJobs, ...jobs].map(entryOf)]),
    istioctl: plan.removesIstioctl ? undefined : istioctlRecord(plan, true),
    restarts: undefined,
    staleBuckets: undefined,
  };
}

function istioctlRecord(
  { installation, inventory, istio }: ApplyPlan,
  isInstalled: boolean,
): Inventory['istioctl'] {
  const wanted = installation.settings.istio;
  // Under another provider our Istio stays ours. As `existing` it becomes the user's.
  if (!wanted) return inventory?.istioctl;
  if (!istio) return undefined;
  return {
    version: wanted.version,
    namespace: wanted.namespace,
    digest: isInstalled ? istio.digest : undefined,
  };
}

/** Sorted, and of two entries for one object the later. */
function distinct(entries: readonly InventoryEntry[]): InventoryEntry[] {
  const byKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
}

function merged(current: Inventory | undefined, facts: Facts): Inventory {
  return { formatVersion: INVENTORY_FORMAT_VERSION, ...current, ...facts };
}

function record(session: Session, facts: Facts): Promise<void> {
  return session.updateInventory((current) => merged(current, facts));
}

function recordProgress(session: Session, facts: Parameters<typeof writeStepProgress>[1]): Promise<void> {
  return session.withRetry('recording the step', (cluster) => writeStepProgress(cluster, facts));
}

/** From here on, the way back to the earlier minor is open only while the Job shows that it has not run. */
export async function recordMigration(session: Session, plan: ApplyPlan): Promise<void> {
  const { settings } = plan.installation;
  const migratedVersion = settings.version;
  // The Job of an earlier attempt is about to be replaced, and with it what it shows.
  const found = await session.withRetry('reading the migration Job', (cluster) =>
    readMigration(cluster, settings),
  );
  await recordProgress(session, {
    migration: migratedVersion,
    ...(found === 'may have run' && { migrationRan: migratedVersion }),
  });
  await session.updateInventory((current) => ({
    ...(current ?? merged(undefined, resultOf(plan, []))),
    migratedVersion,
  }));
}
