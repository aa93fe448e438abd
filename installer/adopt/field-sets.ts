import { formatFieldPath, valueAt, type FieldPath } from '../../core/field-path.js';
import { childOf, memberFor, stepOf, stepsOf, type FieldSet } from '../engine/fields/field-set.js';

/** The part of the set at and below `path`. */
export function only(set: FieldSet, [first, ...rest]: FieldPath): FieldSet {
  if (first === undefined) return set;
  const member = memberFor(set, first) ?? '';
  return set[member] ? { [member]: only(set[member], rest) } : {};
}

/** The part of the set that `value` does not have. */
export function beyond(set: FieldSet, value: unknown): FieldSet {
  const members = Object.entries(set).flatMap(([member, child]): [string, FieldSet][] => {
    const step = stepOf(member);
    if (step === undefined) return [];
    const inner = valueAt(value, [step]);
    if (inner === undefined) return [[member, child]];
    const rest = beyond(child, inner);
    return stepsOf(rest).length > 0 ? [[member, rest]] : [];
  });
  return Object.fromEntries(members);
}

/** Maps that are judged key by key, even where the configuration has none of their keys. */
const SECTIONS = ['metadata', 'metadata.labels', 'metadata.annotations', 'data'];

/** The outermost fields of `set` that `live` has and `desired` lacks. */
export function unnamedFields(
  set: FieldSet,
  live: object,
  desired: object,
  parent: FieldPath = [],
): FieldPath[] {
  return stepsOf(set).flatMap((step) => {
    const path = [...parent, step];
    if (valueAt(live, path) === undefined) return [];
    const isNamed =
      (valueAt(desired, path) ?? undefined) !== undefined || SECTIONS.includes(formatFieldPath(path));
    return isNamed ? unnamedFields(childOf(set, step) ?? {}, live, desired, path) : [path];
  });
}
