import { isKind, isRecord, type Manifest } from '../../../core/manifest.js';
import { parseQuantity } from '../../../core/quantity.js';
import { keyNamesOf } from './compare.js';
import { childOf, stepsOf, type FieldSet } from './field-set.js';
import { fieldsOf, type Owner } from './owners.js';
import { hasKey, isEmpty, keyOfItem, valueAt, type FieldPath } from '../../../core/field-path.js';

interface Sets {
  /** The fields that go unless they are applied again. */
  readonly released?: FieldSet;
  /** The fields of the managers who are not applying. */
  readonly others?: FieldSet;
  readonly own?: FieldSet;
}

/**
 * The object as an apply would leave it, worked out without the API server. It cannot know the server's
 * defaults, so it may see a change where there is none.
 */
export function predictApply(
  live: Manifest,
  desired: Manifest,
  isApplier: (owner: Owner) => boolean,
  released?: FieldSet,
): Manifest {
  const own = fieldsOf(live, isApplier);
  const others = fieldsOf(live, (owner) => !isApplier(owner));
  return merge(live, asStored(desired), [], { own, others, released: released ?? own }) as Manifest;
}

function asStored(object: Manifest): Manifest {
  if (!isKind(object, 'Secret') || !object.stringData) return object;
  const { stringData, ...secret } = object;
  const encoded = Object.entries(stringData).map(([key, text]) => [
    key,
    Buffer.from(String(text)).toString('base64'),
  ]);
  return { ...secret, data: { ...object.data, ...(Object.fromEntries(encoded) as Record<string, string>) } };
}

function merge(live: unknown, desired: unknown, path: FieldPath, sets: Sets): unknown {
  const { own, others, released } = sets;
  if (live === desired && desired !== null) return live;
  const isSplit = [own, others].some((set) => stepsOf(set ?? {}).length > 0);
  if (desired === undefined || desired === null) {
    if (!released) return live;
    if (!others) return undefined;
    if (!isSplit) return live;
  }
  const into = (step: FieldPath[number]): unknown =>
    merge(valueAt(live, [step]), valueAt(desired, [step]), [...path, step], {
      own: childOf(own, step),
      others: childOf(others, step),
      released: childOf(released, step),
    });

  if (isRecord(live) && isRecord(desired ?? {}) && (isSplit || isEmpty(live) || (!own && !others))) {
    const entries = Object.keys({ ...live, ...(desired as object) }).map((key) => [key, into(key)]);
    // What does not change stays the same value, which spares a comparison its descent.
    if (entries.every(([key, value]) => value === live[key as string])) return live;
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  const names = keyNamesOf(own) ?? keyNamesOf(others);
  const items: unknown = desired ?? [];
  if (names && Array.isArray(live) && Array.isArray(items)) {
    const added = items.filter((item) => !live.some((old) => hasKey(old, keyOfItem(item, names))));
    const keys = [...(live as unknown[]), ...(added as unknown[])].map((item) => keyOfItem(item, names));
    const merged = keys.map(into);
    return merged.every((item, index) => item === live[index])
      ? live
      : merged.filter((item) => item !== undefined);
  }
  // What an atomic value holds beyond ours are defaults, unless someone else has written it since.
  const isRewritten = typeof live === 'object' && others && !own;
  return !isRewritten && covers(live, desired, path) ? live : desired;
}

const QUANTITY_PARENTS = new Set<unknown>(['resources', 'hard', 'limits']);

/** True when `live` is `desired` as the API server stores it. */
function covers(live: unknown, desired: unknown, path: FieldPath): boolean {
  if (desired === null || desired === undefined || live === desired) return true;
  if (isRecord(desired)) {
    return Object.entries(desired).every(([key, value]) =>
      covers(valueAt(live, [key]), value, [...path, key]),
    );
  }
  if (Array.isArray(desired)) {
    const items: unknown[] = Array.isArray(live) ? live : [];
    return (
      items.length === desired.length && desired.every((item, index) => covers(items[index], item, path))
    );
  }
  // Built-in kinds do not store most zero values. An empty text in a map of texts is stored.
  if (live === undefined)
    return !desired && !['data', 'labels', 'annotations'].includes(path.at(-2) as string);
  const isQuantity = path.some((step) => QUANTITY_PARENTS.has(step));
  return isQuantity && parseQuantity(live as string) === parseQuantity(desired as string);
}
