import { orError, Refused } from '../../../core/errors.js';
import type { WaitOptions } from '../../../core/progress.js';
import type { Installation } from '../../../core/settings.js';
import type { CheckResult } from '../../checks/check.js';
import { runPreflight } from '../../checks/preflight/index.js';
import { isSame } from '../../engine/fields/compare.js';
import type { PlanOptions } from '../../knative/plan/types.js';
import { ApiError } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { Deadline, retrying } from '../../kube/retry.js';
import { ChangeRefused } from '../errors.js';
import { planApply, type InstallPlan } from './plan.js';
import { reportOf, type ChangeReport } from '../report.js';

/** What the checks and the plan found, before any write. */
export interface ReviewReport {
  readonly checks: readonly CheckResult[];
  /** Absent when a failed check kept the plan from being made. */
  readonly report?: ChangeReport;
  /** The run now ends with a `ChangeRefused`. */
  readonly refused: boolean;
}

export interface ReviewOptions extends PlanOptions, WaitOptions {
  /** The ids of the checks to waive. */
  readonly skipChecks?: readonly string[];
  /** Called before `confirm`, and again if the plan has changed by the time that the lock is held. */
  readonly onReview?: (review: ReviewReport) => void;
}

/** The checks and the plan. There is no plan when a failed check, of rights for one, kept it from being made. */
export type Review = { readonly checks: readonly CheckResult[] } & (
  | { readonly plan: InstallPlan; readonly refusal?: undefined }
  | { readonly plan?: InstallPlan; readonly refusal: Refused }
);

/** Everything that comes before an apply's first write. */
export function review(
  cluster: Cluster,
  installation: Installation,
  options: ReviewOptions,
): Promise<Review> {
  return options.progress.step('Checking the cluster', () => checkAndPlan(cluster, installation, options));
}

/** Tells what the review found, unless that is the plan that was `shown` already, and throws its refusal. */
export function accept(reviewed: Review, { onReview }: ReviewOptions, shown?: InstallPlan): InstallPlan {
  const { checks, plan, refusal } = reviewed;
  const report = plan && reportOf(plan);
  if (refusal || !shown || !isSame(reportOf(shown), report))
    onReview?.({ checks, report, refused: refusal !== undefined });
  if (refusal) throw new ChangeRefused(refusal, checks, report);
  return reviewed.plan;
}

/** True when `plan` would do anything that `confirmed` did not show. A plan that was not shown covers nothing. */
export function exceedsConfirmed(plan: InstallPlan, confirmed: InstallPlan | undefined): boolean {
  const effectsOf = (each: InstallPlan): string[] => {
    const { changes, restarts, userPodsRestartFor, takeover } = reportOf(each);
    const fields = changes.flatMap(({ fields, ...change }) => [
      change,
      ...fields.map((field) => [change, field]),
    ]);
    return [...fields, ...restarts, ...userPodsRestartFor, ...(takeover?.steps ?? [])].map((effect) =>
      JSON.stringify(effect),
    );
  };
  const shown = new Set(confirmed && effectsOf(confirmed));
  return effectsOf(plan).some((effect) => !shown.has(effect));
}

async function checkAndPlan(
  cluster: Cluster,
  installation: Installation,
  options: ReviewOptions,
): Promise<Review> {
  const planning = retrying(cluster, new Deadline(options.timeout), () =>
    planApply(cluster, installation, options),
  );
  const [checks, plan] = await Promise.all([
    runPreflight(cluster, installation, { skip: options.skipChecks }),
    orError(ApiError, planning),
  ]);
  const failure = failedChecks(checks);
  if (plan instanceof ApiError) {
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
