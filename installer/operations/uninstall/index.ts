import { isKind, nameOf, ofKind, type Manifest } from '../../../core/manifest.js';
import { APPLICATION, isCustomResource, NAME_LABEL } from '../../../core/markers.js';
import type { Progress } from '../../../core/progress.js';
import type { Cluster } from '../../kube/cluster.js';
import { refTo } from '../../kube/resources.js';
import { deleteObjects } from '../../kube/write.js';
import { executeRemovals } from '../../reconcile/execute/prune.js';
import { writeForeignFields } from '../../reconcile/execute/write.js';
import { lookupsIn } from '../../reconcile/plan/index.js';
import { planDeletions } from '../../reconcile/plan/removal.js';
import { Session } from '../../reconcile/session.js';
import { deleteInventory, updateInventory, type Inventory } from '../../state/inventory.js';
import { listKnativeLeases } from '../../state/leases.js';
import { hasLabels } from '../../state/selectors.js';
import { isWebhookConfiguration } from '../../state/webhooks.js';
import { drain } from './drain.js';
import { removeIstio } from './istio.js';
import type { UninstallPlan } from './plan.js';
import { purgeCrds, purgeObjects } from './purge.js';

/**
 * Removes an install, and returns what had to stay and why. The inventory lists everything until the last write,
 * so that a second run finishes what a first one left. The caller holds the lock.
 */
export async function uninstall(
  cluster: Cluster,
  plan: UninstallPlan,
  { timeout, progress }: { readonly timeout: number; readonly progress: Progress },
): Promise<string[]> {
  const session = new Session(cluster, timeout, progress);
  const { inventory, objects, crds, purge } = plan;
  const webhooks = objects.filter(isWebhookConfiguration);
  const resources = objects.filter(isCustomResource);
  const namespaces = ofKind(objects, 'Namespace');
  const rest = objects.filter((object) => ![webhooks, resources, namespaces].flat().includes(object));

  await record(session, { ...inventory, state: 'uninstalling' });
  // A webhook that is broken, or gone before its configuration, would block every deletion.
  await deleteAll(session, 'Removing the webhook configurations', webhooks);
  if (purge) await purgeObjects(session, crds, objects);
  await deleteAll(session, 'Removing the custom resources', resources);
  await writeForeignFields(session, plan.takeBacks);
  await deleteAll(session, 'Removing the workloads and their configuration', rest);
  if (inventory.istioctl) await removeIstio(session, inventory.istioctl);
  await removeLeases(session, inventory.plan.namespace, objects);
  const kept = [
    ...(await removeNamespaces(session, namespaces)),
    ...(purge ? await purgeCrds(session, crds, objects) : []),
  ];

  if (purge) await session.withRetry('deleting the inventory', deleteInventory);
  else await record(session, afterUninstall(inventory));
  return kept;
}

async function deleteAll(session: Session, title: string, objects: readonly Manifest[]): Promise<void> {
  if (objects.length === 0) return;
  const left = await session.withRetry(title.toLowerCase(), async (cluster) => {
    await deleteObjects(cluster, objects);
    return [...(await cluster.getAll(objects)).values()];
  });
  await drain(session, {
    title,
    isAttended: true,
    read: async (cluster) => [...(await cluster.getAll(left)).values()],
  });
}

/** A pod that still runs would renew its Lease, and a stale Lease keeps the next webhook from starting. */
async function removeLeases(session: Session, namespace: string, ours: readonly Manifest[]): Promise<void> {
  const selectors = ofKind(ours, 'Deployment').map(({ spec }) => spec?.selector.matchLabels ?? {});
  const isKnative = ({ metadata: { labels } }: Manifest): boolean =>
    labels?.[NAME_LABEL] === APPLICATION || selectors.some((selector) => hasLabels(labels, selector));
  await session.waitUntil("Waiting for Knative's pods to stop", async (cluster) =>
    (await cluster.list('Pod', { namespace }))
      .filter(isKnative)
      .map((pod) => `${nameOf(pod)}: is still there`),
  );
  await session.withRetry('removing the Leases', async (cluster) => {
    const leases = await listKnativeLeases(cluster, namespace);
    // The autoscaler makes a Service for each of its Leases.
    const services = leases
      .filter(({ metadata }) => metadata.name.startsWith('autoscaler-bucket-'))
      .map(({ metadata }) => refTo('Service', metadata));
    await deleteObjects(cluster, [...services, ...leases]);
  });
}

async function removeNamespaces(session: Session, namespaces: readonly Manifest[]): Promise<string[]> {
  const done = await session.withRetry('removing the namespaces', async (cluster) =>
    executeRemovals(cluster, await planDeletions(namespaces, lookupsIn(cluster))),
  );
  const going = done
    .filter(({ action, object }) => action === 'prune' && isKind(object, 'Namespace'))
    .map(({ object }) => object);
  await deleteAll(session, 'Removing the namespaces', going);
  return done
    .filter(({ action }) => action === 'release')
    .map(({ object, reason }) => `${nameOf(object)} stays: ${reason}`);
}

/** The CRDs stay on record for a purge, and the release for a reinstall, which must suit the stored Services. */
function afterUninstall({ formatVersion, plan: settings, settledVersion, objects }: Inventory): Inventory {
  const kept = objects.filter(({ phase }) => phase === 'crds' || phase === 'apps');
  return { formatVersion, state: 'uninstalled', plan: settings, settledVersion, objects: kept };
}

async function record(session: Session, inventory: Inventory): Promise<void> {
  await session.withRetry('writing the inventory', (cluster) => updateInventory(cluster, () => inventory));
}
