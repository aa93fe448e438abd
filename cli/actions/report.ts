import { CannotRun } from '../../core/errors.js';
import { fail, resultOf, skip, type CheckResult } from '../../installer/checks/check.js';
import { ProgramMissing } from '../../io/program.js';
import { formatFindings } from '../findings.js';
import type { CommonFlags } from '../flags.js';
import { print, printJson } from '../output.js';

/** Prints the results, and sets exit code 1 when one has failed. */
export function report(checks: readonly CheckResult[], { output }: CommonFlags, all: boolean): void {
  if (output === 'json') printJson({ checks });
  else print(formatFindings(checks, { all }));
  if (checks.some(({ status }) => status === 'fail')) process.exitCode = 1;
}

/** With no kubectl or no cluster the command cannot run, but a reader of JSON still gets its checks. */
export async function reportingNoCluster<Result>(
  ids: readonly string[],
  { output }: CommonFlags,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof CannotRun && output === 'json') {
      const failed = error instanceof ProgramMissing ? 'kubectl' : 'connection';
      const others = ids
        .filter((id) => id !== failed)
        .map((id) => resultOf(id, skip('there is no cluster to ask')));
      printJson({ checks: [resultOf(failed, fail(error.message, error.remedy ?? '')), ...others] });
    }
    throw error;
  }
}
