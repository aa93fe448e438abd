import { Refused } from '../../../core/errors.js';
import { groupOf, keyOf, ofKind, type Manifest, type Typed } from '../../../core/manifest.js';
import { counted, listed } from '../../../core/text.js';
import type { Cluster } from '../../kube/cluster.js';
import { Snapshot } from '../../kube/snapshot.js';
import { planTakeBack } from '../../reconcile/plan/foreign-fields.js';
import { readInstalled } from '../../state/installed.js';
import type { ForeignChange } from '../../reconcile/plan/types.js';
import { findKnative, userServices } from '../../state/discover.js';
import type { Inventory } from '../../state/inventory.js';
import { notOurs } from '../../state/manager.js';
import { isOurs } from '../../state/ownership.js';
import { istioctlCrds } from './istio.js';
import { isKnativeCrd, objectsOf } from './purge.js';

export interface UninstallOptions {
  /** Goes ahead although Knative Services exist. They stay. */
  readonly stopTraffic?: boolean;
  /** Removes the CRDs too, and with them every Knative Service. */
  readonly purge?: boolean;
}

/** Everything that an uninstall would do. Making it changes nothing. */
export interface UninstallPlan {
  readonly inventory: Inventory;
  /** Our live objects, but for the CRDs. */
  readonly objects: readonly Manifest[];
  readonly takeBacks: readonly ForeignChange[];
  /** The CRDs that we installed. */
  readonly crds: readonly Typed<'CustomResourceDefinition'>[];
  readonly purge: boolean;
  /** What users made, and a purge deletes. */
  readonly lost: readonly Manifest[];
  /** The Knative Services, as `namespace/name`. */
  readonly services: readonly string[];
}

/** Undefined when there is nothing of ours to remove. */
export async function planUninstall(
  cluster: Cluster,
  { stopTraffic, purge = false }: UninstallOptions,
): Promise<UninstallPlan | undefined> {
  const snapshot = new Snapshot(cluster);
  const { inventory, entries, live } = await readInstalled(cluster);
  if (!inventory || inventory.state === 'uninstalled') {
    const knative = await findKnative(snapshot);
    if (knative) throw notOurs(knative);
    if (!inventory || !purge) return undefined;
  }
  const services = (await userServices(cluster)).map(({ id }) => id);
  if (services.length > 0 && !stopTraffic && !purge) throw trafficWouldStop(services);

  const recorded = [...entries.values()].flatMap((entry) => {
    const object = live.get(keyOf(entry));
    return object && entry.phase !== 'apps' ? [{ entry, object }] : [];
  });
  const ours = recorded
    .filter(({ entry, object }) => !entry.fields && isOurs(object, entry))
    .map(({ object }) => object);
  const crds = [...ofKind(ours, 'CustomResourceDefinition'), ...(purge ? await istioctlCrds(cluster) : [])];
  const served = purge ? await objectsOf(cluster, crds.filter(isKnativeCrd)) : [];
  return {
    inventory,
    objects: ours.filter(({ kind }) => kind !== 'CustomResourceDefinition'),
    takeBacks: recorded
      .filter(({ entry }) => entry.fields)
      .map(({ entry, object }) => planTakeBack(entry, object)),
    crds,
    purge,
    lost: served.filter(
      (object) =>
        groupOf(object) === 'serving.knative.dev' &&
        !object.metadata.ownerReferences?.some((owner) => groupOf(owner) === 'serving.knative.dev'),
    ),
    services,
  };
}

function trafficWouldStop(services: readonly string[]): Refused {
  return new Refused(
    `the traffic of ${counted(services.length, 'Knative Service')} would stop: ${listed(services)}`,
    'With --stop-traffic they and the CRDs stay, and serve again after a reinstall. With --purge they are deleted.',
  );
}
