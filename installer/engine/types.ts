import { Refused } from '../../core/errors.js';
import type { FieldPath } from '../../core/field-path.js';
import type { Crd, Manifest, ObjectRef } from '../../core/manifest.js';
import { Cluster, type LiveObjects } from '../kube/cluster.js';
import type { DryRun } from './dry-run.js';
import type { FieldChange } from './fields/compare.js';
import type { Owner } from './fields/owners.js';
import type { InventoryEntry } from './inventory.js';
import type { Session } from './session.js';

/** What one owner wants a cluster to have. */
export interface ObjectSet {
  /** It goes on each object that has no component label. */
  readonly owner: string;
  readonly objects: readonly Manifest[];
  /** Only the fields to set on objects that someone else has made. */
  readonly foreignFields?: readonly Manifest[];
  /** Wanted objects that a gate writes, if any does, such as the Jobs that end an upgrade. */
  readonly occasional?: readonly Manifest[];
  /** Objects of the owner's that are on no record, and are to go. */
  readonly leftovers?: readonly Manifest[];
  /** The objects, by `keyOf`, that may hold fields which nothing has checked. Default: all. */
  readonly edited?: readonly string[];
  readonly rules: Rules;
}

/** What the cluster has of a set, and the owner's record. */
export interface Found {
  readonly live: LiveObjects;
  readonly entries: ReadonlyMap<string, InventoryEntry>;
  /** Someone else wrote the record last, so its digests prove nothing. */
  readonly isRestored?: boolean;
  /** Objects that the user may not read, by `keyOf`. They are taken to be as the record has them. */
  readonly unread?: ReadonlyMap<string, ObjectRef>;
}

/** What only the owner knows of its objects. */
export interface Rules extends RemovalRules {
  /** What is sent to an object that exists: without a claim on the values that are a controller's, for one. */
  prepare?(desired: Manifest, live: Manifest): Manifest;
  /** How an object becomes ours that is not yet. */
  adoptionOf?(live: Manifest, desired: Manifest): Promise<Adoption> | undefined;
  reasonToReplace?(desired: Manifest, live: Manifest): string | undefined;
  /** Fields that others have added, and that may not stay. */
  addedFields?(desired: Manifest, live: Manifest): FieldPath[];
  /** Whether this manager's value may be overwritten with no conflict. */
  mayOverwrite?(live: Manifest, path: FieldPath, manager: Owner): boolean;
  /** Whether a Job that is absent has run and vanished. Default: if it is on record as it is now. */
  hasRun?(job: Manifest, isRecorded: boolean): boolean;
  /** Whether the values that someone else's object has already count as ours, so that taking them back removes them. */
  ownsPresentValues?(object: Manifest): boolean;
  /** Why an object that has left the set is not deleted. `stays` keeps it on record, and says nothing. */
  whenDropped?(entry: InventoryEntry, live: Manifest): { readonly disowned: string } | 'stays' | undefined;
}

export interface RemovalRules {
  /** Of the objects that would go, those that others need. */
  findInUse?(going: readonly Manifest[]): Promise<readonly Kept[]>;
  /** True for what some software makes by itself, and so keeps no namespace in place. */
  isGenerated?(object: Manifest): boolean;
  /** True for an object that goes whatever it holds, and however it is marked. */
  isPurged?(object: Manifest): boolean;
}

export interface ChangeFlags {
  /** Overwrites fields that someone else has changed, and takes objects that another folder applied. */
  readonly forceConflicts?: boolean;
  /** Deletes the claims, volumes and Secrets that would be disowned. */
  readonly deleteData?: boolean;
  /** Deletes what has left a folder of apps, or your own charts. */
  readonly prune?: boolean;
}

/** What a plan asks the cluster only about the objects that it turns out to concern. */
export interface Lookups extends Pick<Cluster, 'get' | 'list'> {
  dryRun(object: Manifest): Promise<DryRun>;
  /** `desired` with the API server's defaults, if a dry run gives them. */
  withDefaults(desired: Manifest, live: Manifest): Promise<Manifest | undefined>;
  namespaceContents(namespace: string): Promise<readonly Manifest[]>;
  customObjects(crd: Crd): Promise<readonly Manifest[]>;
  /** The CRDs that call a conversion webhook, and the APIServices that call a Service. */
  servedThroughServices(): Promise<readonly Manifest[]>;
}

