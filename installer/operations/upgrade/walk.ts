import type { WaitOptions } from '../../../core/progress.js';
import { describeRemovals } from '../../../core/removals.js';
import type { Installation } from '../../../core/settings.js';
import { printable } from '../../../core/text.js';
import { readyEventingObjects, waitForEventingObjects } from '../../addons/eventing/upgrade.js';
import { releasesOf } from '../../addons/istio/upgrade.js';
import { Session } from '../../engine/session.js';
import { userServices } from '../../knative/discover.js';
import type { PlanOptions, StepOptions } from '../../knative/plan/types.js';
import type { Releases, StepRecord } from '../../knative/progress.js';
import { proveBeforeWrites, type ProofOptions } from '../../knative/stages/proof/index.js';
import type { Cluster } from '../../kube/cluster.js';
import { executePlan } from '../apply/execute.js';
import { planApply, type InstallPlan } from '../apply/plan.js';
import { reportOf } from '../report.js';
import { migrateFirst } from './migration.js';
import { beginRollback } from './rollback.js';
import type { Route } from './route.js';

/** `timeout` holds for each step. */
export interface WalkOptions
  extends
    ProofOptions,
    WaitOptions,
    Pick<PlanOptions, 'forceConflicts' | 'removeShared' | 'stopTraffic' | 'deleteData'> {
  /** Returns from an unfinished or paused step, or else goes back to the configured release, by one minor at most. */
  readonly rollback?: boolean;
  /** Stops before the last step's migration Jobs. The next upgrade runs them. */
  readonly pause?: boolean;
}

/** What the plan of a route's step is told. `from` are the releases before it. */
export function stepOptions({ rollback, pause }: WalkOptions, isLast: boolean, from: Releases): StepOptions {
  const pauses = pause && isLast;
  return { anyVersion: true, rollback, pauseFrom: pauses ? from : undefined, resume: !rollback && !pauses };
}

/** Applies each step of a route. The caller holds the lock. */
export async function walk(cluster: Cluster, route: Route, options: WalkOptions): Promise<void> {
  const { unfinished, steps, migrations } = route;
  const newSession = (): Session => new Session(cluster, options.timeout, options.progress);
  const leavesWholeInstall = options.rollback && route.inventory.state === 'ready';
  if ((migrations.length > 0 || leavesWholeInstall) && steps[0]) {
    // A migration that comes first is a write too, and so is the record of a rollback.
    const session = newSession();
    const plan = await planStep(session, steps[0], { ...options, anyVersion: true });
    if (leavesWholeInstall && plan.refusals[0]) throw plan.refusals[0];
    await proveBeforeWrites(session, plan, options);
  }
  await migrateFirst(newSession(), migrations, steps);

  let from = route.from;
  for (const [index, step] of steps.entries()) {
    options.progress.info(`Step ${index + 1} of ${steps.length}: Knative ${step.settings.version}`);
    const session = newSession();
    // A Service that the unfinished step broke is still waited for.
    let record = (index === 0 ? unfinished : undefined) ?? (await newRecord(session, from, step));
    if (options.rollback) {
      record = { ...record, from: releasesOf(step) };
      await beginRollback(session, route.inventory, record);
    }
    const isLast = index === steps.length - 1;
    const skipImageProof = options.skipImageProof || leavesWholeInstall;
    await takeStep(
      session,
      step,
      { ...options, ...stepOptions(options, isLast, record.from), skipImageProof },
      record,
    );
    from = releasesOf(step);
  }
}

function planStep(session: Session, step: Installation, options: PlanOptions): Promise<InstallPlan> {
  return session.withRetry('reading the cluster', (cluster) => planApply(cluster, step, options));
}

async function newRecord(session: Session, from: Releases, step: Installation): Promise<StepRecord> {
  const services = await session.withRetry('reading the Knative Services', userServices);
  const readyObjects = await readyEventingObjects(session, step);
  return {
    from,
    readyServices: services.filter(({ isReady }) => isReady).map(({ id }) => id),
    ...(readyObjects.length > 0 && { readyObjects }),
  };
}

async function takeStep(
  session: Session,
  step: Installation,
  options: WalkOptions & StepOptions,
  record: StepRecord,
): Promise<void> {
  const { readyServices, readyObjects = [] } = record;
  const awaited = new Set(readyServices.filter((id) => !options.ignoreServices?.includes(id)));
  const plan = await planStep(session, step, options);
  for (const warning of plan.warnings) options.progress.warn(warning);
  for (const line of describeRemovals(reportOf(plan))) options.progress.info(line);
  await executePlan(session.cluster, plan, {
    ...options,
    step: record,
    async beforeJobs(running) {
      await waitForServices(running, awaited);
      await waitForEventingObjects(running, step, new Set(readyObjects), options.ignoreServices);
    },
  });
}

/** A Service that has been deleted meanwhile is not waited for. */
async function waitForServices(session: Session, awaited: ReadonlySet<string>): Promise<void> {
  if (awaited.size === 0) return;
  await session.waitUntil('Waiting for the Services that were Ready', async (cluster) =>
    (await userServices(cluster))
      .filter(({ id, isReady }) => awaited.has(id) && !isReady)
      .map(({ id, reason }) => `Knative Service ${id}: ${printable(reason ?? 'not Ready')}`),
  );
}
