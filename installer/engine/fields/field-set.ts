import { hasKey, type FieldPath, type ItemKey } from '../../../core/field-path.js';
import { isRecord } from '../../../core/manifest.js';

/** The `fieldsV1` of a managed-fields entry: `f:NAME` is a field, `k:{KEY}` an item of a list, `.` the node itself. */
export interface FieldSet {
  readonly [member: string]: FieldSet;
}

type Step = FieldPath[number];

export function stepOf(member: string): Step | undefined {
  if (member.startsWith('f:')) return member.slice(2);
  return member.startsWith('k:') ? (JSON.parse(member.slice(2)) as ItemKey) : undefined;
}

export function stepsOf(set: FieldSet): Step[] {
  return Object.keys(set)
    .map(stepOf)
    .filter((step) => step !== undefined);
}

export function memberFor(set: FieldSet, step: Step): string | undefined {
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

export function without(set: FieldSet, [first, ...rest]: FieldPath): FieldSet {
  const member = first === undefined ? undefined : memberFor(set, first);
  const { [member ?? '']: child, ...others } = set;
  if (member === undefined || !child) return set;
  const remaining = rest.length > 0 ? without(child, rest) : {};
  return Object.keys(remaining).length > 0 ? { ...others, [member]: remaining } : others;
}
