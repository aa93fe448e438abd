import type { ManagedFieldsEntry } from 'kubernetes-types/meta/v1.js';
import type { Manifest } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { childOf, stepsOf, union, type FieldSet } from './field-set.js';
import { isEmpty, valueAt, type FieldPath } from '../../../core/field-path.js';

export type Owner = ManagedFieldsEntry;

export function managersOf(live: Manifest): Owner[] {
  return (live.metadata.managedFields ?? []).filter(({ subresource }) => subresource !== 'status');
}

export function setOf({ fieldsV1 }: Owner): FieldSet {
  return (fieldsV1 ?? {}) as FieldSet;
}

export function fieldsOf(live: Manifest, isWanted: (owner: Owner) => boolean): FieldSet {
  return union(managersOf(live).filter(isWanted).map(setOf));
}

export function isUs({ manager }: Owner): boolean {
  return manager === MANAGER;
}

export function isOurApply(owner: Owner): boolean {
  return isUs(owner) && owner.operation === 'Apply';
}

/** Who holds the field, a part of it, or the atomic value that it lies in. */
export function ownersOf(live: Manifest, path: FieldPath): Owner[] {
  let holders = managersOf(live).map((owner) => ({ owner, set: setOf(owner) }));
  for (const [depth, step] of path.entries()) {
    const isAtomic = holders.every(({ set }) => stepsOf(set).length === 0);
    if (isAtomic && depth > 0 && !isEmpty(valueAt(live, path.slice(0, depth)))) break;
    holders = holders.flatMap(({ owner, set }) => {
      const child = childOf(set, step);
      return child ? [{ owner, set: child }] : [];
    });
  }
  return holders.map(({ owner }) => owner);
}

export function isWrittenOnlyBy(object: Manifest, isWriter: (manager: string) => boolean): boolean {
  const owners = managersOf(object);
  return owners.length > 0 && owners.every(({ manager = '' }) => isWriter(manager));
}
