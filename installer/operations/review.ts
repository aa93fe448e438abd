import { Refused } from '../../core/errors.js';
import type { Progress } from '../../core/progress.js';
import type { Installation } from '../../core/settings.js';
import { beginPreflight, finishPreflight, type CheckResult } from '../checks/preflight/run.js';
import { KubectlError, type Cluster } from '../kube/cluster.js';
import { Deadline, retrying } from '../kube/retry.js';
import { planApply } from '../reconcile/plan/index.js';
import { reportOf, type ChangeReport } from '../reconcile/plan/report.js';
import { sharedReads } from '../reconcile/plan/sources.js';
import type { ApplyPlan, PlanOptions } from '../reconcile/plan/types.js';
import { isSame } from '../state/fields/compare.js';
import { ChangeRefused } from './errors.js';

// A short --timeout is meant for the waits, and must not make a slow cluster look absent.
const LEAST_TO_CONNECT_MS = 10_000;
const LEAST_TO_READ_MS = 30_000;

/** What the checks and the plan found, before any write. */
export interface ReviewReport {
  readonly checks: readonly CheckResult[];
  /** Absent when a failed check kept the plan from being made. */
  readonly report?: ChangeReport;
  /** The run now ends with a `ChangeRefused`. */
  readonly refused: boolean;
}

export interface ReviewOptions extends PlanOptions {
  readonly timeout: number;
  readonly progress: Progress;
  /** The ids of the checks to waive. */
  readonly skipChecks?: readonly string[];
  /** Called before `confirm`, and again if the plan has changed by the time that the lock is held. */
  readonly onReview?: (review: ReviewReport) => void;
}

/** The checks and the plan. There is no plan when a failed check, of rights for one, kept it from being made. */
export type Review = { readonly checks: readonly CheckResult[] } & (
  | { readonly plan: ApplyPlan; readonly refusal?: undefined }
  | { readonly plan?: ApplyPlan; readonly refusal: Refused }
);

/** Everything that comes before an apply's first write. */
export function review(
  cluster: Cluster,
  installation: Installation,
  options: ReviewOptions,
): Promise<Review> {
  const ended = new AbortController();
  const reader = cluster
    .until(ended.signal)
    .with({ timeoutMs: () => Math.max(options.timeout, LEAST_TO_READ_MS) });
  return options.progress.step('Checking the cluster', () =>
    // When the checks find no cluster, the plan must not go on trying.
    checkAndPlan(reader, installation, options).finally(() => ended.abort()),
  );
}

/** Tells what the review found, unless that is the plan that was `shown` already, and throws its refusal. */
export function accept(reviewed: Review, { onReview }: ReviewOptions, shown?: ApplyPlan): ApplyPlan {
  const { checks, plan, refusal } = reviewed;
  const report = plan && reportOf(plan);
  if (refusal || !shown || !isSame(reportOf(shown), report))
    onReview?.({ checks, report, refused: refusal !== undefined });
  if (refusal) throw new ChangeRefused(refusal, checks, report);
  return reviewed.plan;
}

async function checkAndPlan(
  cluster: Cluster,
  installation: Installation,
  options: ReviewOptions,
): Promise<Review> {
  const snapshot = beginPreflight(cluster, Math.max(options.timeout, LEAST_TO_CONNECT_MS));
  const planning = retrying(cluster, new Deadline(options.timeout), (attempt) =>
    planApply(cluster, installation, options, attempt === 0 ? sharedReads(snapshot) : undefined),
  );
  const [checks, plan] = await Promise.all([
    finishPreflight(snapshot, installation, options.skipChecks),
    planning.catch((error: unknown) => {
      if (error instanceof KubectlError) return error;
      throw error;
    }),
  ]);
  const failure = failedChecks(checks);
  if (plan instanceof KubectlError) {
    if (!failure) throw plan;
    return { checks, refusal: failure };
  }
  const refusal = plan.refusals[0] ?? failure;
  return refusal ? { checks, plan, refusal } : { checks, plan };
}

function failedChecks(checks: readonly CheckResult[]): Refused | undefined {
  const ids = checks.filter(({ status }) => status === 'fail').map(({ id }) => id);
  if (ids.length === 0) return undefined;
  return new Refused(
    `${ids.length === 1 ? 'a check' : 'checks'} failed, so nothing was changed: ${ids.join(', ')}`,
    `Follow the remedies above. If you know better, add ${ids.map((id) => `--skip-check ${id}`).join(' ')}.`,
  );
}
