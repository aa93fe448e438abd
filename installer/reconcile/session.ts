import { Refused } from '../../core/errors.js';
import type { Progress } from '../../core/progress.js';
import { ApiError } from '../kube/api-error.js';
import type { Cluster } from '../kube/cluster.js';
import { Deadline, retrying } from '../kube/retry.js';
import { watchUntil } from '../kube/watch.js';

/** The time ran out. Each of `problems` names something that was not ready, and why. */
export class NotReady extends Refused {
  constructor(
    readonly title: string,
    readonly problems: readonly string[],
    readonly timeout: number,
  ) {
    super(
      `not ready after ${timeout / 1000}s (${title}):\n${problems.join('\n').replace(/^/gm, '  ')}`,
      'Mend the cause or raise --timeout, then run the same command again: it goes on where this one stopped.',
    );
  }
}

/** Work on a cluster under one deadline. */
export class Session {
  readonly cluster: Cluster;
  readonly deadline: Deadline;

  constructor(
    cluster: Cluster,
    timeout: number,
    readonly progress: Progress,
  ) {
    this.deadline = new Deadline(timeout);
    this.cluster = cluster.with({ deadline: this.deadline });
  }

  /** Repeats `work` through failures that may pass. What the cluster turns down is a refusal. */
  async withRetry<Result>(title: string, work: (cluster: Cluster) => Promise<Result>): Promise<Result> {
    try {
      return await retrying(this.cluster, this.deadline, () => work(this.cluster));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.isTransient) throw new NotReady(title, error.message.split('\n'), this.deadline.milliseconds);
      throw new Refused(
        `the cluster turned down a request (${title}):\n${error.message.replace(/^/gm, '  ')}`,
        'Mend the cause, then run the same command again: it goes on where this one stopped.',
      );
    }
  }

  /** Watches what `problems` reads until it names none. A cluster that does not answer is one more thing to wait for. */
  async waitUntil(title: string, problems: (watched: Cluster) => Promise<string[]>): Promise<void> {
    let known: string[] = [];
    await this.progress.step(title, (detail) =>
      watchUntil(this.cluster, async (watched) => {
        const pending = await problems(watched).then(
          (found) => (known = found),
          (error: unknown) => {
            if (error instanceof ApiError) return [...known, ...error.message.split('\n', 1)];
            throw error;
          },
        );
        const [first] = pending;
        if (first === undefined) return true;
        if (this.deadline.hasPassed)
          throw new NotReady(title.toLowerCase(), pending, this.deadline.milliseconds);
        detail(pending.length > 1 ? `${first} (and ${pending.length - 1} more)` : first);
        return undefined;
      }),
    );
  }
}
