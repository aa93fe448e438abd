import type { Refused } from '../../core/errors.js';
import type { FieldPath } from '../../core/field-path.js';
import type { Manifest, ObjectRef, Typed } from '../../core/manifest.js';
import type { Installation, NamespacedName } from '../../core/settings.js';
import type { Project, ThirdParty, ThirdPartyName } from '../../releases/third-parties/index.js';
import type { FieldChange } from './fields/compare.js';
import type { InstalledObjects } from '../knative/installed.js';
import type { InventoryEntry } from '../knative/inventory.js';
import type { AdoptionSource } from '../knative/installers.js';
import type { Takeover } from '../adopt/takeover/steps.js';
import type { DryRun } from './dry-run.js';

export interface PlanOptions {
  /** Takes over objects that were installed by hand. */
  readonly adopt?: boolean;
  /** Takes the install over from the Knative Operator or from Helm. It includes `adopt`. */
  readonly adoptFrom?: AdoptionSource;
  /** Overwrites fields that someone else has changed. */
  readonly forceConflicts?: boolean;
  /** Removes an Istio, Contour or cert-manager that others still use. */
  readonly removeShared?: boolean;
  /** Removes Eventing, or its broker, although Brokers, Triggers, channels or sources exist. They stay. */
  readonly stopTraffic?: boolean;
  /** For `upgrade`, which checks its own route: any step between releases of Knative or Istio is let through. */
  readonly anyVersion?: boolean;
}

/** All that a plan is decided on. */
export interface Survey extends InstalledObjects {
  /** Every Istio control plane, where we install Istio. */
  readonly istiods: readonly Typed<'Deployment'>[];
  /** While no controller runs, Serving's webhook configurations whose Service is gone. */
  readonly deadWebhooks: readonly Manifest[];
  /** Every HPA, where one has taken a replica count that the configuration states. */
  readonly autoscalers: readonly Manifest[];
  /** True when something depends on the installed release: a controller runs, or a Knative Service is stored. */
  readonly isInUse: boolean;
  /** What it takes to free the install from the Operator or Helm, where one of them has it. */
  readonly takeover?: Takeover;
}

/** What a plan asks the cluster only about the objects that it turns out to concern. */
export interface Lookups {
  dryRun(object: Manifest): Promise<DryRun>;
  namespaceContents(namespace: string): Promise<readonly Manifest[]>;
  customObjects(crd: Typed<'CustomResourceDefinition'>): Promise<readonly Manifest[]>;
  possibleUsers(party: ThirdParty): Promise<readonly Manifest[]>;
  projectObjects(project: Project): Promise<readonly Manifest[]>;
  istioctlObjects(namespace: string): Promise<readonly Manifest[]>;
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
  readonly isTakenOver: boolean;
  /** Why the API server would not take the change. */
  readonly rejection?: string;
}

/** The fields that we set on someone else's object, or take back from it. */
export interface ForeignChange extends Difference {
  readonly patch?: object;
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

/** What tells whether others use the software that would go. */
export interface SharedScope {
  /** The third parties that go as a whole. */
  readonly leaving: readonly ThirdPartyName[];
  /** The objects of our install, which are nobody else's use. */
  readonly ours: readonly Manifest[];
  /** Objects of users' own charts that have yet to be created. */
  readonly planned: readonly Manifest[];
  /** It goes whoever uses it. */
  readonly removeShared: boolean;
}

/** A third party, or one object of ours such as a ClusterIssuer, that others use. */
export interface InUse {
  readonly name: string;
  /** What it needs to go on working. */
  readonly objects: readonly Manifest[];
  readonly users: readonly Manifest[];
  /** Why its users cannot be listed. */
  readonly unreadable?: string;
}

export interface IstioChange {
  /** The path of the istioctl that has the right version. */
  readonly binary: string;
  readonly operator: Manifest;
  readonly digest: string;
  readonly needsInstall: boolean;
  readonly differences: readonly Difference[];
}

export interface Restart extends NamespacedName {
  readonly reason: string;
}

/** Everything that an apply would do. Making it changes nothing. */
export interface ApplyPlan extends Survey {
  readonly installation: Installation;
  readonly objects: readonly ObjectChange[];
  readonly foreignFields: readonly ForeignChange[];
  readonly removals: readonly Removal[];
  readonly sharing: SharedScope;
  /** What has left the configuration, and stays on record as ours because others use it. */
  readonly kept: readonly InUse[];
  /** The Istio that istioctl installed is among the removals. */
  readonly removesIstioctl: boolean;
  /** Webhook configurations whose webhook is gone. */
  readonly orphans: readonly Manifest[];
  /** Wanted objects that are being deleted. They count as absent, and are created again once they are gone. */
  readonly leaving: readonly Manifest[];
  readonly istio?: IstioChange;
  readonly restarts: readonly Restart[];
  readonly staleBuckets: boolean;
  /** The settings whose change replaces every pod of every Knative Service. */
  readonly userPodRollers: readonly string[];
  /** The release that the cluster last ran in full, when it has one. */
  readonly fromVersion?: string;
  /** The post-install Jobs to run, when the minor goes up. */
  readonly jobs: readonly Manifest[];
  /** Why apply would stop before any write, the most basic reason first. */
  readonly refusals: readonly Refused[];
  readonly warnings: readonly string[];
}
