import { setTimeout as sleep } from 'node:timers/promises';
import { KubectlError, type Cluster } from './cluster.js';

const TRANSIENT = new RegExp(
  [
    // The API server is away, starting or busy.
    'connection (to the server .*)?(was )?(refused|reset)',
    'unable to connect to the server|unexpected EOF|: EOF|broken pipe|http2: |TLS handshake timeout',
    'i/o timeout|did not answer in time|context deadline exceeded|unable to handle the request',
    'ServiceUnavailable|TooManyRequests|too many requests|\\((Server)?Timeout\\)|InternalError|etcdserver:',
    'apiserver (is shutting down|not ready)|not yet ready to handle request|has prevented the request',
    // Something that the request needs is on its way, or on its way out.
    'failed calling webhook|no matches for kind|could not find the requested resource',
    'being terminated|is terminating|the object has been modified',
  ].join('|'),
  'i',
);

const START_UP_MS = 10_000;

/** True for what kubectl says of a failure that may pass by itself. */
export function isTransient(stderr: string): boolean {
  return TRANSIENT.test(stderr);
}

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

/** Waits before try number `attempt`, a little longer each time. Ctrl-C ends the wait. */
export async function pause(cluster: Cluster, attempt: number): Promise<void> {
  const { signal } = cluster.options;
  await sleep(Math.min(100 * 1.3 ** attempt, 1000), undefined, { signal }).catch(() => undefined);
  signal?.throwIfAborted();
}

/** Repeats `work` while it fails for a reason that may pass, until the deadline. */
export async function retrying<Result>(
  cluster: Cluster,
  deadline: Deadline,
  work: (attempt: number) => Promise<Result>,
): Promise<Result> {
  let lastTransient = -Infinity;
  for (let attempt = 0; ; attempt++) {
    try {
      return await work(attempt);
    } catch (error) {
      if (!(error instanceof KubectlError) || deadline.hasPassed) throw error;
      // An API server that is starting denies requests until it has read its roles.
      const isStarting = performance.now() - lastTransient < START_UP_MS && /forbidden/i.test(error.stderr);
      if (isTransient(error.stderr)) lastTransient = performance.now();
      else if (!isStarting) throw error;
      await pause(cluster, attempt);
    }
  }
}
