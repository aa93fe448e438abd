import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refused } from '../../core/errors.js';
import type { Typed } from '../../core/manifest.js';
import { MANAGER } from '../../core/markers.js';
import type { WaitOptions } from '../../core/progress.js';
import { failureOf, ignoring } from '../kube/api-error.js';
import type { Cluster } from '../kube/cluster.js';
import { refTo } from '../kube/resources.js';
import { Deadline, retrying } from '../kube/retry.js';
import { watchUntil } from '../kube/watch.js';
import { createObject, deleteObject, patchObject } from '../kube/write.js';

/** Holds the lock and the inventory: it exists before an install, and after an uninstall. */
export const STATE_NAMESPACE = 'kube-system';

export const LOCK = refTo('Lease', { name: MANAGER, namespace: STATE_NAMESPACE });
const LEASE_SECONDS = 10;
const RENEW_EVERY_MS = 2500;
const REQUEST = { timeoutMs: 8000 };
const RELEASE_MS = 1000;

type Lease = Typed<'Lease'>;

/** `timeout` is how long to wait for another run. */
export interface LockOptions extends WaitOptions {
  /** The command that a waiting run names, such as `apply`. */
  readonly command: string;
}

/** Who holds the lock, alive or not. */
export async function lockHolder(cluster: Cluster): Promise<string | undefined> {
  return (await cluster.get<Lease>(LOCK))?.spec?.holderIdentity;
}

/**
 * Runs `work` as the cluster's only writer. It must use the cluster that it is given, which stops if the lock is lost.
 * `waited` tells that another run held the lock first, so that earlier reads are out of date.
 */
export async function withLock<Result>(
  cluster: Cluster,
  options: LockOptions,
  work: (cluster: Cluster, waited: boolean) => Promise<Result>,
): Promise<Result> {
  const user = process.env.USER ?? process.env.USERNAME ?? 'someone';
  const holder = `${user}@${hostname()} (${options.command}, pid ${process.pid}, run ${randomUUID().slice(0, 8)})`;
  const { lease, waited } = await acquire(cluster.with(REQUEST), holder, options);

  const held = new AbortController();
  const locked = cluster.until(held.signal);
  const renewal = keepRenewed(locked.with(REQUEST), holder).catch((error: unknown) => held.abort(error));
  try {
    return await work(locked, waited);
  } finally {
    // This also stops whatever a failure of `work` left running beside it.
    held.abort(new Refused('the run has ended'));
    await renewal;
    // A lock that cannot be released frees itself.
    const steady = cluster.with({ ...REQUEST, signal: undefined });
    const release = (): Promise<void> => remove(steady, { uid: lease.metadata.uid });
    await retrying(steady, new Deadline(RELEASE_MS), release).catch(() => undefined);
  }
}

function acquire(
  cluster: Cluster,
  holder: string,
  { timeout, progress }: LockOptions,
): Promise<{ lease: Lease; waited: boolean }> {
  const deadline = new Deadline(timeout);
  let seen: { lease: Lease; at: number } | undefined;
  return watchUntil(cluster, async (watched) => {
    const lease = await retrying(
      cluster,
      deadline,
      async () => (await watched.get<Lease>(LOCK)) ?? create(cluster, holder),
    );
    if (!lease) return undefined;
    const other = lease.spec?.holderIdentity;
    if (other === holder) return { lease, waited: seen !== undefined };

    if (other && other !== seen?.lease.spec?.holderIdentity)
      progress.info(`Waiting for the lock, held by ${other}.`);
    const { resourceVersion } = lease.metadata;
    if (!seen || seen.lease.metadata.resourceVersion !== resourceVersion)
      seen = { lease, at: performance.now() };
    if (!other || isAbandoned(lease, performance.now() - seen.at)) {
      await retrying(cluster, deadline, () => remove(cluster, { resourceVersion }));
    } else if (deadline.hasPassed) {
      throw new Refused(
        `another run holds the lock: ${other}`,
        'Let it finish, or raise --timeout. The lock of a run that has died frees itself within 15 seconds.',
      );
    }
    return undefined;
  });
}

/** Clocks differ between machines, so an old date counts only when we have also seen the holder miss a renewal. */
function isAbandoned({ spec }: Lease, unchangedMs: number): boolean {
  const durationMs = (spec?.leaseDurationSeconds ?? LEASE_SECONDS) * 1000;
  const looksExpired = Date.now() - Date.parse(spec?.renewTime ?? '') > durationMs;
  return unchangedMs > (looksExpired ? RENEW_EVERY_MS * 1.6 : durationMs);
}

/** Gives the Lease that is there, when another run was quicker. */
async function create(cluster: Cluster, holderIdentity: string): Promise<Lease | undefined> {
  const spec = { holderIdentity, leaseDurationSeconds: LEASE_SECONDS, acquireTime: now(), renewTime: now() };
  const created = await ignoring(['AlreadyExists'], createObject(cluster, { ...LOCK, spec }));
  return (created as Lease | undefined) ?? cluster.get<Lease>(LOCK);
}

function remove(cluster: Cluster, preconditions: object): Promise<void> {
  return ignoring(['Conflict'], deleteObject(cluster, LOCK, preconditions));
}

/** Ends only by rejecting: when the signal aborts, or when the lock is no longer ours. */
async function keepRenewed(cluster: Cluster, holder: string): Promise<never> {
  for (;;) {
    await sleep(RENEW_EVERY_MS, undefined, { signal: cluster.options.signal });
    const patch = [
      { op: 'test', path: '/spec/holderIdentity', value: holder },
      { op: 'replace', path: '/spec/renewTime', value: now() },
    ];
    if (!(await failureOf(patchObject(cluster, LOCK, patch)))) continue;
    // While the API server is away nobody else can take the lock either.
    const current = await lockHolder(cluster).catch(() => holder);
    if (current !== holder) {
      throw new Refused(
        `the lock was lost${current ? ` to ${current}` : ''}, so this run has stopped`,
        'Run the same command again to go on.',
      );
    }
  }
}

/** A Lease's times have six decimals. */
function now(): string {
  return new Date().toISOString().replace('Z', '000Z');
}
