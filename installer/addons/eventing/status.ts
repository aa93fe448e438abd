import { EVENTING_NAMESPACE } from '../../../releases/third-parties/eventing.js';
import type { InventoryEntry } from '../../engine/inventory.js';
import { releaseOf } from '../../knative/discover.js';
import type { Inventory } from '../../knative/inventory.js';
import { ANY_FAILURE, FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { groupBy } from '../../kube/lists.js';
import { isReady, type CustomObject } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { listUsersObjects, runningController } from './objects.js';

export interface EventingStatus {
  /** The release of its controller. */
  readonly version?: string;
  readonly namespace: string;
  /** Users' objects, by kind. Absent when they cannot be read. */
  readonly resources?: Readonly<Record<string, { readonly ready: number; readonly total: number }>>;
}

/** Whether Eventing is on record. With no record, whether it runs. */
async function hasEventing(snapshot: Snapshot, inventory: Inventory | undefined): Promise<boolean> {
  if (!inventory) return (await ignoring(FORBIDDEN, runningController(snapshot))) !== undefined;
  return inventory.plan.eventing !== undefined || recordsEventing(inventory.objects);
}

export function recordsEventing(entries: readonly InventoryEntry[]): boolean {
  return entries.some(({ component, phase }) => component === 'eventing' && phase === 'workloads');
}

export async function eventingStatus(
  snapshot: Snapshot,
  inventory: Inventory | undefined,
): Promise<EventingStatus | undefined> {
  if (!(await hasEventing(snapshot, inventory))) return undefined;
  const [controller, objects] = await Promise.all([
    runningController(snapshot),
    ignoring(ANY_FAILURE, listUsersObjects(snapshot.cluster)),
  ]);
  const resources = objects && countByKind(objects);
  return { version: releaseOf(controller), namespace: EVENTING_NAMESPACE, resources };
}

function countByKind(objects: readonly CustomObject[]): EventingStatus['resources'] {
  const kinds = [...groupBy(objects, ({ kind }) => kind)].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(
    kinds.map(([kind, all]) => [kind, { ready: all.filter(isReady).length, total: all.length }]),
  );
}
