import { Refused } from '../../core/errors.js';
import type { Progress } from '../../core/progress.js';
import type { ResolvedSettings } from '../../core/settings.js';
import type { Cluster } from '../kube/cluster.js';
import { NotReady } from '../reconcile/session.js';
import { TimedOut } from './errors.js';

const DIAGNOSIS_REQUEST_MS = 15_000;

/** The options of every operation that changes a cluster. */
export interface ChangeOptions {
  /** In milliseconds. */
  readonly timeout: number;
  readonly progress: Progress;
  /**
   * Asked before the first write, with a sentence such as `Install Knative 1.22.1 in context "prod"`.
   * Default: go ahead.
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
