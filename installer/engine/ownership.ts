import { Refused } from '../../core/errors.js';
import { nameOf, type Manifest } from '../../core/manifest.js';
import {
  componentOf,
  INSTALL_OWNER,
  MANAGED_BY_LABEL,
  MANAGER,
  OWNER_ANNOTATION,
  phaseOf,
} from '../../core/markers.js';
import { counted, printable } from '../../core/text.js';
import { refOf } from '../kube/resources.js';
import { isOurApply, managersOf } from './fields/owners.js';
import type { InventoryEntry } from './inventory.js';
import type { ObjectChange } from './types.js';

export function entryOf(object: Manifest): InventoryEntry {
  return { ...refOf(object), component: componentOf(object), phase: phaseOf(object) };
}

export function wasAppliedByUs(live: Manifest): boolean {
  return managersOf(live).some(isOurApply);
}

/** The owner that has put its name on the object. */
export function ownerOf({ metadata }: Manifest): string | undefined {
  return metadata.annotations?.[OWNER_ANNOTATION];
}

/** The name also gives managed fields to an object that would have none. */
export function withOwner(object: Manifest, owner: string): Manifest {
  if (componentOf(object)) return object;
  const annotations = { ...object.metadata.annotations, [OWNER_ANNOTATION]: owner };
  return { ...object, metadata: { ...object.metadata, annotations } };
}

/**
 * True for an object that this owner installed. Without a name on it, any one of the three signs can mislead: someone
 * else may have made an object of a recorded name, applied our files by hand, or been handed one that we once applied.
 */
export function isOurs(live: Manifest, entry: InventoryEntry | undefined, owner = INSTALL_OWNER): boolean {
  if (ownerOf(live)) return ownerOf(live) === owner;
  const signs = [
    wasAppliedByUs(live),
    entry !== undefined && !entry.fields,
    owner === INSTALL_OWNER && live.metadata.labels?.[MANAGED_BY_LABEL] === MANAGER,
  ];
  return signs.filter(Boolean).length >= 2;
}

/** Refuses objects that another owner has applied. A Namespace is shared. */
export function ownedElsewhere(changes: readonly ObjectChange[], owner: string): Refused | undefined {
  const lines = changes.flatMap(({ object, live }) => {
    const other = live && ownerOf(live);
    if (!other || other === owner) return [];
    return `  ${nameOf(object)} belongs to ${other === INSTALL_OWNER ? other : `the folder ${printable(other)}`}`;
  });
  if (lines.length === 0) return undefined;
  const rename = ` If that is this folder, which now goes by ${owner}, give its earlier name with --owner.`;
  return new Refused(
    `another owner has applied ${counted(lines.length, 'object')} of the same name, which is a conflict:\n${lines.join('\n')}`,
    `Give yours another name or namespace, or add --force-conflicts to take it from them.${owner === INSTALL_OWNER ? '' : rename}`,
  );
}
