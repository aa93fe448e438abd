import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { keyOfItem, valueAt, type FieldPath, type ItemKey } from '../../../core/field-path.js';
import { isRecord, type Manifest } from '../../../core/manifest.js';
import { childOf, stepsOf, type FieldSet } from './field-set.js';
import { fieldsOf } from './owners.js';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export interface FieldChange {
  readonly path: FieldPath;
  /** Absent when the field is added. */
  readonly before?: unknown;
  /** Absent when the field is removed. */
  readonly after?: unknown;
  /** The items of a list come in another order, which no manager owns. */
  readonly isOrder?: boolean;
}

/** The fields in which two states of an object differ, the API server's bookkeeping aside. */
export function changedFields(before: Manifest, after: Manifest): FieldChange[] {
  if (before === after) return [];
  return compare(
    content(before),
    content(after),
    [],
    fieldsOf(before, () => true),
  );
}

/** By value alone: `isDeepStrictEqual` also compares prototypes, which differ between realms. */
export function isSame(left: unknown, right: unknown): boolean {
  if (typeof left !== 'object' || typeof right !== 'object') return left === right;
  return isDeepStrictEqual(JSON.parse(JSON.stringify(left)), JSON.parse(JSON.stringify(right)));
}

function content(object: Manifest): object {
  const { apiVersion, kind, status, metadata, ...body } = object;
  const { [LAST_APPLIED]: lastApplied, ...annotations } = metadata.annotations ?? {};
  const { labels = {}, finalizers = [], ownerReferences = [] } = metadata;
  return { metadata: { labels, annotations, finalizers, ownerReferences }, ...body };
}

function compare(before: unknown, after: unknown, path: FieldPath, set: FieldSet | undefined): FieldChange[] {
  if ((before ?? null) === (after ?? null)) return [];
  const steps = stepsInto(before, after, path, set);
  // An empty selector selects everything, and an absent one nothing.
  if (!steps?.length) return isSame(before, after) ? [] : [{ path, before, after }];
  const changes = steps.flatMap((step) =>
    compare(valueAt(before, [step]), valueAt(after, [step]), [...path, step], childOf(set, step)),
  );
  const isReordered = Array.isArray(before) && Array.isArray(after) && !keepsOrder(before, after, steps);
  return isReordered ? [...changes, { path, before, after, isOrder: true }] : changes;
}

/** Whether the items that both lists have come in the same order. `keys` are in the order of the first. */
export function keepsOrder(before: unknown[], after: unknown[], keys: FieldPath): boolean {
  const places = keys
    .filter((key) => valueAt(before, [key]) !== undefined)
    .map((key) => after.indexOf(valueAt(after, [key])))
    .filter((place) => place >= 0);
  return places.every((place, index) => place >= (places[index - 1] ?? 0));
}

/** The parts to compare one by one; undefined for a value that is shown whole. */
function stepsInto(before: unknown, after: unknown, path: FieldPath, set?: FieldSet): FieldPath | undefined {
  const sides = [before, after].filter((side) => side !== undefined && side !== null);
  const isWholeItem = sides.length === 1 && typeof path.at(-1) === 'object';
  if (isWholeItem) return undefined;
  if (sides.every(isRecord)) return [...new Set(sides.flatMap((side) => Object.keys(side)))];
  if (!sides.every((side) => Array.isArray(side))) return undefined;
  const names = keyNamesOf(set) ?? ['name'];
  const keys = sides.map((items: unknown[]) => items.map((item) => JSON.stringify(keyOfItem(item, names))));
  const areDistinct = keys.every((list) => !list.includes('{}') && new Set(list).size === list.length);
  return areDistinct ? [...new Set(keys.flat())].map((key) => JSON.parse(key) as ItemKey) : undefined;
}

/** The fields that identify the items of a list which the API server merges. */
export function keyNamesOf(set: FieldSet | undefined): string[] | undefined {
  const key = stepsOf(set ?? {}).find(isRecord);
  return key && Object.keys(key);
}

/** A short hash of plain data, whatever the order of its keys. */
export function digestOf(value: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify(sorted(value)))
    .digest('hex')
    .slice(0, 20);
}

function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isRecord(value)) return value;
  const copy = Object.create(null) as Record<string, unknown>;
  for (const key of Object.keys(value).sort()) copy[key] = sorted(value[key]);
  return copy;
}
