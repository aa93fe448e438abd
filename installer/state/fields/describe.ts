import type { ObjectRef } from '../../../core/manifest.js';
import type { FieldChange } from './compare.js';

const MASK = '***';
const LONGEST = 100;

/** A change with a Secret's data hidden. */
export function masked<Change extends FieldChange>({ kind }: ObjectRef, change: Change): Change {
  const [field] = change.path;
  if (kind !== 'Secret' || (field !== 'data' && field !== 'stringData')) return change;
  const hide = (value: unknown): string | undefined => (value === undefined ? undefined : MASK);
  return { ...change, before: hide(change.before), after: hide(change.after) };
}

/** A value on one short line. */
export function describeValue(value: unknown): string {
  const text = value === undefined ? 'nothing' : JSON.stringify(value);
  return text.length > LONGEST ? `${text.slice(0, LONGEST)}...` : text;
}
