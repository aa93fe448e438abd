import { isKind, keyOf, nameOf, ofKind, type Crd, type Manifest } from '../../../core/manifest.js';
import { DEPENDENCIES, KNATIVE_PROJECTS } from '../../../releases/third-parties/index.js';
import type { Cluster } from '../../kube/cluster.js';
import { Snapshot } from '../../kube/snapshot.js';
import { planTakeBack } from '../../engine/foreign-fields.js';
import { lookupsIn } from '../apply/plan.js';
import { isFromOwnChart, planDeletions } from '../../engine/removals.js';
import { describeUse, findInUse } from '../../addons/shared.js';
import {
  prunedBy,
  type ForeignChange,
  type InUse,
  type Removal,
  type SharedScope,
} from '../../engine/types.js';
import { findKnative } from '../../knative/discover.js';
import { describeUnclaimed, readInstalled } from '../../knative/installed.js';
import type { Inventory } from '../../knative/inventory.js';
import { listIstioctlObjects } from '../../addons/istio/objects.js';
import { notOurs } from '../../knative/installers.js';
import { isOurs } from '../../engine/ownership.js';
import { isElectionObject, isMadeByKnative } from '../../knative/patterns.js';
import { isMadeByProject } from '../../addons/eventing/objects.js';
import { listTraffic, trafficWouldStop } from '../../knative/traffic.js';
import { crdsInUse, isKnativeCrd, objectsOf } from './purge.js';

export interface UninstallOptions {
  /** Goes ahead although Knative Services, or other objects that take traffic, exist. They stay. */
  readonly stopTraffic?: boolean;
  /** Removes the CRDs too, and with them every Knative Service. */
  readonly purge?: boolean;
  /** Removes an Istio, Contour or cert-manager that others still use. */
  readonly removeShared?: boolean;
}

/** Everything that an uninstall would do. Making it changes nothing. */
export interface UninstallPlan {
  readonly inventory: Inventory;
  /** The objects to delete, but for those of the next three. */
  readonly objects: readonly Manifest[];
  /** Knative's Leases, and the autoscaler's Service for each of its own. */
  readonly leases: readonly Manifest[];
  readonly namespaces: readonly Removal[];
  /** The CRDs that a purge deletes. */
  readonly crds: readonly Crd[];
  readonly takeBacks: readonly ForeignChange[];
  readonly purge: boolean;
  /** What users made, and a purge deletes. */
  readonly lost: readonly Manifest[];
  /** What takes traffic. */
  readonly traffic: readonly Manifest[];
  readonly sharing: SharedScope;
  /** What others use. It stays, unless `sharing` says to remove it. */
  readonly inUse: readonly InUse[];
  /** What has to stay, and why. */
  readonly kept: readonly string[];
}

/** Undefined when nothing of ours is left. */
export async function planUninstall(
  cluster: Cluster,
  { stopTraffic, purge = false, removeShared = false }: UninstallOptions,
): Promise<UninstallPlan | undefined> {
  const found = await readInstalled(cluster);
  const { inventory, entries, live } = found;
  const isInstalled = inventory !== undefined && inventory.state !== 'uninstalled';
  const knative = isInstalled ? undefined : await findKnative(new Snapshot(cluster));
  // A snapshot leaves out the managed fields, which tell who installed it.
  const controllers = ofKind(found.controllers, 'Deployment');
  if (knative) throw notOurs({ ...knative, deployments: [...controllers, ...knative.deployments] });
  if (!inventory) return undefined;
  const projects = KNATIVE_PROJECTS.filter(({ name }) =>
    [...entries.values()].some(({ component, phase }) => component === name && phase === 'workloads'),
  );
  const traffic = isInstalled ? await listTraffic(cluster, projects) : [];
  if (traffic.length > 0 && !stopTraffic && !purge) {
    throw trafficWouldStop(
      traffic,
      'With --stop-traffic they and the CRDs stay, and serve again after a reinstall. With --purge they are deleted.',
    );
  }

  const recorded = [...entries.values()].flatMap((entry) => {
    const object = live.get(keyOf(entry));
    return object && (entry.fields ? entry.phase !== 'apps' : !isFromOwnChart(entry))
      ? [{ entry, object }]
      : [];
  });
  // After a plain uninstall, only istioctl's CRDs are left of its Istio.
  const byIstioctl =
    inventory.istioctl || purge ? await listIstioctlObjects(cluster, inventory.istioctl?.namespace) : [];
  const installed = [
    ...recorded
      .filter(({ entry, object }) => !entry.fields && isOurs(object, entry))
      .map(({ object }) => object),
    ...byIstioctl.filter(
      (object) => inventory.istioctl ?? (isCrd(object) && inventory.plan.istio?.install !== 'existing'),
    ),
  ];
  const ours = [...new Map(installed.map((object) => [keyOf(object), object])).values()];
  const candidates = ours.filter((object) => purge || !isCrd(object));
  if (!isInstalled && !purge && candidates.length === 0) return undefined;

  const lookups = lookupsIn(cluster);
  const sharing = { leaving: DEPENDENCIES.map(({ name }) => name), ours, planned: [], removeShared };
  const inUse = await findInUse(candidates, sharing, lookups);
  const staying = removeShared ? [] : inUse;
  const going = candidates.filter((object) => !staying.some(({ objects }) => objects.includes(object)));
  const crds = ofKind(going, 'CustomResourceDefinition');
  const [leases, served, heldCrds] = await Promise.all([
    listElectionObjects(cluster, inventory.plan.namespace),
    objectsOf(cluster, crds.filter(isKnativeCrd)),
    crdsInUse(cluster, crds, ours),
  ]);
  const namespaces = await planDeletions(ofKind(going, 'Namespace'), lookups, [
    ...going,
    ...leases,
    ...served,
  ]);
  const ourKeys = new Set(ours.map(keyOf));
  return {
    inventory,
    objects: going.filter((object) => !isCrd(object) && !isKind(object, 'Namespace')),
    leases,
    namespaces,
    crds: crds.filter((crd) => !heldCrds.has(crd)),
    takeBacks: recorded
      .filter(({ entry }) => entry.fields)
      .map(({ entry, object }) => planTakeBack(entry, object)),
    purge,
    lost: served.filter(
      (object) => !isMadeByKnative(object) && !isMadeByProject(object) && !ourKeys.has(keyOf(object)),
    ),
    traffic,
    sharing,
    inUse,
    kept: [
      ...staying.map((each) => describeUse(each)),
      ...describeReleased(namespaces),
      ...heldCrds.values(),
      ...describeUnclaimed(found),
    ],
  };
}

export function describeReleased(removals: readonly Removal[]): string[] {
  return removals
    .filter(({ action }) => action === 'release')
    .map(({ object, reason }) => `${nameOf(object)} stays: ${reason}`);
}

/** Every object that the plan deletes by name. Those that they own, or hold, go with them. */
export function deletionsOf({ objects, leases, namespaces, crds }: UninstallPlan): Manifest[] {
  return [...objects, ...leases, ...prunedBy(namespaces), ...crds];
}

function isCrd(object: Manifest): boolean {
  return isKind(object, 'CustomResourceDefinition');
}

async function listElectionObjects(cluster: Cluster, namespace: string): Promise<Manifest[]> {
  const lists = await Promise.all([
    cluster.list('Service', { namespace }),
    cluster.list('Lease', { namespace }),
  ]);
  return lists.flat().filter(isElectionObject);
}
