import { Refused } from '../../core/errors.js';
import type { Progress } from '../../core/progress.js';
import { ApiError } from '../kube/api-error.js';
import type { Cluster } from '../kube/cluster.js';
import { Deadline, retrying } from '../kube/retry.js';
import { watchUntil } from '../kube/watch.js';
import { describeProblems, isExplained, type Explained, type Problem } from './problems.js';

/** How long to wait on a lasting cause: time for the kubelet's second try. At most a tenth of the timeout. */
const PATIENCE_MS = 30_000;
const MOST_PROBLEMS = 10;

type Look = (watched: Cluster) => Promise<readonly Problem[]>;

interface Circumstances {
  /** The wait ended early, for a cause that will not pass. */
  readonly isLasting?: boolean;
  /** It came before the first write. */
  readonly isUntouched?: boolean;
  readonly remedies?: readonly string[];
  /** The flags with which a run can go on although this is not mended. */
  readonly waysOut?: readonly string[];
}

/** A wait has timed out after `timeout`. Each of `problems` names something that was not ready, and why. */
export class NotReady extends Refused {
  constructor(
    readonly title: string,
    readonly problems: readonly string[],
    readonly timeout: number,
    readonly circumstances: Circumstances = {},
  ) {
    const { isLasting, isUntouched, remedies = [], waysOut = [] } = circumstances;
    const shown = problems.slice(0, MOST_PROBLEMS);
    if (problems.length > shown.length)
      shown.push(`and ${problems.length - shown.length} more (-o json lists them)`);
    const mend = isLasting ? 'Then' : 'Mend the cause or raise --timeout, then';
    const next = isUntouched ? 'the running install is untouched' : 'it goes on where this one stopped';
    super(
      `not ready after ${timeout / 1000}s (${title})${isLasting ? ', and waiting will not help' : ''}:\n${shown.join('\n').replace(/^/gm, '  ')}`,
      [...remedies, `${mend} run the same command again: ${next}.`, ...waysOut].join('\n'),
    );
  }

  /** A copy with more details. */
  with(more: { problems?: readonly string[]; wayOut?: string; isUntouched?: boolean }): NotReady {
    const { problems = [], wayOut, ...rest } = more;
    const waysOut = [...(this.circumstances.waysOut ?? []), ...(wayOut ? [wayOut] : [])];
    return new NotReady(this.title, [...this.problems, ...problems], this.timeout, {
      ...this.circumstances,
      ...rest,
      waysOut,
    });
  }
}

/** Work on a cluster under one deadline. */
export class Session {
  readonly cluster: Cluster;

  constructor(
    cluster: Cluster,
    timeout: number,
    readonly progress: Progress,
    readonly deadline = new Deadline(timeout),
    private readonly told = new Set<string>(),
  ) {
    this.cluster = cluster.with({ deadline });
  }

  /** The same session, with one more signal that stops its work. */
  until(stop: AbortSignal): Session {
    const { cluster, deadline, progress, told } = this;
    return new Session(cluster.until(stop), deadline.milliseconds, progress, deadline, told);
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

  /**
   * Watches what `problems` reads until it names none. A cluster that does not answer is one more thing to wait for.
   * A known cause is told at once, and one that will not pass ends the wait early.
   */
  waitUntil(title: string, problems: Look): Promise<void> {
    return this.progress.step(title, (detail) => this.watch(title, problems, detail));
  }

  /** Runs `work`, which does its own waiting, and stops it for a cause that will not pass. */
  async watchDuring(title: string, causes: Look, work: (session: Session) => Promise<void>): Promise<void> {
    const stop = new AbortController();
    const session = this.until(stop.signal);
    const watching = session
      .watch(title, async (watched) => [title, ...(await causes(watched))])
      .catch((error: unknown) => {
        if (error instanceof NotReady && error.circumstances.isLasting) stop.abort(error);
      });
    try {
      await work(session);
    } finally {
      stop.abort(new Refused('the work has ended'));
      await watching;
    }
  }

  private async watch(title: string, problems: Look, detail?: (text: string) => void): Promise<void> {
    const patience = Math.min(PATIENCE_MS, this.deadline.milliseconds / 10);
    let known: readonly Problem[] = [];
    let lastingSince = new Map<string, number>();
    await watchUntil(this.cluster, async (watched) => {
      const pending: readonly Problem[] = await problems(watched).then(
        (found) => (known = found),
        (error: unknown) => {
          if (error instanceof ApiError) return [...known, ...error.message.split('\n', 1)];
          throw error;
        },
      );
      if (pending.length === 0) return true;

      const explained = pending.filter(isExplained);
      const lasting = explained.filter(({ isLasting }) => isLasting);
      const now = performance.now();
      lastingSince = new Map(lasting.map(({ cause }) => [cause, lastingSince.get(cause) ?? now]));
      const isLasting = [...lastingSince.values()].some((since) => now - since >= patience);
      if (isLasting || this.deadline.hasPassed) {
        throw new NotReady(
          title.toLowerCase(),
          describeProblems(isLasting ? explained : pending),
          isLasting ? patience : this.deadline.milliseconds,
          { isLasting, remedies: [...new Set(explained.map(({ remedy }) => remedy))] },
        );
      }
      explained.forEach((problem) => this.tell(problem));
      const [first, ...others] = pending.filter((problem) => typeof problem === 'string');
      if (first) detail?.(others.length > 0 ? `${first} (and ${others.length} more)` : first);
      return undefined;
    });
  }

  private tell({ cause, owner }: Explained): void {
    // A network error has another port or address at each try.
    const key = cause.replace(/\d+/g, '');
    if (!this.told.has(key)) this.progress.warn(`${owner}: ${cause}`);
    this.told.add(key);
  }
}
