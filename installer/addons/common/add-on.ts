import { Refused } from '../../../core/errors.js';
import type { Manifest, ObjectRef } from '../../../core/manifest.js';
import type { Installation, NamespacedName, ResolvedSettings } from '../../../core/settings.js';
import type { ThirdParty } from '../../../releases/third-parties/index.js';
import type { Stage } from '../../engine/stages.js';
import type { Difference, Lookups } from '../../engine/types.js';
import type { Inventory } from '../../knative/inventory.js';
import type {
  ApplyPlan,
  External,
  PlanOptions,
  Pull,
  Restart,
  RestartReason,
  Sidecar,
  Survey,
} from '../../knative/plan/types.js';
import type { Probe } from '../../knative/stages/webhook-wait.js';
import { Cluster } from '../../kube/cluster.js';
import type { Workload } from '../../kube/pods.js';
import type { Right } from '../../kube/rights.js';
import { Snapshot } from '../../kube/snapshot.js';
import type { KnownInstall, LiveCheck, LiveInstall, PlannedCheck } from './checks.js';
import type { ConfigData, KnativeFacts, Reference } from './references.js';
import type { Rule, Subject } from './subject.js';

/** What the add-ons ask the cluster, beside what the engine does. */
export interface InstallLookups extends Lookups {
  possibleUsers(party: ThirdParty): Promise<readonly Manifest[]>;
  eventingObjects(): Promise<readonly Manifest[]>;
}

/** The kinds without which a controller cannot start: by its Deployment's name, and then by API version. */
export type WatchedKinds = Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;

type PossibleRefusals = Promise<readonly (Refused | false | undefined)[]>;

/** The stages of an apply before which an add-on may put its own. */
export type StageName =
  'start' | 'configuration' | 'dependencies-ready' | 'workloads' | 'resources' | 'prune';

/** What the installer knows of a third party beyond its descriptor, which tells who else uses it. */
export interface AddOn {
  /** Its part of `check`. */
  readonly checks?: readonly PlannedCheck[];
  /** Its part of `doctor`. */
  readonly diagnoses?: readonly LiveCheck[];
  /** Its part of both. */
  readonly rules?: readonly Rule[];
  readonly watchedKinds?: WatchedKinds;
  /** The ConfigMaps without which a pod cannot start because of it. */
  configMaps?(install: LiveInstall): Promise<NamespacedName[]>;
  /** Those of its live workloads that Knative needs, whoever installed them. */
  workloads?(snapshot: Snapshot, known: KnownInstall): Promise<Workload[]>;
  /** The workloads that an install must have, even where its inventory does not list them. */
  expected?(settings: ResolvedSettings): ObjectRef[];
  /** The objects that Serving's ConfigMaps name for it, which must be there. */
  references?(data: ConfigData, knative: KnativeFacts): Reference[];
  /** Those that its own objects name. */
  objectReferences?(subject: Subject): Promise<Reference[]>;
  /** What another program does for it. This runs beside the survey. */
  external?(
    cluster: Cluster,
    installation: Installation,
    survey: Promise<Survey>,
    options: PlanOptions,
  ): Promise<External>;
  /** Refuses to install it over one that someone else looks after. */
  foreignInstall?(plan: ApplyPlan, lookups: InstallLookups): PossibleRefusals;
  refusals?(plan: ApplyPlan, lookups: InstallLookups, options: PlanOptions): PossibleRefusals;
  /** The post-install Jobs that it needs while Serving's minor stays. */
  jobs?(installation: Installation, survey: Survey): Manifest[];
  /** The images that pods pull for it, beyond those of its containers. */
  pulls?(installation: Installation, inventory: Inventory | undefined): Pull[];
  sidecar?(installation: Installation): Sidecar | undefined;
  restartReason?(changes: readonly Difference[], settings: ResolvedSettings): RestartReason;
  /** The restarts that its own stages make: those that it takes from the plan's, and any more. */
  restarts?(plan: ApplyPlan): Restart[];
  stages?(plan: ApplyPlan): Partial<Record<StageName, readonly Stage[]>>;
  /** Objects whose dry run shows that it can admit Knative's pods. */
  probes?(installation: Installation): Probe[];
  /** The objects that another program will create for it, as far as the settings tell. */
  unlisted?(installation: Installation): Manifest[];
  /** What a job needs for it, beyond the rights to the install's own objects. */
  readonly rights?: {
    diff?(installation: Installation): Right[];
    apply?(installation: Installation): Right[];
    /** `homes` are the namespaces of the install's workloads. */
    doctor?(installation: Installation, homes: readonly string[]): Right[];
  };
  /** For an uninstall: its objects that are on no record. */
  unrecorded?(cluster: Cluster, inventory: Inventory, purge: boolean): Promise<Manifest[]>;
  /** Its fields of the inventory after an uninstall that left `kept`. */
  afterUninstall?(inventory: Inventory, kept: readonly Manifest[]): Partial<Inventory>;
}
