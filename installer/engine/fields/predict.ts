import { isEmpty, keyOfItem, valueAt, type FieldPath, type ItemKey } from '../../../core/field-path.js';
import { isRecord, type Manifest } from '../../../core/manifest.js';
import { parseQuantity } from '../../../core/quantity.js';
import { isSame, keepsOrder, keyNamesOf } from './compare.js';
import { childOf, type FieldSet } from './field-set.js';
import { fieldsOf, type Owner } from './owners.js';

interface Sets {
  /** The fields that go unless they are applied again. */
  readonly dropped?: FieldSet;
  /** The fields of the managers who are not applying. */
  readonly others?: FieldSet;
  readonly own?: FieldSet;
  readonly isApplied?: boolean;
}

interface PredictOptions {
  /** Default: all that the applier holds. */
  readonly dropped?: FieldSet;
  /**
   * `desired` is what the applier sent last. A value that it still holds is then the server's form of what it sent:
   * whoever changes or removes a value takes it from its manager.
   */
  readonly isApplied?: boolean;
}

/**
 * The object as an apply would leave it, by its managed fields alone. It knows no default of the server's, so it may
 * see a change where there is none. Where it sees none, there is none.
 */
export function predictApply(
  live: Manifest,
  desired: Manifest,
  isApplier: (owner: Owner) => boolean,
  options: PredictOptions = {},
): Manifest {
  const own = fieldsOf(live, isApplier);
  const others = fieldsOf(live, (owner) => !isApplier(owner));
  // Labels and annotations are merged by key, also where nobody holds any.
  const metadata = { labels: {}, annotations: {}, ...live.metadata };
  return merge({ ...live, metadata }, desired, { own, others, dropped: own, ...options }, true) as Manifest;
}

function merge(live: unknown, desired: unknown, sets: Sets, isRoot = false): unknown {
  const { own, others, dropped, isApplied } = sets;
  if (live === desired) return live;
  const members = [own, others].flatMap((set) => Object.keys(set ?? {})).filter((member) => member !== '.');
  if (desired === undefined) {
    if (!dropped) return live;
    if (members.length === 0) return others ? live : undefined;
    if (!others) return undefined;
  }
  const into = (step: FieldPath[number]): unknown =>
    merge(valueAt(live, [step]), valueAt(desired, [step]), {
      own: childOf(own, step),
      others: childOf(others, step),
      dropped: childOf(dropped, step),
      isApplied,
    });

  const isMerged = isRoot || members.length > 0 || isEmpty(live) || (!own && !others);
  if (isRecord(live) && isRecord(desired ?? {}) && isMerged) {
    const entries = Object.keys({ ...live, ...(desired as object) }).map((key) => [key, into(key)]);
    // What does not change stays the same value, which spares a comparison its descent.
    if (entries.every(([key, value]) => value === live[key as string])) return live;
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  const items: unknown = desired ?? [];
  if (Array.isArray(live) && Array.isArray(items)) {
    const names = keyNamesOf(own) ?? keyNamesOf(others);
    if (names) return mergeItems(live, items, names, into);
    if (members.some((member) => member.startsWith('v:'))) return mergeValues(live, items, sets);
  }
  return isSame(live, desired) || (isApplied && own && holds(live, desired)) ? live : (desired ?? undefined);
}

function mergeItems(
  live: unknown[],
  desired: unknown[],
  names: readonly string[],
  into: (key: ItemKey) => unknown,
): unknown[] {
  const [old, wanted] = [live, desired].map((items) => items.map((item) => keyOfItem(item, names))) as [
    ItemKey[],
    ItemKey[],
  ];
  const lacking = (items: unknown[]) => (key: ItemKey) => valueAt(items, [key]) === undefined;
  const keys = keepsOrder(live, desired, old)
    ? [...old, ...wanted.filter(lacking(live))]
    : [...wanted, ...old.filter(lacking(desired))];
  const merged = keys.map(into);
  return merged.every((item, index) => item === live[index])
    ? live
    : merged.filter((item) => item !== undefined);
}

/** A list that is a set, such as finalizers. */
function mergeValues(live: unknown[], desired: unknown[], { dropped, others }: Sets): unknown[] {
  const isIn = (set: FieldSet | undefined, value: unknown): boolean =>
    `v:${JSON.stringify(value)}` in (set ?? {});
  const kept = live.filter(
    (value) => desired.includes(value) || !isIn(dropped, value) || isIn(others, value),
  );
  return [...new Set([...kept, ...desired])];
}

/** True unless `live` contradicts `desired`. The server adds defaults, drops zero values and respells quantities. */
function holds(live: unknown, desired: unknown): boolean {
  if (desired === null || desired === undefined || live === desired) return true;
  if (isRecord(desired))
    return Object.entries(desired).every(([key, value]) => holds(valueAt(live, [key]), value));
  if (Array.isArray(desired)) {
    const items: unknown[] = Array.isArray(live) ? live : [];
    return items.length === desired.length && desired.every((item, index) => holds(items[index], item));
  }
  if (live === undefined) return !desired;
  return typeof live === 'string' && parseQuantity(live) === parseQuantity(desired as string);
}
