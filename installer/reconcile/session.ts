import { Refused } from '../../core/errors.js';
import { keyOf, type Manifest, type ObjectRef } from '../../core/manifest.js';
import type { Progress } from '../../core/progress.js';
import { KubectlError, type Cluster } from '../kube/cluster.js';
import { errorLines, getObjects, type LiveObjects } from '../kube/objects.js';
import { Deadline, isTransient, pause, retrying } from '../kube/retry.js';

// The last look before a deadline still gets time to answer, and no request hangs for the whole of a long wait.
const SHORTEST_REQUEST_MS = 12_000;
const LONGEST_REQUEST_MS = 120_000;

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
  /** The last state read of each object that has not been written since. */
  private readonly seen: Map<string, Manifest>;
  private along: readonly ObjectRef[] = [];

  constructor(
    cluster: Cluster,
    timeout: number,
    readonly progress: Progress,
    seen: LiveObjects = new Map(),
  ) {
    this.deadline = new Deadline(timeout);
    this.seen = new Map(seen);
    this.cluster = cluster.with({
      timeoutMs: () => Math.min(Math.max(this.deadline.remaining, SHORTEST_REQUEST_MS), LONGEST_REQUEST_MS),
    });
  }

  /** Repeats `work` through failures that may pass. What the cluster turns down is a refusal. */
  async persist<Result>(title: string, work: (cluster: Cluster) => Promise<Result>): Promise<Result> {
    try {
      return await retrying(this.cluster, this.deadline, () => work(this.cluster));
    } catch (error) {
      if (!(error instanceof KubectlError)) throw error;
      const lines = errorLines(error.stderr);
      if (isTransient(error.stderr)) throw new NotReady(title, lines, this.deadline.milliseconds);
      throw new Refused(
        `the cluster turned down a request (${title}):\n${lines.join('\n').replace(/^/gm, '  ')}`,
        'Mend the cause, then run the same command again: it goes on where this one stopped.',
      );
    }
  }

  /** Asks `problems` until it names none. A cluster that does not answer is one more thing to wait for. */
  async waitUntil(title: string, problems: () => Promise<string[]>): Promise<void> {
    await this.progress.step(title, async (detail) => {
      let known: string[] = [];
      for (let attempt = 0; ; attempt++) {
        const pending = await problems().then(
          (found) => (known = found),
          (error: unknown) => {
            if (error instanceof KubectlError)
              return [...known, errorLines(error.stderr)[0] ?? 'kubectl failed'];
            throw error;
          },
        );
        const [first] = pending;
        if (first === undefined) return;
        if (this.deadline.hasPassed)
          throw new NotReady(title.toLowerCase(), pending, this.deadline.milliseconds);
        detail(pending.length > 1 ? `${first} (and ${pending.length - 1} more)` : first);
        await pause(this.cluster, attempt);
      }
    });
  }

  /** Each object's problem, if it has one. Only objects not yet seen without a problem are read again. */
  async inspect(
    refs: readonly ObjectRef[],
    problemOf: (live: Manifest | undefined, ref: ObjectRef) => string | undefined,
  ): Promise<string[]> {
    const problems = (): (string | undefined)[] => refs.map((ref) => problemOf(this.lastSeen(ref), ref));
    const stale = problems();
    const doubtful = refs.filter((ref, index) => stale[index] !== undefined || !this.lastSeen(ref));
    const due = doubtful.length > 0 ? [...this.along, ...doubtful] : [];
    const fresh = await getObjects(this.cluster, due);
    this.forget(due);
    for (const [key, object] of fresh) this.seen.set(key, object);
    return problems().filter((problem) => problem !== undefined);
  }

  /** From now on these come with every read, which may spare a later step a process of its own. */
  readAlong(refs: readonly ObjectRef[]): void {
    this.along = refs;
  }

  lastSeen(ref: ObjectRef): Manifest | undefined {
    return this.seen.get(keyOf(ref));
  }

  /** For objects that are about to change. */
  forget(refs: readonly ObjectRef[]): void {
    for (const ref of refs) this.seen.delete(keyOf(ref));
  }
}
