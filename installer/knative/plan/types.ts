import type { Container, PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import type { Manifest, ObjectRef } from '../../../core/manifest.js';
import { phaseOf, type Phase } from '../../../core/markers.js';
import type { Installation } from '../../../core/settings.js';
import type { NamespacedName } from '../../../releases/types.js';
import { differencesIn } from '../../engine/plan.js';
import type { Gate } from '../../engine/stages.js';
import {
  wholeChange,
  type ChangeFlags,
  type Changes,
  type Difference,
  type ObjectChange,
} from '../../engine/types.js';
import type { InstalledObjects } from '../installed.js';
import type { AdoptionSource } from '../installers.js';
import type { Inventory } from '../inventory.js';
import type { Releases } from '../progress.js';

export interface PlanOptions extends ChangeFlags, StepOptions {
  /** Takes over objects that were installed by hand. */
  readonly adopt?: boolean;
  /** Takes the install over from the Knative Operator or from Helm. It includes `adopt`. */
  readonly adoptFrom?: AdoptionSource;
  /** Removes an Istio, Contour or cert-manager that others still use. */
  readonly removeShared?: boolean;
  /**
   * Removes Eventing, or its broker, although Brokers, Triggers, channels or sources exist. They stay. It also restarts
   * an in-memory channel that may hold events which it has acknowledged.
   */
  readonly stopTraffic?: boolean;
  /** For `diff`, whose plan is not carried out: it does without the Secrets that the user did not write. */
  readonly isReadOnly?: boolean;
}

/** What only `upgrade` asks for. */
export interface StepOptions {
  /** It checks its own route, so any step between releases of Knative or Istio is let through. */
  readonly anyVersion?: boolean;
  /** Eventing may go back a minor, whatever Serving still runs. */
  readonly rollback?: boolean;
  /** A step up from these releases leaves its post-install Jobs for later. */
  readonly pauseFrom?: Releases;
  /** Runs the Jobs that a pause has left. */
  readonly resume?: boolean;
}

/** All that the plan of an install is decided on. */
export interface Survey extends InstalledObjects {
  /** While no controller runs, Serving's webhook configurations whose Service is gone. */
  readonly deadWebhooks: readonly Manifest[];
  /** Every HPA, where one has taken a replica count that the configuration states. */
  readonly autoscalers: readonly Manifest[];
  /** True when something depends on the installed release: a controller runs, or a Knative Service is stored. */
  readonly isInUse: boolean;
}

/** Software that another program installs for us, so that its objects are on no record. */
export interface External {
  readonly differences?: readonly Difference[];
  /** Runs the program. Absent when it has nothing to do. */
  readonly install?: Gate;
  /** What must be there and rolled out. */
  readonly workloads?: readonly ObjectRef[];
  /** A label that all its objects have. */
  readonly label?: string;
  /** Its objects, when the configuration no longer has it. Only `removeShared` deletes them. */
  readonly leftovers?: readonly Manifest[];
  readonly warnings?: readonly string[];
  /** Its fields of the inventory, before the run's first write or after its last. */
  record(isDone: boolean): Partial<Inventory>;
}

export interface Restart extends NamespacedName {
  readonly reason: string;
}

/** Why a Deployment's pods must be replaced, if they must. */
export type RestartReason = (deployment: Manifest) => string | undefined;

/** An image, and who pulls it. */
export interface Pull extends Pick<Container, 'imagePullPolicy'> {
  readonly image: string;
  /** One of our workloads or Jobs; users' pods; or pods that other software makes. */
  readonly by: Manifest | 'queue-proxy' | 'sidecar' | 'others';
  /** Another namespace may pull it now, so an earlier proof does not count. */
  readonly isInNewPlace?: boolean;
}

/** What a mesh adds to the pods of some namespaces. */
export interface Sidecar {
  /** It has an image only where we install the mesh. */
  readonly container: Container;
  readonly namespaces: readonly string[];
  readonly pullSecrets: readonly string[];
  isTakenBy(pod: PodTemplateSpec): boolean;
}

/** Everything that applying an install would do. Making it changes nothing. */
export interface ApplyPlan extends Survey, Changes {
  readonly installation: Installation;
  readonly external: readonly External[];
  /** The images that add-ons pull, beyond those of their containers. */
  readonly addOnPulls: readonly Pull[];
  readonly sidecar?: Sidecar;
  /** Webhook configurations whose webhook is gone. */
  readonly orphans: readonly Manifest[];
  /** Wanted objects that are being deleted. They count as absent, and are created again once they are gone. */
  readonly leaving: readonly Manifest[];
  readonly restarts: readonly Restart[];
  readonly staleBuckets: boolean;
  /** The settings whose change replaces every pod of every Knative Service. */
  readonly userPodsRestartFor: readonly string[];
  /** The release that the cluster last ran in full, when it has one. */
  readonly fromVersion?: string;
  /** The post-install Jobs to run, when the minor goes up. */
  readonly jobs: readonly Manifest[];
  /** Set when those Jobs are still to run after this plan. */
  readonly pausedFrom?: Releases;
}

/** Every object that would change, in the order of the work. */
export function differencesOf(plan: ApplyPlan): Difference[] {
  return [
    ...plan.orphans.map((object) => wholeChange(object, 'prune', 'its webhook is gone')),
    ...plan.external.flatMap(({ differences = [] }) => differences),
    ...differencesIn(plan),
    ...plan.jobs.map((object) => wholeChange(object, 'create', 'it ends the step to this minor')),
  ];
}

/** The plan's changes of one phase. */
export function inPhase(
  { objects }: Changes,
  phase: Phase,
  isWanted: (object: Manifest) => boolean = () => true,
): ObjectChange[] {
  return objects.filter(({ object }) => phaseOf(object) === phase && isWanted(object));
}
