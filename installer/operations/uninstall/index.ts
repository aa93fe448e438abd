import { isWebhookConfiguration, keyOf, nameOf, ofKind, type Manifest } from '../../../core/manifest.js';
import { APPLICATION, componentOf, isCustomResource, NAME_LABEL } from '../../../core/markers.js';
import type { WaitOptions } from '../../../core/progress.js';
import { hasLabels } from '../../../core/selectors.js';
import { ISTIO } from '../../../releases/third-parties/istio.js';
import type { Cluster } from '../../kube/cluster.js';
import { deleteObjects } from '../../kube/write.js';
import { executeRemovals, findNewUse } from '../../engine/prune.js';
import { writeForeignFields } from '../../engine/write.js';
import { isFromOwnChart } from '../../engine/removals.js';
import { describeUse, mayBeShared } from '../../addons/shared.js';
import { prunedBy, type Removal } from '../../engine/types.js';
import { Session } from '../../engine/session.js';
import { deleteInventory, type Inventory } from '../../knative/inventory.js';
import { drain } from './drain.js';
import { deletionsOf, describeReleased, type UninstallPlan } from './plan.js';
import { purgeCrds, purgeObjects } from './purge.js';

/**
 * Removes an install, and returns the plan less what has come into use meanwhile. The inventory lists everything
 * until the last write, so that a second run finishes what a first one left. The caller holds the lock.
 */
export async function uninstall(
  cluster: Cluster,
  plan: UninstallPlan,
  { timeout, progress }: WaitOptions,
): Promise<UninstallPlan> {
  const session = new Session(cluster, timeout, progress);
  const { inventory, purge, sharing } = plan;
  if (inventory.state !== 'uninstalled')
    await session.updateInventory(() => ({ ...inventory, state: 'uninstalling' }));
  await removeKnative(session, plan);

  const newUse = await findNewUse(session, deletionsOf(plan), sharing);
  const goes = (object: Manifest): boolean => !newUse.some(({ objects }) => objects.includes(object));
  const objects = plan.objects.filter(goes);
  const software = objects.filter((object) => mayBeShared(object, sharing));
  const configurations = software.filter(isWebhookConfiguration);
  await deleteAll(session, "Removing the dependencies' webhook configurations", configurations);
  await deleteAll(session, "Removing the dependencies' custom resources", software.filter(isCustomResource));
  await deleteAll(session, 'Removing the dependencies', software.filter(isPlain));
  const namespaces = await removeNamespaces(
    session,
    plan.namespaces.filter(({ object }) => goes(object)),
  );
  const crds = plan.crds.filter(goes);
  const heldCrds = purge ? await purgeCrds(session, crds, sharing.ours) : new Map<Manifest, string>();

  const inUse = [...plan.inUse, ...newUse];
  const kept = sharing.removeShared ? [] : inUse.flatMap((each) => each.objects);
  if (purge && kept.length === 0) await session.withRetry('deleting the inventory', deleteInventory);
  else await session.updateInventory(() => afterUninstall(inventory, kept, purge));
  const reasons = [
    ...newUse.map((each) => describeUse(each)),
    ...describeReleased(namespaces),
    ...heldCrds.values(),
  ];
  return {
    ...plan,
    objects,
    namespaces,
    crds: crds.filter((crd) => !heldCrds.has(crd)),
    inUse,
    kept: [...new Set([...plan.kept, ...reasons])],
  };
}

function isPlain(object: Manifest): boolean {
  return !isWebhookConfiguration(object) && !isCustomResource(object);
}

async function removeKnative(session: Session, plan: UninstallPlan): Promise<void> {
  const objects = plan.objects.filter((object) => !mayBeShared(object, plan.sharing));
  // A webhook that is broken, or gone before its configuration, would block every deletion.
  await deleteAll(session, 'Removing the webhook configurations', objects.filter(isWebhookConfiguration));
  if (plan.purge) await purgeObjects(session, plan.crds, objects, plan.lost);
  await deleteAll(session, 'Removing the custom resources', objects.filter(isCustomResource));
  await writeForeignFields(session, plan.takeBacks);
  await deleteAll(session, 'Removing the workloads and their configuration', objects.filter(isPlain));
  // A pod that still runs would renew its Lease, and a stale Lease keeps the next webhook from starting.
  await waitForPods(session, plan.inventory.plan.namespace, objects);
  await session.withRetry('removing the Leases', (cluster) => deleteObjects(cluster, plan.leases));
}

async function deleteAll(session: Session, title: string, objects: readonly Manifest[]): Promise<void> {
  if (objects.length === 0) return;
  const left = await session.withRetry(title.toLowerCase(), async (cluster) => {
    await deleteObjects(cluster, objects);
    return cluster.existing(objects);
  });
  await drain(session, { title, isAttended: true, read: (cluster) => cluster.existing(left) });
}

async function waitForPods(session: Session, namespace: string, ours: readonly Manifest[]): Promise<void> {
  const selectors = ofKind(ours, 'Deployment').map(({ spec }) => spec?.selector.matchLabels ?? {});
  const isKnative = ({ metadata: { labels } }: Manifest): boolean =>
    labels?.[NAME_LABEL] === APPLICATION || selectors.some((selector) => hasLabels(labels, selector));
  await session.waitUntil("Waiting for Knative's pods to stop", async (cluster) =>
    (await cluster.list('Pod', { namespace }))
      .filter(isKnative)
      .map((pod) => `${nameOf(pod)}: is still there`),
  );
}

async function removeNamespaces(session: Session, namespaces: readonly Removal[]): Promise<Removal[]> {
  const done = await session.withRetry('removing the namespaces', (cluster) =>
    executeRemovals(cluster, namespaces),
  );
  await deleteAll(session, 'Removing the namespaces', prunedBy(done));
  return done;
}

/**
 * What others use stays on record for a later run, the CRDs for a purge, and the release for a reinstall, which must
 * suit the stored Services.
 */
function afterUninstall(inventory: Inventory, kept: readonly Manifest[], purge: boolean): Inventory {
  const { formatVersion, plan: settings, settledVersion, objects, istioctl } = inventory;
  const keys = new Set(kept.map(keyOf));
  return {
    formatVersion,
    state: 'uninstalled',
    plan: settings,
    settledVersion: purge ? undefined : settledVersion,
    objects: objects.filter(
      (entry) =>
        keys.has(keyOf(entry)) ||
        (!purge && (entry.phase === 'crds' || (isFromOwnChart(entry) && !entry.fields))),
    ),
    istioctl: kept.some((object) => componentOf(object) === ISTIO.name) ? istioctl : undefined,
  };
}
