import type { Installation } from '../../../core/settings.js';
import type { CheckResult } from '../../checks/check.js';
import { isSame } from '../../engine/fields/compare.js';
import { lockHolder, withLock } from '../../engine/lock.js';
import type { Access } from '../../knative/stages/access.js';
import type { AppliedApp } from '../../knative/stages/apps.js';
import { imagesOf, newPulls } from '../../knative/plan/images.js';
import { readInventory } from '../../knative/inventory.js';
import type { StepOptions } from '../../knative/plan/types.js';
import type { ProofOptions } from '../../knative/stages/proof/index.js';
import type { Cluster } from '../../kube/cluster.js';
import { diagnoseTimeout, PlanChanged, whenConfirmed, type ChangeOptions } from '../change.js';
import { executePlan } from './execute.js';
import type { InstallPlan } from './plan.js';
import { reportOf, type ChangeReport } from '../report.js';
import { accept, exceedsConfirmed, review, type ReviewOptions } from './review.js';

export interface ApplyRunOptions
  extends ChangeOptions, ProofOptions, Omit<ReviewOptions, keyof StepOptions | 'isReadOnly'> {
  /** Runs the checks and makes the plan, but changes nothing. */
  readonly dryRun?: boolean;
}

/** The JSON output of `apply`: add, never change. */
export type ApplyResult =
  | (ChangeReport &
      Access & {
        readonly ready: true;
        /** Present for a folder that holds only apps. */
        readonly apps?: readonly AppliedApp[];
      })
  | (ChangeReport & {
      readonly ready?: undefined;
      readonly checks: readonly CheckResult[];
      /** The images that the change brings, which only a real run has the cluster pull. */
      readonly unprovenImages: readonly string[];
    });

/** Installs or reconciles, and waits until Knative is ready. */
export async function applyInstallation(
  cluster: Cluster,
  installation: Installation,
  options: ApplyRunOptions,
): Promise<ApplyResult> {
  const { settings } = installation;
  // Before the lock, so that a refusal writes nothing at all.
  const first = await review(cluster, installation, options);
  if (options.dryRun) {
    const plan = accept(first, options);
    return { ...reportOf(plan), checks: first.checks, unprovenImages: imagesOf(newPulls(plan)) };
  }

  // A refusal may rest on the half-done work of another run. The review under the lock then decides.
  const metAnotherRun =
    first.refusal &&
    ((await lockHolder(cluster).catch(() => undefined)) ?? (await isOutdated(cluster, first.plan)));
  const shown = metAnotherRun ? undefined : accept(first, options);
  const actionOf = (plan?: InstallPlan): string =>
    `${plan?.fromVersion ? 'Apply' : 'Install'} Knative ${settings.version}`;

  const { timeout, progress, skipImageProof, ignoreServices } = options;
  const { plan, access } = await whenConfirmed(cluster, shown, actionOf, options, (confirmed) =>
    withLock(cluster, { command: 'apply', timeout, progress }, async (locked, waited) => {
      // The plan may go out of date while the prompt waits for an answer.
      const isCurrent = confirmed && !options.confirm && !waited && !(await isOutdated(locked, confirmed));
      const current = isCurrent
        ? confirmed
        : accept(await review(locked, installation, options), options, confirmed);
      if (options.confirm && exceedsConfirmed(current, confirmed)) throw new PlanChanged(current);
      return executePlan(locked, current, { timeout, progress, skipImageProof, ignoreServices });
    }),
  ).catch((error: unknown) => diagnoseTimeout(error, cluster, settings));
  return { ...reportOf(plan), ready: true, ...access };
}

async function isOutdated(cluster: Cluster, plan: InstallPlan | undefined): Promise<boolean> {
  return plan !== undefined && !isSame(plan.stored, await readInventory(cluster).catch(() => null));
}
