import type { Typed } from '../../core/manifest.js';
import type { Cluster } from '../kube/cluster.js';
import { deleteObjects } from '../kube/write.js';

const BUCKET = /\d\d-of-(\d\d)$/;

/** The Leases of Knative's leader election: one for each reconciler and bucket. */
async function listKnativeLeases(cluster: Cluster, namespace: string): Promise<Typed<'Lease'>[]> {
  const leases = await cluster.list('Lease', { namespace });
  return leases.filter(({ metadata }) => BUCKET.test(metadata.name));
}

/** A new webhook would wait for these to expire, and its liveness probe would kill it first. */
export async function removeAbandonedLeases(cluster: Cluster, namespace: string): Promise<void> {
  const leases = await listKnativeLeases(cluster, namespace);
  if (leases.length === 0) return;
  const pods = await cluster.list('Pod', { namespace });
  const running = new Set(
    pods.filter(({ metadata }) => !metadata.deletionTimestamp).map(({ metadata }) => metadata.name),
  );
  // A holder is its pod's name, then an underscore and more.
  await deleteObjects(
    cluster,
    leases.filter(({ spec }) => !running.has(spec?.holderIdentity?.split('_')[0] ?? '')),
  );
}

export async function removeOtherBuckets(
  cluster: Cluster,
  namespace: string,
  buckets: number,
): Promise<void> {
  const leases = await listKnativeLeases(cluster, namespace);
  await deleteObjects(
    cluster,
    leases.filter(({ metadata }) => Number(BUCKET.exec(metadata.name)?.[1]) !== buckets),
  );
}
