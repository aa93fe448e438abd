import { isKind, keyOf, nameOf, ofKind, type Crd, type Manifest } from '../../../core/manifest.js';
import { isFromManifests, isUsersOwn } from '../../../core/markers.js';
import { DEPENDENCIES } from '../../../releases/third-parties/index.js';
import { findInUse, type InUse, type SharedScope } from '../../addons/common/shared.js';
import { isMadeByEventing } from '../../addons/eventing/objects.js';
import { ADD_ONS, installLookupsIn, listTraffic, takesTraffic } from '../../addons/index.js';
import { planRestore } from '../../engine/foreign-fields.js';
import { isOurs } from '../../engine/ownership.js';
import { describeDisowned } from '../../engine/prune.js';
import { planRemovals } from '../../engine/removals.js';
import {
  prunedBy,
  type ChangeFlags,
  type ForeignChange,
  type Removals,
  type RemovalScope,
} from '../../engine/types.js';
import { findKnative } from '../../knative/discover.js';
import { describeUnclaimed, readInstalled } from '../../knative/installed.js';
import { notOurs } from '../../knative/installers.js';
import type { Inventory } from '../../knative/inventory.js';
import { isElectionObject, isGenerated, isMadeByKnative } from '../../knative/patterns.js';
import { isFromOwnChart } from '../../knative/plan/rules.js';
import { trafficWouldStop } from '../../knative/traffic.js';
import { Cluster } from '../../kube/cluster.js';
import { Snapshot } from '../../kube/snapshot.js';
import { crdsInUse, isKnativeCrd, objectsOf } from './purge.js';

export interface UninstallFlags extends Pick<ChangeFlags, 'deleteData'> {
  /** Goes ahead although Knative Services, or other objects that take traffic, exist. They stay. */
  readonly stopTraffic?: boolean;
  /** Removes the CRDs too, and with them every Knative Service. */
  readonly purge?: boolean;
  /** Removes an Istio, Contour or cert-manager that others still use. */
  readonly removeShared?: boolean;
}

/** Everything that an uninstall would do. Making it changes nothing. */
export interface UninstallPlan extends Omit<Removals, 'refusals'> {
  readonly inventory: Inventory;
  readonly scope: RemovalScope;
  /** Knative's Leases, and the autoscaler's Service for each of its own. */
  readonly leases: readonly Manifest[];
  /** The CRDs that a purge deletes. They are not among the removals. */
  readonly crds: readonly Crd[];
  readonly fieldsToRestore: readonly ForeignChange[];
  readonly purge: boolean;
  /** What users made, and a purge deletes. */
  readonly lost: readonly Manifest[];
  /** What takes traffic. */
  readonly traffic: readonly Manifest[];
  readonly sharing: SharedScope;
  /** What others use. It stays, unless `sharing` says to remove it. */
  readonly inUse: readonly InUse[];
  /** Why other things stay. */
  readonly notes: readonly string[];
}

/** Undefined when nothing of ours is left. */
export async function planUninstall(
  cluster: Cluster,
  { stopTraffic, deleteData, purge = false, removeShared = false }: UninstallFlags,
): Promise<UninstallPlan | undefined> {
  const found = await readInstalled(cluster);
  const { inventory, entries, live } = found;
  const isInstalled = inventory !== undefined && inventory.state !== 'uninstalled';
  const knative = isInstalled ? undefined : await findKnative(new Snapshot(cluster));
  // A snapshot leaves out the managed fields, which tell who installed it.
  const controllers = ofKind(found.controllers, 'Deployment');
  if (knative) throw notOurs({ ...knative, deployments: [...controllers, ...knative.deployments] });
  if (!inventory) return undefined;
  const traffic = isInstalled ? await listTraffic(cluster, [...entries.values()]) : [];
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
  const installed = [
    ...recorded
      .filter(({ entry, object }) => !entry.fields && isOurs(object, entry))
      .map(({ object }) => object),
    ...(
      await Promise.all(ADD_ONS.flatMap((addOn) => addOn.unrecorded?.(cluster, inventory, purge) ?? []))
    ).flat(),
  ];
  const ours = [...new Map(installed.map((object) => [keyOf(object), object])).values()];
  const staying = purge ? [] : ours.filter((object) => isFromManifests(object) && takesTraffic(object));
  const candidates = ours.filter((object) => purge || !(isCrd(object) || staying.includes(object)));
  if (!isInstalled && !purge && candidates.length === 0) return undefined;

  const lookups = installLookupsIn(cluster);
  const sharing = { leaving: DEPENDENCIES.map(({ name }) => name), ours, planned: [], removeShared };
  const inUse = await findInUse(candidates, sharing, lookups);
  const shared = removeShared ? [] : inUse;
  const going = candidates.filter((object) => !shared.some(({ objects }) => objects.includes(object)));
  const crds = ofKind(going, 'CustomResourceDefinition');
  const [leases, served, heldCrds] = await Promise.all([
    listElectionObjects(cluster, inventory.plan.namespace),
    objectsOf(cluster, crds.filter(isKnativeCrd)),
    crdsInUse(cluster, crds, ours),
  ]);
  const purged = new Set(served.map(keyOf));
  const rules = {
    isGenerated,
    // Our output for Helm, Flux and Argo CD marks every namespace to stay.
    isPurged: (object: Manifest) =>
      purged.has(keyOf(object)) || (purge && isKind(object, 'Namespace') && !isUsersOwn(object)),
  };
  const scope = { rules, entries, staying, deleteData, alsoGoing: [...leases, ...served] };
  const { refusals, ...planned } = await planRemovals(
    going.filter((object) => !isCrd(object)),
    scope,
    lookups,
  );
  if (refusals[0]) throw refusals[0];
  const ourKeys = new Set(ours.map(keyOf));
  return {
    ...planned,
    kept: [...shared, ...planned.kept],
    inventory,
    scope: {
      ...scope,
      rules: {
        ...rules,
        findInUse: async (objects) => (removeShared ? [] : findInUse(objects, sharing, lookups)),
      },
    },
    leases,
    crds: crds.filter((crd) => !heldCrds.has(crd)),
    fieldsToRestore: recorded
      .filter(({ entry }) => entry.fields)
      .map(({ entry, object }) => planRestore(entry, object)),
    purge,
    lost: served.filter(
      (object) => !isMadeByKnative(object) && !isMadeByEventing(object) && !ourKeys.has(keyOf(object)),
    ),
    traffic,
    sharing,
    inUse,
    notes: [...heldCrds.values(), ...describeUnclaimed(found)],
  };
}

/** What has to stay, and why. */
export function describeStaying({ kept, removals, conversions, crds, notes }: UninstallPlan): string[] {
  const deleted = new Set(crds.map(keyOf));
  return [
    ...new Set([
      ...kept.map(({ message }) => message),
      ...describeDisowned(removals),
      ...conversions.flatMap(({ object, reason }) =>
        deleted.has(keyOf(object)) ? [] : `${nameOf(object)} stays: ${reason}`,
      ),
      ...notes,
    ]),
  ];
}

/** Every object that the plan deletes by name. Those that they own, or hold, go with them. */
export function deletionsOf({ removals, leases, crds }: UninstallPlan): Manifest[] {
  return [...prunedBy(removals), ...leases, ...crds];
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
