import { CannotRun, orError } from '../../core/errors.js';
import { valueAt } from '../../core/field-path.js';
import type { Typed } from '../../core/manifest.js';
import { MANAGER } from '../../core/markers.js';
import type { NamespacedName, ResolvedSettings } from '../../core/settings.js';
import { isRestored, recordIn, writeRecord, type OwnerRecord } from '../engine/inventory.js';
import { STATE_NAMESPACE } from '../engine/lock.js';
import { Session } from '../engine/session.js';
import type { Cluster } from '../kube/cluster.js';
import { refTo } from '../kube/resources.js';
import type { Snapshot } from '../kube/snapshot.js';
import { deleteObject } from '../kube/write.js';

const NAME = `${MANAGER}-inventory`;

export const INVENTORY = refTo('ConfigMap', { name: NAME, namespace: STATE_NAMESPACE });

/** What we have put in a cluster, or were about to. An add-on may add fields. This is a stored format: add, never change. */
export interface Inventory extends OwnerRecord {
  /** `applying` and `uninstalling` mean that a run is under way, or did not finish. */
  readonly state: 'applying' | 'ready' | 'uninstalling' | 'uninstalled';
  /** The settings of the last apply that began. */
  readonly plan: ResolvedSettings;
  /** The last release that was applied to the end, post-install Jobs included. */
  readonly settledVersion?: string;
  /** Deployments that have yet to restart for a changed setting. */
  readonly restarts?: readonly NamespacedName[];
  /** True while the Leases of an earlier number of leader-election buckets have yet to be removed. */
  readonly staleBuckets?: boolean;
  /** Earlier versions kept an upgrade's progress in these two. `progressIn` reads them, and the next run moves them. */
  readonly migratedVersion?: string;
  readonly upgrade?: unknown;
}

/** The inventory as it is stored. `readInstalled` checks it against the cluster. */
export async function readInventory(cluster: Cluster): Promise<Inventory | undefined> {
  return (await readStoredInventory(cluster)).inventory;
}

/** The inventory, if there is one that can be read: for those who can do without it. */
export function storedInventory(snapshot: Snapshot): Promise<Inventory | undefined> {
  return snapshot.once('inventory', async () => {
    const inventory = await orError(CannotRun, readInventory(snapshot.cluster));
    return inventory instanceof CannotRun ? undefined : inventory;
  });
}

export function deleteInventory(cluster: Cluster): Promise<void> {
  return deleteObject(cluster, INVENTORY);
}

/** `isRestored` tells that someone else wrote it last. */
export async function readStoredInventory(
  cluster: Cluster,
): Promise<{ inventory?: Inventory; isRestored: boolean }> {
  const configMap = await cluster.get<Typed<'ConfigMap'>>(INVENTORY);
  return { inventory: configMap && inventoryIn(configMap), isRestored: !!configMap && isRestored(configMap) };
}

/** Replaces the inventory in one write. The caller holds the lock. */
export function updateInventory(
  session: Session,
  change: (current: Inventory | undefined) => Inventory,
): Promise<void> {
  return session.withRetry('writing the inventory', async (cluster) => {
    const configMap = await cluster.get<Typed<'ConfigMap'>>(INVENTORY);
    await writeRecord(cluster, { ...INVENTORY }, change(configMap && inventoryIn(configMap)), configMap);
  });
}

export function inventoryIn(configMap: Typed<'ConfigMap'>): Inventory {
  return recordIn(configMap, ({ plan }) => typeof valueAt(plan, ['version']) === 'string');
}