export interface Adoption {
  /** The fields that came with the object, and stay although the set does not name them. */
  readonly leftAlone: readonly FieldPath[];
  /** The object once it is ours and applied, given the dry run of the apply alone. */
  outcome(dryRun: Manifest | undefined): Manifest;
  /** The object as it is written back before the apply, with its fields moved to us. */
  claim(live: Manifest): Manifest;
  isOpposed(manager: Owner): boolean;
}

/** A field that we would change, and that someone else set. */
export interface Conflict extends FieldChange {
  readonly managers: readonly string[];
}

/** How one object differs from what is wanted. */
export interface Difference {
  readonly object: ObjectRef;
  /** `replace` deletes and creates; `release` leaves an object in the cluster, no longer ours. */
  readonly action: 'create' | 'update' | 'replace' | 'prune' | 'release' | 'none';
  readonly fields: readonly FieldChange[];
  readonly conflicts: readonly Conflict[];
  readonly reason?: string;
  /** In an adoption, the fields that came with the object and that the configuration does not name. */
  readonly leftAlone?: readonly FieldPath[];
  /** Why the API server has not judged it. */
  readonly unverified?: string;
}

/** A change of an object as a whole, with no fields to show. */
export function wholeChange<Item extends ObjectRef, Action extends Difference['action']>(
  object: Item,
  action: Action,
  reason?: string,
): Difference & { object: Item; action: Action } {
  return { object, action, reason, fields: [], conflicts: [] };
}

/** An object that is ours as a whole. */
export interface ObjectChange extends Difference {
  /** What is sent. */
  readonly object: Manifest;
  readonly live?: Manifest;
  readonly entry: InventoryEntry;
  /** Also true where only the ownership of fields changes. */
  readonly needsWrite: boolean;
  /** The object exists, and is not ours yet. */
  readonly adoption?: Adoption;
  /** Others' fields, which are removed first. */
  readonly added?: readonly FieldPath[];
  /** Takes the object through other states first. It may be run again. */
  readonly before?: (session: Session) => Promise<void>;
  /** Why the API server would not take the change. */
  readonly rejection?: string;
}

export interface Patch extends Difference {
  readonly patch?: object;
}

/** The fields that we set on someone else's object, or take back from it. */
export interface ForeignChange extends Patch {
  /** The record while the write may be under way. */
  readonly pendingEntry: InventoryEntry;
  /** The record afterwards; none when everything has been taken back. */
  readonly entry?: InventoryEntry;
  readonly rejection?: string;
}

/** An object of ours that is no longer wanted. */
export interface Removal extends Difference {
  readonly object: Manifest;
  readonly action: 'prune' | 'release';
}

/** The objects that these removals delete. */
export function prunedBy(removals: readonly Removal[]): Manifest[] {
  return removals.filter(({ action }) => action === 'prune').map(({ object }) => object);
}

/** What would be deleted, and stays on record while it is in use. */
export interface Kept {
  readonly objects: readonly Manifest[];
  readonly message: string;
}

/** What a removal must respect. */
export interface RemovalScope extends Pick<Found, 'entries'>, Pick<ChangeFlags, 'deleteData'> {
  readonly rules: RemovalRules;
  /** The objects of the set that stay. */
  readonly staying: readonly Manifest[];
  /** Those of them, by `keyOf`, that have yet to be written. */
  readonly changing?: ReadonlySet<string>;
  /** What else is deleted in the same run. */
  readonly alsoGoing?: readonly Manifest[];
}

export interface Removals {
  readonly removals: readonly Removal[];
  readonly kept: readonly Kept[];
  /** The CRDs that stay, and must do without a conversion webhook that goes. */
  readonly conversions: readonly Patch[];
  /** Why the run would stop before any write, the most basic reason first. */
  readonly refusals: readonly Refused[];
}

/** Everything that applying a set would do. Making it changes nothing. */
export interface Changes extends Removals {
  readonly objects: readonly ObjectChange[];
  readonly foreignFields: readonly ForeignChange[];
  readonly scope: RemovalScope;
  /** What has left the set, and stays until a run with `prune`. */
  readonly left: readonly Manifest[];
  /** The entries that stay on record as they are. */
  readonly retained: readonly InventoryEntry[];
  readonly warnings: readonly string[];
}
