/** A failure that we can explain. The command line prints the message and the remedy, never a stack. */
export abstract class ExplainedError extends Error {
  abstract readonly exitCode: 1 | 2;

  constructor(
    message: string,
    readonly remedy?: string,
  ) {
    super(message);
  }
}

/** The answer is no: a check failed, something was not ready in time, or the step is unsafe. */
export class Refused extends ExplainedError {
  readonly exitCode = 1;
}

/** The command could not run: bad usage or input, no cluster, a missing program. */
export class CannotRun extends ExplainedError {
  readonly exitCode = 2;
}

/** What `work` gives, or the error with which it fails, if that is of this class and passes `only`. Any other is thrown. */
export function orError<Value, Failure>(
  type: abstract new (...args: never[]) => Failure,
  work: Promise<Value>,
  only: (failure: Failure) => boolean = () => true,
): Promise<Value | Failure> {
  return work.catch((error: unknown) => {
    if (error instanceof type && only(error)) return error;
    throw error;
  });
}

export function messageOf(error: unknown): string {
  return isErrorLike(error) ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return isErrorLike(error) ? error.code : undefined;
}

// Not `instanceof`: errors from Node's own modules may come from another realm.
function isErrorLike(error: unknown): error is { message: string; code?: string } {
  return typeof error === 'object' && error !== null && 'message' in error;
}
