import pMap from 'p-map';
import { keyOf, nameOf, type Manifest, type ObjectRef } from '../../core/manifest.js';
import { APPLICATION, COMPONENT_LABEL, componentOf, isShared, NAME_LABEL } from '../../core/markers.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import { minorDistance } from '../../releases/version.js';
import type { InventoryEntry } from '../engine/inventory.js';
import { entryOf, wasAppliedByUs } from '../engine/ownership.js';
import type { Found } from '../engine/types.js';
import { failureOf, FORBIDDEN, ignoring } from '../kube/api-error.js';
import type { Cluster, LiveObjects } from '../kube/cluster.js';
import { pluralOf, refTo, RESOURCES, type Resource } from '../kube/resources.js';
import { CORE_WORKLOADS, releaseOf } from './discover.js';
import { installerOf } from './installers.js';
import { readStoredInventory, type Inventory } from './inventory.js';
import { SERVICES_CRD } from './progress.js';
import { releaseIn } from './release.js';

/** What the cluster holds of an install. */
export interface InstalledObjects extends Found {
  /** The inventory, corrected where the cluster contradicts it. */
  readonly inventory: Inventory | undefined;
  /** The inventory as it is stored. */
  readonly stored?: Inventory;
  /** The objects of the installation and of the inventory that exist. */
  readonly live: LiveObjects;
  /** Also of those objects that we applied and the inventory does not list. */
  readonly entries: ReadonlyMap<string, InventoryEntry>;
  /** Objects with our labels that nothing else shows to be ours. They are named, and never deleted. */
  readonly unclaimed?: readonly Manifest[];
  /** Knative's controller in every namespace that has one. */
  readonly controllers: readonly Manifest[];
}

/** The kinds of our own components and of the third parties' official manifests, by API version. */
const KINDS = {
  v1: ['ConfigMap', 'LimitRange', 'Namespace', 'ResourceQuota', 'Secret', 'Service', 'ServiceAccount'],
  'admissionregistration.k8s.io/v1': ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
  'apiextensions.k8s.io/v1': ['CustomResourceDefinition'],
  'apps/v1': ['DaemonSet', 'Deployment', 'StatefulSet'],
  'autoscaling/v2': ['HorizontalPodAutoscaler'],
  'batch/v1': ['Job'],
  'policy/v1': ['PodDisruptionBudget'],
  'rbac.authorization.k8s.io/v1': ['ClusterRole', 'ClusterRoleBinding', 'Role', 'RoleBinding'],
  'caching.internal.knative.dev/v1alpha1': ['Image'],
  'cert-manager.io/v1': ['Certificate', 'ClusterIssuer', 'Issuer'],
  'monitoring.coreos.com/v1': ['PodMonitor', 'PrometheusRule'],
  'networking.internal.knative.dev/v1alpha1': ['Certificate'],
  'networking.istio.io/v1alpha3': ['EnvoyFilter'],
  'networking.k8s.io/v1': ['NetworkPolicy'],
  'security.istio.io/v1beta1': ['PeerAuthentication'],
};
const OUR_RESOURCES: readonly Resource[] = [
  ...Object.entries(KINDS).flatMap(([apiVersion, kinds]) =>
    kinds.map((kind) => ({ apiVersion, kind, plural: pluralOf(kind) })),
  ),
  { apiVersion: 'networking.istio.io/v1beta1', kind: 'Gateway', plural: 'gateways' },
];

export function describeUnclaimed({ unclaimed = [] }: InstalledObjects): string[] {
  if (unclaimed.length === 0) return [];
  return [
    `these have our labels, but neither the inventory nor their field managers show that we installed them, so they stay: ${unclaimed.map(nameOf).join(', ')}`,
  ];
}

export function describeUnread({ unread }: InstalledObjects): string[] {
  if (!unread?.size) return [];
  return [
    `you may not read ${[...unread.values()].map(nameOf).join(', ')}, whose values are not yours, so this did not see whether they are still as they were applied`,
  ];
}

/**
 * Reads the inventory, the objects that it records and the `wanted` ones, and trusts the cluster where the two disagree.
 * It goes on without an object for which `isDispensable` is true, if the user may not read it.
 */
