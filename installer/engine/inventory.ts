import { gunzipSync, gzipSync } from 'node:zlib';
import { CannotRun, Refused } from '../../core/errors.js';
import { valueAt, type FieldPath } from '../../core/field-path.js';
import {
  isManifest,
  isRecord,
  keyOf,
  nameOf,
  type Manifest,
  type ObjectRef,
  type Typed,
} from '../../core/manifest.js';
import type { ComponentName, Phase } from '../../core/markers.js';
import { parseJson } from '../../core/text.js';
import { Cluster } from '../kube/cluster.js';
import { createObject, replaceObject } from '../kube/write.js';
import { isSame } from './fields/compare.js';
import { isUs, ownersOf } from './fields/owners.js';
import type { Changes, Removal } from './types.js';

export const INVENTORY_FORMAT_VERSION = 1;
/** A format 1 inventory, compressed because a ConfigMap would not hold it. */
const COMPRESSED_FORMAT_VERSION = 2;

const MOST_OBJECTS = 10_000;
/** A ConfigMap holds 1 MiB. */
const MOST_BYTES = 1_000_000;
const KEY = 'inventory.json';
const COMPRESSED_KEY = `${KEY}.gz`;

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
  /** Only of a Secret: whether it was there before us. Absent where that is not known. */
  readonly adopted?: boolean;
  /** Present when the object is someone else's: only these fields are ours, and the object is never deleted. */
  readonly fields?: readonly ForeignField[];
}

/** What an owner has put in a cluster, or was about to. This is a stored format: add, never change. */
export interface OwnerRecord {
  readonly formatVersion: typeof INVENTORY_FORMAT_VERSION;
  readonly objects: readonly InventoryEntry[];
}

/** The record in a ConfigMap. `isWhole` judges the fields that only its owner knows. */
export function recordIn<Stored extends OwnerRecord>(
  configMap: Typed<'ConfigMap'>,
  isWhole: (stored: Record<string, unknown>) => boolean,
): Stored {
  const where = `the inventory (${nameOf(configMap)})`;
  const head = parseJson(configMap.data?.[KEY] ?? '');
  const version = valueAt(head, ['formatVersion']);
  if (Number(version) > COMPRESSED_FORMAT_VERSION) {
    throw new CannotRun(
      `${where} has format ${String(version)}, and this cdk8s-knative reads up to format ${COMPRESSED_FORMAT_VERSION}`,
      'A newer cdk8s-knative wrote it. Use that version, or a later one.',
    );
  }
  const stored =
    version === COMPRESSED_FORMAT_VERSION ? inflated(configMap.binaryData?.[COMPRESSED_KEY]) : head;
  const isValid =
    isRecord(stored) &&
    stored.formatVersion === INVENTORY_FORMAT_VERSION &&
    Array.isArray(stored.objects) &&
    stored.objects.every((entry) => isManifest(entry) && typeof entry.metadata.name === 'string') &&
    isWhole(stored);
  if (isValid) return stored as Stored;
  throw new CannotRun(
    `${where} is damaged`,
    'Restore it from a backup. Or delete it and run `cdk8s-knative apply`, which writes a new one.',
  );
}

export function deflated(value: object): string {
  return gzipSync(JSON.stringify(value)).toString('base64');
}

/** Undefined when it is damaged. */
export function inflated(base64 = ''): unknown {
  try {
    return parseJson(gunzipSync(Buffer.from(base64, 'base64')).toString());
  } catch {
    return undefined;
  }
}

/** True when someone else wrote it last, as a restore from a backup does. */
export function isRestored(configMap: Manifest): boolean {
  return !ownersOf(configMap, ['data', KEY]).some(isUs);
}

/** The fields of a ConfigMap that holds the record. */
export function contentOf(record: object): Pick<Typed<'ConfigMap'>, 'data' | 'binaryData'> {
  const text = JSON.stringify(record);
  if (Buffer.byteLength(text) <= MOST_BYTES) return { data: { [KEY]: text } };
  return {
    data: { [KEY]: JSON.stringify({ formatVersion: COMPRESSED_FORMAT_VERSION }) },
    binaryData: { [COMPRESSED_KEY]: deflated(record) },
  };
}

/** Writes a record over `current`, and fails if that has changed meanwhile. */
export async function writeRecord(
  cluster: Cluster,
  place: Manifest,
  record: OwnerRecord,
  current: Manifest | undefined,
): Promise<void> {
  const content = contentOf(record);
  if (
    current &&
    isSame(content, { data: current.data, binaryData: current.binaryData }) &&
    !isRestored(current)
  )
    return;
  const metadata = { ...place.metadata, resourceVersion: current?.metadata.resourceVersion };
  await (current ? replaceObject : createObject)(cluster, { ...place, metadata, ...content });
}

export function tooManyObjects(count: number): Refused | undefined {
  if (count <= MOST_OBJECTS) return undefined;
  return tooLarge(`there are ${count} objects, and one inventory holds at most ${MOST_OBJECTS}`);
}

/** Refuses a record that could not be written. The owner's own fields get a tenth of the room. */
export function recordTooLarge(entries: readonly InventoryEntry[]): Refused | undefined {
  const bytes = Buffer.from(contentOf(entries).binaryData?.[COMPRESSED_KEY] ?? '', 'base64').length;
  if (bytes <= MOST_BYTES * 0.9) return undefined;
  return tooLarge(
    `the names of ${entries.length} objects take ${bytes} bytes, which is more than an inventory holds`,
  );
}

function tooLarge(message: string): Refused {
  return new Refused(
    message,
    'Split them over several folders of apps, each of which has an inventory of its own.',
  );
}

/** Before the first write: everything that was the owner's, and everything that may become so. */
export function entriesBefore({ objects, foreignFields, scope }: Changes): InventoryEntry[] {
  // An object that is disowned and given foreign fields at once is recorded as foreign, which is never deleted.
  return distinct([
    ...scope.entries.values(),
    ...objects.map(({ entry, needsWrite }) => (needsWrite ? { ...entry, digest: undefined } : entry)),
    ...foreignFields.map(({ pendingEntry }) => pendingEntry),
  ]);
}

/** After the writes. `pending` are removals that have yet to be carried out. */
export function entriesAfter(changes: Changes, pending: readonly Removal[] = []): InventoryEntry[] {
  const { objects, foreignFields, kept, left, retained, scope } = changes;
  const staying = [...kept.flatMap((each) => each.objects), ...left, ...pending.map(({ object }) => object)];
  const keys = new Set(staying.map(keyOf));
  return distinct([
    ...retained,
    ...[...scope.entries].flatMap(([key, entry]) => (keys.has(key) ? [entry] : [])),
    ...[...objects, ...foreignFields].flatMap(({ entry }) => entry ?? []),
  ]);
}

/** Sorted, and of two entries for one object the later. */
export function distinct(entries: readonly InventoryEntry[]): InventoryEntry[] {
  const byKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
}
