import { Refused } from '../../core/errors.js';
import type { WaitOptions } from '../../core/progress.js';
import type { ResolvedSettings } from '../../core/settings.js';
import type { Cluster } from '../kube/cluster.js';
import { NotReady } from '../engine/session.js';
import { TimedOut } from './errors.js';

const DIAGNOSIS_REQUEST_MS = 15_000;

/** The options of every operation that changes a cluster. */
export interface ChangeOptions extends WaitOptions {
  /**
   * Asked before the first write, with a sentence such as `Install Knative 1.22.1 in context "prod"`.
   * Asked again if the plan has grown meanwhile. Default: go ahead.
   */
  readonly confirm?: (action: string) => boolean | Promise<boolean>;
}

/** Names the context, and throws unless `action` may change its cluster. */
export async function confirmChange(
  cluster: Cluster,
  action: string,
  { confirm, progress }: ChangeOptions,
): Promise<void> {
  const sentence = `${action} in context "${cluster.context}"`;
  if (!confirm) progress.info(`${sentence}.`);
  else if (!(await confirm(sentence))) throw new Refused('cancelled; nothing was changed');
}

/** Thrown under the lock, so that the question is asked without holding it. */
export class PlanChanged<Plan> extends Error {
  constructor(readonly plan: Plan) {
    super('the plan has changed since it was confirmed');
  }
}

/** Asks, and runs `work` on what was confirmed. It asks again whenever `work` finds that the plan has changed. */
export async function whenConfirmed<Plan, Result>(
  cluster: Cluster,
  shown: Plan,
  actionOf: (plan: Plan) => string,
  options: ChangeOptions,
  work: (confirmed: Plan) => Promise<Result>,
): Promise<Result> {
  await confirmChange(cluster, actionOf(shown), options);
  try {
    return await work(shown);
  } catch (error) {
    if (!(error instanceof PlanChanged)) throw error;
    options.progress.warn('the cluster has changed since the question was asked, and so has the plan');
    return whenConfirmed(cluster, error.plan as Plan, actionOf, options, work);
  }
}

/** Throws `error`. A timeout gets the doctor's diagnosis first, unless it has told its cause already. */
export async function diagnoseTimeout(
  error: unknown,
  cluster: Cluster,
  settings: ResolvedSettings,
): Promise<never> {
  if (!(error instanceof NotReady)) throw error;
  const { isLasting, isUntouched } = error.circumstances;
  if (isLasting || isUntouched) throw new TimedOut(error, settings.version, error.problems, []);
  const { diagnose } = await import('../checks/doctor/index.js');
  const options = { namespace: settings.namespace, settings };
  const checks = await diagnose(cluster.with({ timeoutMs: DIAGNOSIS_REQUEST_MS }), options).catch(() => []);
  throw new TimedOut(error, settings.version, error.problems, checks);
}
