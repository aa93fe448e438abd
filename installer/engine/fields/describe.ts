import { joined, mapTexts, partsOf } from '../../../core/disclosure/rule.js';
import { valueAt } from '../../../core/field-path.js';
import type { ObjectRef } from '../../../core/manifest.js';
import type { FieldChange } from './compare.js';

const MASK = '***';
const CHANGED = `${MASK} (changed)`;
const LONGEST = 100;

/** A change with only the values that are known to be harmless. Within a list or a map, a masked value that differs is marked. */
export function masked<Change extends FieldChange>(object: ObjectRef, change: Change): Change {
  const hide = (value: unknown, earlier?: unknown): unknown =>
    mapTexts(value, change.path, (text, path, steps) => {
      const old = steps.length > 0 ? valueAt(earlier, steps) : undefined;
      return joined(partsOf(object, path, text), old === undefined || old === text ? MASK : CHANGED);
    });
  return { ...change, before: hide(change.before), after: hide(change.after, change.before) };
}

/** A value on one short line. */
export function describeValue(value: unknown): string {
  const text = value === undefined ? 'nothing' : JSON.stringify(value);
  return text.length > LONGEST ? `${text.slice(0, LONGEST)}...` : text;
}
