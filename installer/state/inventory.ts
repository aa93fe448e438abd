import { parseJson } from '../../core/text.js';
import { CannotRun } from '../../core/errors.js';
import { isRecord, type ObjectRef, type Typed } from '../../core/manifest.js';
import { MANAGER, type ComponentName, type Phase } from '../../core/markers.js';
import type { NamespacedName, ResolvedSettings } from '../../core/settings.js';
import type { Cluster } from '../kube/cluster.js';
import { STATE_NAMESPACE } from './lock.js';
import { named } from '../kube/resources.js';
import type { FieldPath } from './fields/path.js';

export const INVENTORY_FORMAT_VERSION = 1;

const NAME = `${MANAGER}-inventory`;
const KEY = 'inventory.json';
const CONFIG_MAPS = `/api/v1/namespaces/${STATE_NAMESPACE}/configmaps`;

/** A field that we set on someone else's object. */
export interface LentField {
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
  readonly fields?: readonly LentField[];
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

export async function readInventory(cluster: Cluster): Promise<Inventory | undefined> {
  const configMap = await cluster.getRaw<Typed<'ConfigMap'>>(`${CONFIG_MAPS}/${NAME}`);
  return inventoryAmong(configMap ? [configMap] : []);
}

/** The inventory, given the ConfigMaps of its namespace. */
export function inventoryAmong(configMaps: readonly Typed<'ConfigMap'>[]): Inventory | undefined {
  const configMap = named(configMaps, NAME);
  return configMap && parseInventory(configMap.data?.[KEY] ?? '');
}

/** Replaces the inventory in one write. The caller holds the lock, so what is `known` to be stored spares a read. */
export async function updateInventory(
  cluster: Cluster,
  change: (current: Inventory | undefined) => Inventory,
  known?: { readonly stored: Inventory | undefined },
): Promise<Inventory> {
  const current = known ? known.stored : await readInventory(cluster);
  const next = change(current);
  const text = JSON.stringify(next);
  if (text === JSON.stringify(current)) return next;
  const configMap = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: NAME }, data: { [KEY]: text } };
  const path = `${CONFIG_MAPS}${current ? `/${NAME}` : ''}?fieldManager=${MANAGER}`;
  await cluster.sendRaw(current ? 'replace' : 'create', path, configMap);
  return next;
}

export async function deleteInventory(cluster: Cluster): Promise<void> {
  await cluster.run(['delete', 'configmap', NAME, `--namespace=${STATE_NAMESPACE}`, '--ignore-not-found']);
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
    stored.objects.every(
      (entry) =>
        isRecord(entry) &&
        typeof entry.apiVersion === 'string' &&
        typeof entry.kind === 'string' &&
        isRecord(entry.metadata) &&
        typeof entry.metadata.name === 'string',
    )
  );
}
