import { WithheldValues } from '../../../core/disclosure/redact.js';
import { configMapData, findNamed } from '../../../core/manifest.js';
import type { Installation, NamespacedName, Provider, ResolvedSettings } from '../../../core/settings.js';
import { listed, qualified } from '../../../core/text.js';
import { fail, NoEvidence, pass, warn, type Check, type Outcome } from '../../engine/check.js';
import type { FoundKnative } from '../../knative/discover.js';
import { serviceOf } from '../../knative/revisions.js';
import { clusterDomains, type ClusterDomains } from '../../kube/cluster-domain.js';
import type { Pod, Workload } from '../../kube/pods.js';
import { conditionOf, named, type CustomObject, type ObjectOf } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';

/** What is to be installed, and the cluster as it is. */
export interface PlannedInstall extends Installation {
  readonly snapshot: Snapshot;
}

/** What `doctor` has found of an install. */
export interface LiveInstall {
  readonly snapshot: Snapshot;
  readonly settings: ResolvedSettings | undefined;
  /** The namespace whose apps alone are judged. */
  readonly scope?: string;
  /** Skips the check that asks, when there is none. */
  readonly knative: FoundKnative;
  /** The objects of a kind in the namespaces of Knative, its gateways and its add-ons. */
  system<Kind extends 'ConfigMap' | 'Pod'>(kind: Kind): Promise<ObjectOf<Kind>[]>;
  configData(configMap: string): Promise<Record<string, string>>;
  /** The values that a log may repeat, and that a finding must not. */
  withheld(): Promise<WithheldValues>;
  workloads(): Promise<Workload[]>;
  systemPods(): Promise<{ readonly pod: Pod; readonly workload: Workload }[]>;
  /** The pods of one of Knative's own Deployments. */
  podsOf(name: string): Promise<Pod[]>;
  userPods(): Promise<Pod[]>;
  /** A read that only adds to the picture, and so may fail. */
  aboutUsers<Value>(read: Promise<Value>): Promise<Value | undefined>;
}

/** What is known of a live install before its add-ons are sought. */
export interface KnownInstall {
  readonly provider?: Provider;
  readonly settings?: ResolvedSettings;
  readonly gateways: readonly NamespacedName[];
}

export type PlannedCheck = Check<PlannedInstall>;
export type LiveCheck = Check<LiveInstall>;

export async function knownClusterDomains(snapshot: Snapshot): Promise<ClusterDomains> {
  const domains = await clusterDomains(snapshot);
  if (domains) return domains;
  throw new NoEvidence("neither CoreDNS's nor a kubelet's configuration shows the cluster's domain");
}

/** The labels that a namespace will have after apply. */
export async function labelsAfterApply(
  context: PlannedInstall,
  name: string,
): Promise<Record<string, string>> {
  const live = named(await context.snapshot.list('Namespace'), name);
  const ours = findNamed([...context.objects, ...context.foreignFields], 'Namespace', name);
  return { ...live?.metadata.labels, ...ours?.metadata.labels };
}

export interface OwnedPod {
  readonly pod: Pod;
  /** `namespace/name` of the system workload, or of the user's Knative Service. */
  readonly owner: string;
  readonly isSystem: boolean;
}

/** The system's pods, and those of users' Services where they can be read. */
export async function allPods(context: LiveInstall): Promise<OwnedPod[]> {
  const [system, users = []] = await Promise.all([
    context.systemPods(),
    context.aboutUsers(context.userPods()),
  ]);
  return [
    ...system.map(({ pod, workload }) => ({ pod, owner: qualified(workload), isSystem: true })),
    ...users.map((pod) => ({ pod, owner: serviceOf(pod), isSystem: false })),
  ];
}

/** The data of one of Knative's ConfigMaps, whichever key or patch made it. */
export function finishedConfig(context: PlannedInstall, name: string): Record<string, string> {
  return configMapData(context.objects, name, context.settings.namespace);
}

export function releaseIn({ knative }: LiveInstall): string {
  if (knative.version) return knative.version;
  throw new NoEvidence("Knative's Deployments carry no release label");
}

export interface Explained {
  readonly object: CustomObject;
  readonly why: string;
  readonly remedy?: string;
  /** The cause is in what the object names. */
  readonly isInSpec?: boolean;
}

/** The verdict on `total` objects, of which those `found` are not Ready. `resourceOf` is kubectl's name for a kind. */
export function judgeUnready(
  found: readonly Explained[],
  total: string,
  idOf: (object: CustomObject) => string,
  resourceOf: (object: CustomObject) => string,
): Outcome {
  const objects = found.map(({ object }) => object);
  if (!objects[0]) return pass(`all of ${total} are Ready`);
  const { namespace, name } = objects[0].metadata;
  const remedies = [...new Set(found.flatMap(({ remedy }) => remedy ?? []))];
  return (objects.some((object) => conditionOf(object, 'Ready')?.status === 'False') ? fail : warn)(
    `${found.length} of ${total} not Ready: ${listed(objects.map(idOf))}`,
    `${remedies.join(' ') || 'Mend what the conditions name.'} For more: kubectl describe ${resourceOf(objects[0])} -n ${namespace} ${name}`,
    { evidence: found.map(({ object, why }) => `${idOf(object)}: ${why}`) },
  );
}