export async function readInstalled(
  cluster: Cluster,
  wanted?: readonly ObjectRef[],
  isDispensable: (ref: ObjectRef | InventoryEntry) => boolean = () => false,
): Promise<InstalledObjects> {
  const [{ inventory: stored, isRestored }, controllers, deployments] = await Promise.all([
    readStoredInventory(cluster),
    cluster.list('Deployment', {
      labelSelector: `${NAME_LABEL}=${APPLICATION}`,
      fieldSelector: 'metadata.name=controller',
    }),
    listLabelled(cluster, [RESOURCES.Deployment]),
  ]);
  const [controller] = controllers;
  const core = controller
    ? CORE_WORKLOADS.map((name) => refTo('Deployment', { ...controller.metadata, name }))
    : [];
  // Of two versions of one object, the wanted one is read.
  const all = [SERVICES_CRD, ...core, ...(stored?.objects ?? []), ...(wanted ?? [])];
  const byKey = new Map(all.map((ref) => [keyOf(ref), ref]));
  const unread = await forbiddenAmong(cluster, [...byKey.values()].filter(isDispensable));
  const refs = [...byKey.values()].filter((ref) => !unread.has(keyOf(ref)));
  const live = new Map(
    await (stored ? cluster.getMostlyLabelled(refs, COMPONENT_LABEL) : cluster.getAll(refs)),
  );
  const wantedKeys = new Set(wanted?.map(keyOf));
  const entries = new Map(stored?.objects.map((entry) => [keyOf(entry), entry]));
  const isUnlisted = (object: Manifest): boolean => !entries.has(keyOf(object)) && isPart(object);
  const hasForgotten = [...deployments, ...live.values()].some(
    (object) => isUnlisted(object) && wasAppliedByUs(object),
  );
  // A search costs a request for each kind, so it runs only in doubt. An uninstall always searches, since no run follows it.
  const isInDoubt =
    !wanted ||
    isRestored ||
    hasForgotten ||
    deployments.some(isUnlisted) ||
    corrected(stored, live, controller)?.plan.version !== stored?.plan.version;
  const unlisted = isInDoubt ? (await listLabelled(cluster, OUR_RESOURCES)).filter(isUnlisted) : [];
  for (const object of unlisted.filter(wasAppliedByUs)) {
    entries.set(keyOf(object), entryOf(object));
    if (!live.has(keyOf(object))) live.set(keyOf(object), object);
  }
  for (const [key, entry] of entries) {
    if (!wantedKeys.has(key) && wasHandedOver(entry, live.get(key))) entries.delete(key);
  }
  const inventory = corrected(stored, live, controller);
  return {
    inventory: inventory && { ...inventory, objects: [...entries.values()] },
    stored,
    isRestored,
    unread,
    entries,
    live,
    controllers,
    unclaimed: unlisted.filter((object) => !wasAppliedByUs(object) && !wantedKeys.has(keyOf(object))),
  };
}

async function forbiddenAmong(cluster: Cluster, refs: readonly ObjectRef[]): Promise<Map<string, ObjectRef>> {
  const failures = await pMap(refs, (ref) => failureOf(cluster.get(ref)), { concurrency: 16 });
  return new Map(
    refs.filter((_, index) => failures[index]?.reason === 'Forbidden').map((ref) => [keyOf(ref), ref]),
  );
}

async function listLabelled(cluster: Cluster, resources: readonly Resource[]): Promise<Manifest[]> {
  const lists = resources.map((resource) =>
    ignoring(FORBIDDEN, cluster.list(resource, { labelSelector: COMPONENT_LABEL })),
  );
  return (await Promise.all(lists)).flatMap((list) => list ?? []);
}

/** Controllers copy labels to what they create, and a user's namespace may carry ours. */
function isPart(object: Manifest): boolean {
  const { ownerReferences, deletionTimestamp } = object.metadata;
  return (
    componentOf(object) !== undefined &&
    !ownerReferences?.length &&
    !deletionTimestamp &&
    !isShared(object) &&
    !installerOf(object)
  );
}

/** An object that we disowned has lost our labels and kept our field manager, which an older record would mistake. */
function wasHandedOver({ component, fields }: InventoryEntry, object: Manifest | undefined): boolean {
  if (!object || !component || fields) return false;
  return componentOf(object) === undefined || (!wasAppliedByUs(object) && installerOf(object) !== undefined);
}

/** The inventory with the release, the namespace and the state that the cluster shows. */
export function corrected(
  stored: Inventory | undefined,
  live: LiveObjects,
  controller: Manifest | undefined,
): Inventory | undefined {
  const release = releaseIn(stored, live, controller);
  if (!stored || !release) return stored;
  const { plan, settledVersion = plan.version, migratedVersion, state } = stored;
  // Knative that runs after an uninstall is ours only if we have applied it.
  if (state === 'uninstalled' && !(controller && wasAppliedByUs(controller))) return stored;
  const namespace = controller?.metadata.namespace ?? plan.namespace;
  const { current, settled } = release;
  const isRight = current === plan.version && settled === settledVersion && namespace === plan.namespace;
  if (isRight && state !== 'uninstalled') return stored;

  const layer = refTo('Deployment', { name: PROVIDERS[plan.ingress.provider].controller, namespace });
  const ingress = { ...plan.ingress, version: releaseOf(live.get(keyOf(layer))) ?? current };
  const images = current === plan.version ? plan.images : [];
  return {
    ...stored,
    state: current !== settled ? 'applying' : state === 'uninstalled' ? 'ready' : state,
    plan: { ...plan, version: current, namespace, ingress, images },
    settledVersion: settled,
    migratedVersion:
      migratedVersion && minorDistance(migratedVersion, current) >= 0 ? migratedVersion : undefined,
  };
}
