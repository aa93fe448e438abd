import type { ManagedFieldsEntry } from 'kubernetes-types/meta/v1.js';
import type { Manifest } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { childOf, stepsOf, union, type FieldSet } from './field-set.js';
import { isEmpty, valueAt, type FieldPath } from '../../../core/field-path.js';

export type Owner = ManagedFieldsEntry;

export const OPERATOR_MANAGER = /^manifestival$/;
/** Helm writes under the name of its executable. */
export const HELM_MANAGER = /^(helm\d?(\.exe)?|terraform-provider-helm.*)$/;
/** Holds the fields that an adopted object came with, and that the configuration did not name. */
export const BEFORE_ADOPTION = 'before-adoption';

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

export function isKubectl({ manager = '' }: Owner): boolean {
  return /^kubectl($|-)/.test(manager);
}

/** What writes whole objects from files: `kubectl apply` or `create`, Helm or the Knative Operator. */
export function isInstaller(owner: Owner): boolean {
  const { manager = '', operation } = owner;
  return (
    ['kubectl-client-side-apply', 'kubectl-create', BEFORE_ADOPTION].includes(manager) ||
    (isKubectl(owner) && operation === 'Apply') ||
    OPERATOR_MANAGER.test(manager) ||
    HELM_MANAGER.test(manager)
  );
}

/** A person's change of single fields, as opposed to the apply of a whole file. */
export function isHandEdit(owner: Owner): boolean {
  return (
    /^kubectl-(edit|patch|set|label|annotate|replace)$/.test(owner.manager ?? '') ||
    (isKubectl(owner) && owner.subresource === 'scale')
  );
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
