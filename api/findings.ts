import { CannotRun } from '../core/errors.js';
import { resultOf, type CheckResult } from '../installer/checks/check.js';
import { fail, skip } from '../installer/engine/check.js';
import { NoCluster } from '../installer/operations/errors.js';
import { ProgramMissing } from '../io/program.js';

export { couldNotRun } from '../installer/checks/check.js';
export { isFault } from '../installer/engine/check.js';

/** The JSON output of `check` and `doctor`: add, never change. */
export interface Findings {
  readonly checks: readonly CheckResult[];
}

/** With no kubectl or no cluster `work` cannot run, but its error still has a result for each of `checks`. */
export async function orNoCluster<Result>(
  checks: readonly { readonly id: string }[],
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    const failed = error instanceof ProgramMissing ? 'kubectl' : 'connection';
    const others = checks
      .filter(({ id }) => id !== failed)
      .map(({ id }) => resultOf(id, skip('there is no cluster to ask')));
    throw new NoCluster(error, [resultOf(failed, fail(error.message, error.remedy ?? '')), ...others]);
  }
}
