import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from './api-error.js';

const START_UP_MS = 10_000;

/** The end of the time that `--timeout` allows. */
export class Deadline {
  private readonly end: number;

  constructor(readonly milliseconds: number) {
    this.end = performance.now() + milliseconds;
  }

  get remaining(): number {
    return Math.max(0, Math.ceil(this.end - performance.now()));
  }

  get hasPassed(): boolean {
    return this.remaining === 0;
  }
}

/** Waits before try number `attempt`, a little longer each time. The signal ends the wait, with its reason. */
export async function pause(signal: AbortSignal | undefined, attempt: number): Promise<void> {
  await sleep(Math.min(100 * 1.3 ** attempt, 1000), undefined, { signal }).catch(() => undefined);
  signal?.throwIfAborted();
}

/** Repeats `work` while it fails for a reason that may pass, until the deadline. */
export async function retrying<Result>(
  { options: { signal } }: { readonly options: { readonly signal?: AbortSignal } },
  deadline: Deadline,
  work: () => Promise<Result>,
): Promise<Result> {
  let lastTransient = -Infinity;
  for (let attempt = 0; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ApiError) || deadline.hasPassed) throw error;
      // An API server that is starting denies requests until it has read its roles.
      const isStarting = performance.now() - lastTransient < START_UP_MS && error.reason === 'Forbidden';
      if (error.isTransient) lastTransient = performance.now();
      else if (!isStarting) throw error;
      await pause(signal, attempt);
    }
  }
}
