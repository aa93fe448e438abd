import { beginPreflight } from '../checks/preflight/run.js';
import type { Cluster } from '../kube/cluster.js';
import type { Snapshot } from '../kube/snapshot.js';
import { sharedReads, type Sources } from '../reconcile/plan/sources.js';

// A short --timeout is meant for the waits, and must not make a slow cluster look absent.
const LEAST_TO_CONNECT_MS = 10_000;
const LEAST_TO_READ_MS = 30_000;
const FRESH_FOR_MS = 3000;

/** The reads that every review needs, whatever is to be installed. They can run while that is synthesized. */
export class FirstLook {
  /** For the review's other reads: it stops with `end`. */
  readonly cluster: Cluster;
  readonly snapshot: Snapshot;
  readonly sources: Sources;
  private readonly ended = new AbortController();
  private readonly began = performance.now();

  constructor(cluster: Cluster, timeout: number) {
    this.cluster = cluster
      .until(this.ended.signal)
      .with({ timeoutMs: () => Math.max(timeout, LEAST_TO_READ_MS) });
    this.snapshot = beginPreflight(this.cluster, Math.max(timeout, LEAST_TO_CONNECT_MS));
    this.sources = sharedReads(this.snapshot);
    // A failure is for the plan to report, when it asks.
    void Promise.allSettled([this.sources.controllers()]);
  }

  /** False after a slow synth, such as one with a download: the cluster may have changed meanwhile. */
  get isFresh(): boolean {
    return performance.now() - this.began < FRESH_FOR_MS;
  }

  /** Stops the reads that are still running. */
  end(): void {
    this.ended.abort();
  }
}
