import { nameOf, type Manifest } from '../../core/manifest.js';
import { isCustomResource } from '../../core/markers.js';
import { counted, listed } from '../../core/text.js';
import type { Cluster } from '../kube/cluster.js';
import { deleteObjects, forEach, replaceObject } from '../kube/write.js';
import type { Session } from './session.js';

const PATIENCE_MS = 15_000;

export interface Drain {
  readonly title: string;
  /** What is still there. */
  readonly read: (cluster: Cluster) => Promise<readonly Manifest[]>;
  /** False when no controller runs that could clear a finalizer. */
  readonly isAttended: boolean;
}

/** Deletes objects and waits until they are gone. Once that makes no headway, custom resources lose their finalizers. */
export async function drain(session: Session, { title, read, isAttended }: Drain): Promise<void> {
  const patience = isAttended ? Math.min(PATIENCE_MS, session.deadline.remaining / 3) : 0;
  let headway = { left: Infinity, at: performance.now() };
  await session.waitUntil(title, async (cluster) => {
    const left = await read(cluster);
    const unasked = left.filter(({ metadata }) => !metadata.deletionTimestamp);
    await deleteObjects(cluster, unasked);
    if (left.length < headway.left) headway = { left: left.length, at: performance.now() };
    if (performance.now() - headway.at >= patience) await removeFinalizers(session, left.filter(isHeld));
    return left.map((object) => {
      const finalizers = object.metadata.finalizers ?? [];
      return `${nameOf(object)}: ${finalizers.length > 0 ? `waits for the finalizer ${listed(finalizers)}` : 'is being deleted'}`;
    });
  });
}

// A finalizer on a Service or a namespace may stand for something outside the cluster, such as a load balancer.
function isHeld(object: Manifest): boolean {
  const { deletionTimestamp, finalizers = [] } = object.metadata;
  return isCustomResource(object) && deletionTimestamp !== undefined && finalizers.length > 0;
}

async function removeFinalizers({ cluster, progress }: Session, held: readonly Manifest[]): Promise<void> {
  if (held.length === 0) return;
  await forEach(held, (object) =>
    replaceObject(cluster, { ...object, metadata: { ...object.metadata, finalizers: [] } }),
  );
  const names = listed(held.flatMap(({ metadata }) => metadata.finalizers ?? []));
  progress.warn(
    `removed the finalizer ${names} from ${counted(held.length, 'object')}, since no controller cleared it`,
  );
}
