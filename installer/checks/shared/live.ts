import type { ObjectOf } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';

/** The live objects of a namespace. One that does not exist yet has none, which spares the read. */
export async function liveIn<Kind extends 'DaemonSet' | 'Deployment' | 'Service'>(
  snapshot: Snapshot,
  namespace: string,
  kind: Kind,
): Promise<ObjectOf<Kind>[]> {
  return (await snapshot.mayHave(namespace)) ? snapshot.within(namespace, kind) : [];
}
