import { CannotRun, Refused } from '../../core/errors.js';
import type { CheckResult } from '../checks/check.js';
import type { ChangeReport } from './report.js';

/** A failed check or the plan stopped the run before its first write. */
export class ChangeRefused extends Refused {
  constructor(
    { message, remedy }: Refused,
    readonly checks: readonly CheckResult[],
    /** Absent when a failed check, of rights for one, kept the plan from being made. */
    readonly report?: ChangeReport,
  ) {
    super(message, remedy);
  }
}

/** The time ran out before `version` was ready, or something holds it up that will not pass. */
export class TimedOut extends Refused {
  constructor(
    { message, remedy }: Refused,
    readonly version: string,
    /** Each thing that was not ready, and why. */
    readonly notReady: readonly string[],
    /** The doctor's diagnosis; empty when the cause is known, or it could not be made. */
    readonly checks: readonly CheckResult[],
  ) {
    super(message, remedy);
  }
}

/** There is no kubectl or no cluster. One of `checks` says so, and the others are skipped. */
export class NoCluster extends CannotRun {
  constructor(
    { message, remedy }: CannotRun,
    readonly checks: readonly CheckResult[],
  ) {
    super(message, remedy);
  }
}
