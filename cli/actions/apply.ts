import type { Installation } from '../../core/settings.js';
import type { Progress } from '../../core/progress.js';
import { requireKnownChecks } from '../../installer/checks/preflight/run.js';
import type { Cluster } from '../../installer/kube/cluster.js';
import { lockHolder, withLock } from '../../installer/state/lock.js';
import { resultAtRest } from '../../installer/reconcile/execute/at-rest.js';
import { carryOut, type ApplyResult } from '../../installer/reconcile/execute/index.js';
import { isSame } from '../../installer/state/fields/compare.js';
import { FirstLook } from '../../installer/operations/first-look.js';
import { readInventory } from '../../installer/state/inventory.js';
import { reportOf, type ChangeReport } from '../../installer/reconcile/plan/report.js';
import type { ApplyPlan } from '../../installer/reconcile/plan/types.js';
import { review, type Review } from '../../installer/operations/review.js';
import { formatAccess } from '../access.js';
import { describeEffects, formatChanges, summarize } from '../changes.js';
import { confirm, connectDuring } from '../connect.js';
import { formatFindings } from '../findings.js';
import type { ClusterFlags, InputFlags } from '../flags.js';
import { loadInstallation } from '../input.js';
import { print, printJson } from '../output.js';
import { createProgress } from '../progress.js';
import { diagnoseTimeout } from '../timeout.js';

const QUICK = { favoursSpeed: true };

export interface ApplyFlags extends ClusterFlags, InputFlags {
  readonly dryRun?: boolean;
  readonly adopt?: boolean;
  readonly forceConflicts?: boolean;
  readonly skipCheck?: readonly string[];
}

export async function applyAction(flags: ApplyFlags): Promise<void> {
  requireKnownChecks(flags.skipCheck);
  const progress = createProgress(flags);
  let early: FirstLook | undefined;
  const [installation, connection] = await connectDuring(
    (connecting) =>
      loadInstallation(flags, progress, async () => {
        const connected = await connecting;
        early = connected && new FirstLook(connected.cluster.with(QUICK), flags.timeout);
      }),
    flags,
    progress,
  );
  const cluster = connection.cluster.with(QUICK);

  // Before the lock, so that a refusal writes nothing at all.
  const first = await check(cluster, installation, flags, progress, early);
  if (flags.dryRun) return dryRun(first, flags, progress);
  const sawHalfDoneWork =
    first.refusal &&
    ((await lockHolder(cluster).catch(() => undefined)) ?? (await isOutdated(cluster, first.plan)));
  const preview = sawHalfDoneWork ? undefined : accept(first, flags, progress);
  const { version } = installation.settings;
  await confirm(`${preview?.fromVersion ? 'Apply' : 'Install'} Knative ${version}`, connection, flags);

  // While a person thinks, the plan may go out of date.
  const atRest = preview && flags.yes ? await resultAtRest(cluster, preview) : undefined;
  const { plan, access } =
    atRest ??
    (await applyUnderLock(cluster, installation, flags, progress, preview).catch((error: unknown) =>
      diagnoseTimeout(error, cluster, installation.settings, flags),
    ));

  const report = reportOf(plan);
  if (flags.output === 'json') printJson({ ...report, ready: true, ...access });
  else
    print([`Knative ${version} is ready (${summarize(report, 'done')}).`, formatAccess(access)].join('\n'));
}

/** Carries out `preview`, or a new plan if that may be out of date. */
function applyUnderLock(
  cluster: Cluster,
  installation: Installation,
  flags: ApplyFlags,
  progress: Progress,
  preview: ApplyPlan | undefined,
): Promise<ApplyResult> {
  const options = { timeout: flags.timeout, progress };
  return withLock(cluster, { ...options, command: 'apply' }, async (locked, waited) => {
    const isCurrent = preview && flags.yes && !waited && !(await isOutdated(locked, preview));
    const current = isCurrent
      ? preview
      : accept(await check(locked, installation, flags, progress), flags, progress, preview);
    return carryOut(locked, current, { ...options, hasCurrentInventory: true });
  });
}

function check(
  cluster: Cluster,
  installation: Installation,
  flags: ApplyFlags,
  progress: Progress,
  early?: FirstLook,
): Promise<Review> {
  return progress.step('Checking the cluster', () => review(cluster, installation, flags, early));
}

async function isOutdated(cluster: Cluster, plan: ApplyPlan | undefined): Promise<boolean> {
  return plan !== undefined && !isSame(plan.inventory, await readInventory(cluster).catch(() => null));
}

/** Tells what the review found, unless that is what was `shown` already, and throws its refusal. */
function accept(reviewed: Review, flags: ApplyFlags, progress: Progress, shown?: ApplyPlan): ApplyPlan {
  const { plan, checks, refusal } = reviewed;
  const report = plan && reportOf(plan);
  const isNews = refusal !== undefined || !shown || !isSame(reportOf(shown), report);
  if (isNews && checks.some(({ status }) => status === 'fail' || status === 'warn')) {
    progress.info(formatFindings(checks, { stream: process.stderr }));
  }
  if (refusal) {
    if (flags.output === 'json') printJson({ ...report, ready: false, checks });
    throw refusal;
  }
  if (isNews && report) announce(report, progress, !flags.dryRun);
  return reviewed.plan;
}

function announce(report: ChangeReport, progress: Progress, withSummary: boolean): void {
  for (const warning of report.warnings) progress.warn(warning);
  if (withSummary)
    progress.info([`Plan: ${summarize(report, 'planned')}.`, ...describeEffects(report)].join('\n'));
}

function dryRun(reviewed: Review, flags: ApplyFlags, progress: Progress): void {
  if (reviewed.plan && flags.output === 'text') print(formatChanges(reportOf(reviewed.plan)));
  const plan = accept(reviewed, flags, progress);
  if (flags.output === 'json') printJson({ ...reportOf(plan), checks: reviewed.checks });
}
