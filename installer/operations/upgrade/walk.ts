import type { Progress } from '../../../core/progress.js';
import type { Installation } from '../../../core/settings.js';
import { printable } from '../../../core/text.js';
import type { Cluster } from '../../kube/cluster.js';
import { executePlan, type ApplyResult } from '../../reconcile/execute/index.js';
import { proveFirst, type ProofOptions } from '../../reconcile/execute/proof/index.js';
import { planApply } from '../../reconcile/plan/index.js';
import { Session } from '../../reconcile/session.js';
import { userServices } from '../../state/discover.js';
import { recordStep, unfinishedStep, type StepRecord } from './record.js';
import type { Route } from './route.js';
import { releasesOf, type Releases } from './steps.js';
import { migrateFirst } from './stored-versions.js';

export interface WalkOptions extends ProofOptions {
  /** For each step, in milliseconds. */
  readonly timeout: number;
  readonly progress: Progress;
  readonly forceConflicts?: boolean;
  readonly removeShared?: boolean;
  readonly stopTraffic?: boolean;
}

/** Applies each step of a route, and returns the last one's result. The caller holds the lock. */
export async function walk(
  cluster: Cluster,
  route: Route,
  options: WalkOptions,
): Promise<ApplyResult | undefined> {
  const { inventory, steps, migrations } = route;
  const newSession = (): Session => new Session(cluster, options.timeout, options.progress);
  if (migrations.length > 0 && steps[0]) await proveAhead(newSession(), steps[0], options);
  await migrateFirst(newSession(), migrations, steps);

  let result: ApplyResult | undefined;
  let from = route.from;
  for (const [index, step] of steps.entries()) {
    options.progress.info(`Step ${index + 1} of ${steps.length}: Knative ${step.settings.version}`);
    const session = newSession();
    // A Service that the unfinished step broke is still waited for.
    const record = (index === 0 ? unfinishedStep(inventory) : undefined) ?? (await newRecord(session, from));
    result = await takeStep(session, step, options, record, () => recordStep(session, inventory, record));
    from = releasesOf(step);
  }
  await recordStep(newSession(), inventory, undefined);
  return result;
}

/** A migration that comes first is a write too. */
async function proveAhead(session: Session, step: Installation, options: WalkOptions): Promise<void> {
  const plan = await session.withRetry('reading the cluster', (cluster) =>
    planApply(cluster, step, { ...options, anyVersion: true }),
  );
  await proveFirst(session, plan, options);
}

async function newRecord(session: Session, from: Releases): Promise<StepRecord> {
  const services = await session.withRetry('reading the Knative Services', userServices);
  return { from, readyServices: services.filter(({ isReady }) => isReady).map(({ id }) => id) };
}

async function takeStep(
  session: Session,
  step: Installation,
  options: WalkOptions,
  { readyServices }: StepRecord,
  beforeWrites: () => Promise<void>,
): Promise<ApplyResult> {
  const awaited = new Set(readyServices.filter((id) => !options.ignoreServices?.includes(id)));
  const applyOptions = {
    ...options,
    anyVersion: true,
    beforeWrites,
    beforeJobs: (running: Session) => waitForServices(running, awaited),
  };
  const plan = await session.withRetry('reading the cluster', (cluster) =>
    planApply(cluster, step, applyOptions),
  );
  for (const warning of plan.warnings) options.progress.warn(warning);
  return executePlan(session.cluster, plan, applyOptions);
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
