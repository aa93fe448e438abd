import type { Typed } from '../../../core/manifest.js';
import { parseQuantity } from '../../../core/quantity.js';
import { isLive, podsOf } from '../../kube/pods.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { admits } from '../shared/placement.js';
import { fits, NOTHING, plus, requestsOf, type Amount, type PlannedWorkload } from './requests.js';

export interface NodeRoom {
  readonly node: Typed<'Node'>;
  readonly free: Amount;
}

/** What each node has left, once the pods that `replaced` run today are gone. */
export async function roomOnNodes(
  snapshot: Snapshot,
  replaced: readonly PlannedWorkload[],
): Promise<NodeRoom[]> {
  const fieldSelector = 'spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed';
  const pods = await snapshot.scan('Pod', { fieldSelector }, (pod) => {
    const stays = isLive(pod) && !replaced.some(({ workload }) => podsOf(workload, [pod]).length > 0);
    return { node: pod.spec?.nodeName, requests: stays ? requestsOf(pod.spec) : NOTHING };
  });
  const used = new Map<string | undefined, Amount>();
  for (const { node, requests } of pods) used.set(node, plus(used.get(node) ?? NOTHING, requests));

  return (await snapshot.list('Node')).map((node) => {
    const left = (resource: keyof Amount): number =>
      parseQuantity(node.status?.allocatable?.[resource] ?? 0) -
      (used.get(node.metadata.name)?.[resource] ?? 0);
    return { node, free: { cpu: Math.max(0, left('cpu')), memory: Math.max(0, left('memory')) } };
  });
}

export function roomsFor({ workload }: PlannedWorkload, rooms: readonly NodeRoom[]): NodeRoom[] {
  return rooms.filter(({ node }) => admits(node, workload.spec?.template.spec));
}

export function podCount(planned: PlannedWorkload, rooms: readonly NodeRoom[]): number {
  return planned.replicas ?? roomsFor(planned, rooms).length;
}

/** The workloads with a pod left over, when the largest pods are placed first, each on the emptiest node. */
export function unplaced(
  workloads: readonly PlannedWorkload[],
  rooms: readonly NodeRoom[],
): PlannedWorkload[] {
  const free = new Map(rooms.map((room) => [room, room.free]));
  const freeOf = (room: NodeRoom): Amount => free.get(room) ?? NOTHING;
  const bySize = workloads.toSorted(
    (a, b) => b.requests.memory - a.requests.memory || b.requests.cpu - a.requests.cpu,
  );
  return bySize.filter((planned) => {
    const candidates = roomsFor(planned, rooms);
    for (let placed = 0; placed < podCount(planned, rooms); placed++) {
      const [room] = candidates
        .filter((candidate) => fits(planned.requests, freeOf(candidate)))
        .sort((a, b) => freeOf(b).cpu - freeOf(a).cpu);
      if (!room) return true;
      free.set(room, plus(freeOf(room), planned.requests, -1));
    }
    return false;
  });
}
