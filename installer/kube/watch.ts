import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.js';
import type { ApiRequest } from './request.js';
import { pause } from './retry.js';

const WATCH_SECONDS = 30;
// An event only says that there is something to read again, so it need not carry the object.
const METADATA_ONLY = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1, application/json';
const SHORTEST_REST_MS = 15;

/**
 * Repeats `look` until it gives a result or throws. What it reads with `get` and `list` is watched: it runs again as soon
 * as that changes, and only then is it read again. It also runs at least once a second, for what cannot be watched,
 * such as a dry run or the time.
 */
export async function watchUntil<Result>(
  cluster: Cluster,
  look: (watched: Cluster) => Promise<Result | undefined>,
): Promise<Result> {
  const ended = new AbortController();
  const waiting = cluster.until(ended.signal);
  const watcher = new Watcher(waiting);
  try {
    for (let quiet = 0; ; quiet++) {
      const began = performance.now();
      const changed = watcher.nextChange();
      const result = await look(cluster.with({ watcher }));
      if (result !== undefined) return result;
      const took = performance.now() - began;
      watcher.start();
      if (await Promise.race([changed, pause(waiting.options.signal, quiet)])) quiet = -1;
      // A rollout is a burst of events, and a long list is costly to read.
      await sleep(Math.min(Math.max(took, SHORTEST_REST_MS), 1000));
    }
  } finally {
    ended.abort();
  }
}

interface Watched {
  readonly path: string;
  readonly query: ApiRequest['query'];
  /** The last read, while it is known to be current. */
  value?: Promise<unknown>;
  isOpen?: boolean;
}

class Watcher {
  private readonly reads = new Map<string, Watched>();
  private wake = (): void => undefined;

  constructor(private readonly cluster: Cluster) {}

  read<Value>(path: string, query: Watched['query'], read: () => Promise<Value>): Promise<Value> {
    const key = JSON.stringify([path, query]);
    const watched = this.reads.get(key) ?? { path, query };
    this.reads.set(key, watched);
    watched.value ??= read().catch((error: unknown) => {
      watched.value = undefined;
      throw error;
    });
    return watched.value as Promise<Value>;
  }

  nextChange(): Promise<true> {
    return new Promise((resolve) => (this.wake = () => resolve(true)));
  }

  /** Most waits are over at the first look, so watches open only after it. */
  start(): void {
    for (const watched of this.reads.values()) if (!watched.isOpen) void this.watch(watched);
  }

  /** A watch that fails, for lack of rights for one, leaves the next look to read for itself. */
  private async watch(watched: Watched): Promise<void> {
    const onChange = (): void => {
      watched.value = undefined;
      this.wake();
    };
    const { path } = watched;
    const query = { ...watched.query, watch: 'true', timeoutSeconds: String(WATCH_SECONDS) };
    watched.isOpen = true;
    // A watch begins with an event for each object, and so is silent on one that went since the last read.
    const silence = setTimeout(onChange, 1000);
    await this.cluster
      .with({ timeoutMs: (WATCH_SECONDS + 5) * 1000 })
      .request({ action: `watch ${path}`, method: 'GET', path, query, accept: METADATA_ONLY }, (events) => {
        events.once('data', () => clearTimeout(silence));
        return finished(events.on('data', onChange));
      })
      .catch(() => undefined);
    clearTimeout(silence);
    Object.assign(watched, { isOpen: false, value: undefined });
  }
}
