import { Refused } from '../../core/errors.js';
import type { Installation } from '../../core/settings.js';
import { finishPreflight, type CheckResult } from '../checks/preflight/run.js';
import { KubectlError, type Cluster } from '../kube/cluster.js';
import { Deadline, retrying } from '../kube/retry.js';
import { FirstLook } from './first-look.js';
import { planApply } from '../reconcile/plan/index.js';
import type { ApplyPlan, PlanOptions } from '../reconcile/plan/types.js';

export interface ReviewOptions extends PlanOptions {
  readonly skipCheck?: readonly string[];
  readonly timeout: number;
}

/** The checks and the plan. There is no plan when a failed check, of rights for one, kept it from being made. */
export type Review = { readonly checks: readonly CheckResult[] } & (
  | { readonly plan: ApplyPlan; readonly refusal?: undefined }
  | { readonly plan?: ApplyPlan; readonly refusal: Refused }
);

/** Everything that comes before an apply's first write. `early` was begun ahead of it. */
export async function review(
  cluster: Cluster,
  installation: Installation,
  options: ReviewOptions,
  early?: FirstLook,
): Promise<Review> {
  const look = early?.isFresh ? early : new FirstLook(cluster, options.timeout);
  if (look !== early) early?.end();
  const planning = retrying(look.cluster, new Deadline(options.timeout), (attempt) =>
    planApply(look.cluster, installation, options, attempt === 0 ? look.sources : undefined),
  );
  const [checks, plan] = await Promise.all([
    finishPreflight(look.snapshot, installation, options.skipCheck),
    planning.catch((error: unknown) => {
      if (error instanceof KubectlError) return error;
      throw error;
    }),
    // When the checks find no cluster, the plan must not go on trying.
  ]).finally(() => look.end());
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
