import { minorDistance } from '../../../releases/version.js';
import { isSame } from '../../engine/fields/compare.js';
import {
  distinct,
  entriesAfter,
  entriesBefore,
  INVENTORY_FORMAT_VERSION,
  type InventoryEntry,
} from '../../engine/inventory.js';
import { entryOf } from '../../engine/ownership.js';
import { Session } from '../../engine/session.js';
import type { Removal } from '../../engine/types.js';
import { updateInventory, type Inventory } from '../inventory.js';
import { differencesOf, type ApplyPlan } from '../plan/types.js';
import { progressIn, recordProgress, type StepRecord } from '../progress.js';
import { isSameMinor } from '../release.js';
import { installedRelease } from '../plan/steps.js';

/** Before the first write: everything that was ours, and everything that may become so. */
export async function recordIntent(session: Session, plan: ApplyPlan, step?: StepRecord): Promise<void> {
  const { jobs, restarts, staleBuckets, fromVersion } = plan;
  const installed = installedRelease(plan);
  const isInStep = installed !== undefined && !isSameMinor(installed.settled, installed.current);
  const isStep =
    jobs.length > 0 || (!!fromVersion && minorDistance(fromVersion, plan.installation.settings.version) > 0);
  // What an earlier attempt at this minor left says nothing of a step that begins now.
  const forgotten = !isInStep && isStep ? { migration: null } : {};
  if (isInStep || isStep || step) {
    const from = isInStep || isStep ? { from: fromVersion } : {};
    await recordProgress(session, {
      ...progressIn(plan.live, plan.stored),
      ...from,
      ...forgotten,
      ...(step && { step }),
    });
  }
  if (!hasWork(plan)) return;
  await record(session, plan, false, {
    state: 'applying',
    settledVersion: fromVersion,
    objects: distinct([...entriesBefore(plan), ...jobs.map(entryOf)]),
    restarts: restarts.length > 0 ? restarts.map(({ namespace, name }) => ({ namespace, name })) : undefined,
    staleBuckets: staleBuckets || undefined,
  });
}

/**
 * After the install's last write. `amended` are entries of objects that were written once more than planned, and
 * `pending` the removals that are still to come.
 */
export async function recordResult(
  session: Session,
  plan: ApplyPlan,
  amended: readonly InventoryEntry[],
  pending: readonly Removal[],
): Promise<void> {
  const facts = {
    state: 'ready' as const,
    settledVersion: plan.installation.settings.version,
    objects: distinct([...entriesAfter(plan, pending), ...amended, ...plan.jobs.map(entryOf)]),
    restarts: undefined,
    staleBuckets: undefined,
  };
  const { from, step, pausedFrom } = progressIn(plan.live, plan.stored);
  const isCurrent =
    !hasWork(plan) && !plan.isRestored && isSame(plan.stored, merged(plan.stored, plan, true, facts));
  if (!isCurrent || from || step || !isSame(pausedFrom, plan.pausedFrom))
    await recordProgress(session, { from: null, step: null, pausedFrom: plan.pausedFrom ?? null });
  if (!isCurrent) await record(session, plan, true, facts);
}

/** Shows, once the Jobs are gone too, that the step got this far. */
export function recordMigration(session: Session, { installation }: ApplyPlan): Promise<void> {
  return recordProgress(session, { migration: installation.settings.version });
}

type Facts = Omit<Inventory, 'formatVersion' | 'plan'>;

function hasWork(plan: ApplyPlan): boolean {
  return (
    differencesOf(plan).length > 0 ||
    plan.objects.some(({ needsWrite }) => needsWrite) ||
    plan.restarts.length > 0 ||
    plan.external.some(({ install }) => install)
  );
}

function record(session: Session, plan: ApplyPlan, isDone: boolean, facts: Facts): Promise<void> {
  return updateInventory(session, (current) => merged(current, plan, isDone, facts));
}

function merged(current: Inventory | undefined, plan: ApplyPlan, isDone: boolean, facts: Facts): Inventory {
  return plan.external.reduce<Inventory>((all, part) => ({ ...all, ...part.record(isDone) }), {
    formatVersion: INVENTORY_FORMAT_VERSION,
    ...current,
    ...facts,
    plan: plan.installation.settings,
    migratedVersion: undefined,
    upgrade: undefined,
  });
}
