import { CannotRun, orError } from '../../core/errors.js';
import type { FieldPath } from '../../core/field-path.js';
import { isManifest, isRecord, type ObjectRef, type Typed } from '../../core/manifest.js';
import { MANAGER, type ComponentName, type Phase } from '../../core/markers.js';
import type { NamespacedName, ResolvedSettings } from '../../core/settings.js';
import { parseJson } from '../../core/text.js';
import type { Cluster } from '../kube/cluster.js';
import { refTo } from '../kube/resources.js';
import type { Snapshot } from '../kube/snapshot.js';
import { createObject, deleteObject, replaceObject } from '../kube/write.js';
import { isUs, ownersOf } from '../engine/fields/owners.js';
import { STATE_NAMESPACE } from '../engine/lock.js';

export const INVENTORY_FORMAT_VERSION = 1;

const NAME = `${MANAGER}-inventory`;
const KEY = 'inventory.json';
const INVENTORY = refTo('ConfigMap', { name: NAME, namespace: STATE_NAMESPACE });

/** A field that we set on someone else's object. */
export interface ForeignField {
  readonly path: FieldPath;
  /** What we set. Absent until the write is known to have happened. */
  readonly value?: unknown;
  /** What taking it back restores. Absent when the field was not there. */
  readonly previous?: unknown;
}

export interface InventoryEntry extends ObjectRef {
  readonly component?: ComponentName;
  readonly phase: Phase;
  /** Of the object as last applied. Absent while a write may be under way. */
  readonly digest?: string;
  /** Present when the object is someone else's: only these fields are ours, and the object is never deleted. */
  readonly fields?: readonly ForeignField[];
}

/** What we have put in a cluster, or were about to. This is a stored format: add, never change. */
export interface Inventory {
  readonly formatVersion: typeof INVENTORY_FORMAT_VERSION;
  /** `applying` and `uninstalling` mean that a run is under way, or did not finish. */
  readonly state: 'applying' | 'ready' | 'uninstalling' | 'uninstalled';
  /** The plan of the last apply that began. */
  readonly plan: ResolvedSettings;
  /** The last release that was applied to the end, post-install Jobs included. */
  readonly settledVersion?: string;
  /** The release whose post-install Jobs have been started. There is no way back from it. */
  readonly migratedVersion?: string;
  readonly objects: readonly InventoryEntry[];
  /** The Istio that we installed with istioctl. `digest` is its IstioOperator's, once the install has finished. */
  readonly istioctl?: { readonly version: string; readonly namespace: string; readonly digest?: string };
  /** Deployments that have yet to restart for a changed setting. */
  readonly restarts?: readonly NamespacedName[];
  /** True while the Leases of an earlier number of leader-election buckets have yet to be removed. */
  readonly staleBuckets?: boolean;
  /** The progress of `upgrade`, which `apply` leaves as it is. */
  readonly upgrade?: Readonly<Record<string, unknown>>;
}

/** The inventory as it is stored. `readInstalled` holds it against the cluster. */
export async function readInventory(cluster: Cluster): Promise<Inventory | undefined> {
  return (await readStoredInventory(cluster)).inventory;
}

/** `isRestored` tells that someone else wrote it last. */
export async function readStoredInventory(
  cluster: Cluster,
): Promise<{ inventory?: Inventory; isRestored: boolean }> {
  const configMap = await cluster.get<Typed<'ConfigMap'>>(INVENTORY);
  if (!configMap) return { isRestored: false };
  return {
    inventory: parseInventory(configMap.data?.[KEY] ?? ''),
    isRestored: !ownersOf(configMap, ['data', KEY]).some(isUs),
  };
}

/** The inventory, if there is one that can be read: for those who can do without it. */
export function storedInventory(snapshot: Snapshot): Promise<Inventory | undefined> {
  return snapshot.once('inventory', async () => {
    const inventory = await orError(CannotRun, readInventory(snapshot.cluster));
    return inventory instanceof CannotRun ? undefined : inventory;
  });
}

/** Replaces the inventory in one write. The caller holds the lock. */
export async function updateInventory(
  cluster: Cluster,
  change: (current: Inventory | undefined) => Inventory,
): Promise<void> {
  const current = await readInventory(cluster);
  const text = JSON.stringify(change(current));
  if (text === JSON.stringify(current)) return;
  await (current ? replaceObject : createObject)(cluster, { ...INVENTORY, data: { [KEY]: text } });
}

export function deleteInventory(cluster: Cluster): Promise<void> {
  return deleteObject(cluster, INVENTORY);
}

export function parseInventory(text: string): Inventory {
  const where = `the inventory (ConfigMap ${STATE_NAMESPACE}/${NAME})`;
  const stored = parseJson(text);
  if (isRecord(stored) && Number(stored.formatVersion) > INVENTORY_FORMAT_VERSION) {
    throw new CannotRun(
      `${where} has format ${String(stored.formatVersion)}, and this cdk8s-knative reads format ${INVENTORY_FORMAT_VERSION}`,
      'A newer cdk8s-knative wrote it. Use that version, or a later one.',
    );
  }
  if (isInventory(stored)) return stored;
  throw new CannotRun(
    `${where} is damaged`,
    'Restore it from a backup. Or delete it and run `cdk8s-knative apply`, which writes a new one from the configuration.',
  );
}

function isInventory(stored: unknown): stored is Inventory {
  return (
    isRecord(stored) &&
    stored.formatVersion === INVENTORY_FORMAT_VERSION &&
    isRecord(stored.plan) &&
    typeof stored.plan.version === 'string' &&
    Array.isArray(stored.objects) &&
    stored.objects.every((entry) => isManifest(entry) && typeof entry.metadata.name === 'string')
  );
}
