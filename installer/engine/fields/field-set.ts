import { formatFieldPath, hasKey, valueAt, type FieldPath, type ItemKey } from '../../../core/field-path.js';
import { isRecord } from '../../../core/manifest.js';

/** The `fieldsV1` of a managed-fields entry: `f:NAME` is a field, `k:{KEY}` an item of a list, `.` the node itself. */
export interface FieldSet {
  readonly [member: string]: FieldSet;
}

type Step = FieldPath[number];

function stepOf(member: string): Step | undefined {
  if (member.startsWith('f:')) return member.slice(2);
  return member.startsWith('k:') ? (JSON.parse(member.slice(2)) as ItemKey) : undefined;
}

export function stepsOf(set: FieldSet): Step[] {
  return Object.keys(set)
    .map(stepOf)
    .filter((step) => step !== undefined);
}

function memberFor(set: FieldSet, step: Step): string | undefined {
  if (typeof step === 'string') return `f:${step}`;
  return Object.keys(set).find((member) => {
    const key = stepOf(member);
    return isRecord(key) && hasKey(step, key);
  });
}

export function childOf(set: FieldSet | undefined, step: Step): FieldSet | undefined {
  return set?.[memberFor(set, step) ?? ''];
}

export function union(sets: readonly FieldSet[]): FieldSet {
  if (sets.length <= 1) return sets[0] ?? {};
  const members = new Set(sets.flatMap((set) => Object.keys(set)));
  const childrenAt = (member: string): FieldSet[] => sets.flatMap((set) => set[member] ?? []);
  return Object.fromEntries([...members].map((member) => [member, union(childrenAt(member))]));
}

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

export function without(set: FieldSet, [first, ...rest]: FieldPath): FieldSet {
  const member = first === undefined ? undefined : memberFor(set, first);
  const { [member ?? '']: child, ...others } = set;
  if (member === undefined || !child) return set;
  const remaining = rest.length > 0 ? without(child, rest) : {};
  return Object.keys(remaining).length > 0 ? { ...others, [member]: remaining } : others;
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
