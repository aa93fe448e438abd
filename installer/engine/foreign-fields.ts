import { formatFieldPath, valueAt, type FieldPath } from '../../core/field-path.js';
import { isKind, isRecord, keyOf, nameOf, type Manifest } from '../../core/manifest.js';
import { isShared, MANAGER } from '../../core/markers.js';
import { conflictsIn } from './diff.js';
import { isSame, type FieldChange } from './fields/compare.js';
import { isUs, ownersOf } from './fields/owners.js';
import type { ForeignField, InventoryEntry } from './inventory.js';
import { entryOf, isOurs } from './ownership.js';
import type { ForeignChange, Found, Rules } from './types.js';

/** True for an object that is not ours as a whole: a user's, or a namespace that was there before us. */
export function isForeignObject(object: Manifest, { live, entries }: Found, owner?: string): boolean {
  const found = live.get(keyOf(object));
  return (
    isShared(object) ||
    (isKind(object, 'Namespace') && found !== undefined && !isOurs(found, entries.get(keyOf(object)), owner))
  );
}

/** Our fields on each object. A missing one is created. */
export function planForeignObjects(
  objects: readonly Manifest[],
  { live, entries }: Found,
  rules: Rules,
): ForeignChange[] {
  return objects.map((object) => {
    const found = live.get(keyOf(object));
    if (!found)
      return { ...planForeignFields(object, undefined), action: 'create', fields: [], patch: undefined };
    const isAdopted = rules.ownsPresentValues?.(object);
    return planForeignFields(object, found, entries.get(keyOf(object))?.fields, isAdopted);
  });
}

/**
 * Sets the fields of `desired` on someone else's object, and takes back the recorded ones that it no longer has.
 * With `forgetsPrevious` the values that are there count as ours, so that taking them back removes them.
 */
function planForeignFields(
  desired: Manifest,
  live: Manifest | undefined,
  recorded: readonly ForeignField[] = [],
  forgetsPrevious = false,
): ForeignChange {
  const wanted = leavesOf(desired).map(({ path, value }): ForeignField => {
    const known = recorded.find((field) => isSame(field.path, path));
    const isMarker = path.some((step) => typeof step === 'string' && step.startsWith(`${MANAGER}/`));
    const current = forgetsPrevious || isMarker ? undefined : valueAt(live, path);
    return { path, value, previous: known ? known.previous : current };
  });
  const isWanted = ({ path }: ForeignField): boolean => wanted.some((field) => isSame(field.path, path));
  const setting = wanted
    .map(({ path, value }) => ({ path, before: valueAt(live, path), after: value }))
    .filter(({ before, after }) => !isSame(before, after));
  const changedSince = setting.filter(({ path, before }) =>
    recorded.some(
      (field) => isSame(field.path, path) && field.value !== undefined && !isSame(field.value, before),
    ),
  );
  const unrecorded = wanted.filter(({ path }) => !recorded.some((field) => isSame(field.path, path)));
  const dropped = recorded.filter((field) => !isWanted(field));
  const entry = entryOf(desired);
  return {
    ...changeOf(desired, [...setting, ...(live ? restorations(dropped, live) : [])]),
    conflicts: live ? conflictsIn(live, changedSince, (owner) => !isUs(owner)) : [],
    entry: { ...entry, fields: wanted },
    pendingEntry: {
      ...entry,
      fields: [...recorded, ...unrecorded.map(({ path, previous }) => ({ path, previous }))],
    },
    rejection: live && missingItem(setting, live),
  };
}

/** Takes back every field that the entry records. */
export function planRestore(entry: InventoryEntry, live: Manifest): ForeignChange {
  const change = changeOf(live, restorations(entry.fields ?? [], live));
  return { ...change, conflicts: [], pendingEntry: entry, reason: 'our fields are taken back' };
}

function changeOf(
  object: Manifest,
  fields: FieldChange[],
): Pick<ForeignChange, 'object' | 'action' | 'fields' | 'patch'> {
  if (fields.length === 0) return { object, action: 'none', fields };
  const patch = fields.reduce<unknown>((sum, { path, after }) => withValue(sum, path, after ?? null), {});
  return { object, action: 'update', fields, patch: patch as object };
}

/** A field that someone else has changed since is theirs again, and stays as it is. */
function restorations(fields: readonly ForeignField[], live: Manifest): FieldChange[] {
  return fields
    .filter(({ path, value }) => isSame(valueAt(live, path), value) || ownersOf(live, path).some(isUs))
    .map(({ path, previous }) => ({ path, before: valueAt(live, path), after: previous }))
    .filter(({ before, after }) => before !== undefined && !isSame(before, after));
}

function missingItem(changes: readonly FieldChange[], live: Manifest): string | undefined {
  const item = changes
    .map(({ path }) => path.slice(0, path.findIndex(isRecord) + 1))
    .find((path) => valueAt(live, path) === undefined);
  return item && `${nameOf(live)} has no ${formatFieldPath(item)}`;
}

function leavesOf({ apiVersion, kind, metadata, ...body }: Manifest): ForeignField[] {
  const { labels, annotations } = metadata;
  return leaves({ metadata: { labels, annotations }, ...body }, []);
}

function leaves(value: unknown, path: FieldPath): ForeignField[] {
  if (value === undefined || value === null) return [];
  if (isRecord(value)) return Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...path, key]));
  // A patch merges a Service's ports by number, and replaces any other list.
  if (path.at(-1) === 'ports' && Array.isArray(value) && value.every(isRecord)) {
    return value.flatMap(({ port, protocol, ...rest }) => leaves(rest, [...path, { port }]));
  }
  return [{ path, value }];
}

function withValue(root: unknown, [step, ...rest]: FieldPath, value: unknown): unknown {
  if (step === undefined) return value;
  const inner = valueAt(root, [step]);
  if (typeof step === 'string') return { ...(root as object), [step]: withValue(inner, rest, value) };
  const others = ((root ?? []) as unknown[]).filter((item) => item !== inner);
  return [...others, withValue(inner ?? step, rest, value)];
}
