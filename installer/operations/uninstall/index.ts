import {
  isKind,
  isWebhookConfiguration,
  keyOf,
  nameOf,
  ofKind,
  type Crd,
  type Manifest,
} from '../../../core/manifest.js';
import { APPLICATION, componentOf, NAME_LABEL } from '../../../core/markers.js';
import type { WaitOptions } from '../../../core/progress.js';
import { hasLabels } from '../../../core/selectors.js';
import { ADD_ONS } from '../../addons/index.js';
import { mayBeShared, type InUse } from '../../addons/common/shared.js';
import { prune } from '../../engine/prune.js';
import { Session } from '../../engine/session.js';
import { runStages, type Gate } from '../../engine/stages.js';
import { prunedBy, type Kept, type Removal } from '../../engine/types.js';
import { writeForeignFields } from '../../engine/write.js';
import { deleteInventory, updateInventory, type Inventory } from '../../knative/inventory.js';
import { isFromOwnChart } from '../../knative/plan/rules.js';
import { Cluster } from '../../kube/cluster.js';
import { deleteObjects } from '../../kube/write.js';
import type { UninstallPlan } from './plan.js';
import { purgeCrds, purgeObjects } from './purge.js';

/**
 * Removes an install, and returns the plan less what has come into use meanwhile. The inventory lists everything
 * until the last write, so that a second run finishes what a first one left. The caller holds the lock.
 */
export async function uninstall(
  cluster: Cluster,
  planned: UninstallPlan,
  { timeout, progress }: WaitOptions,
): Promise<UninstallPlan> {
  const { inventory, purge, sharing, scope } = planned;
  const objects = prunedBy(planned.removals);
  // Software that others may use goes last, after its users are checked once more.
  const isLast = ({ object }: Removal): boolean =>
    mayBeShared(object, sharing) || isKind(object, 'Namespace');
  const isFirst = (removal: Removal): boolean => !isLast(removal) && isWebhookConfiguration(removal.object);

  let plan: UninstallPlan = { ...planned, removals: [] };
  const pruning =
    (isDue: (removal: Removal) => boolean): Gate =>
    async (session) => {
      const { removals, kept } = await prune(session, planned.removals.filter(isDue), scope, {
        isThorough: true,
      });
      const components = new Set(kept.filter(isInUse).flatMap((each) => each.objects.map(componentOf)));
      const crds = plan.crds.filter((crd) => components.has(componentOf(crd)));
      plan = {
        ...plan,
        removals: [...plan.removals, ...removals],
        kept: [
          ...plan.kept,
          ...kept.map((each) => (isInUse(each) ? { ...each, objects: [...each.objects, ...crds] } : each)),
        ],
        inUse: [...plan.inUse, ...kept.filter(isInUse)],
        crds: plan.crds.filter((crd) => !crds.includes(crd)),
      };
    };
  const gates: Gate[] = [
    async (session) =>
      inventory.state !== 'uninstalled' &&
      updateInventory(session, () => ({ ...inventory, state: 'uninstalling' })),
    // A webhook that is broken, or gone before its configuration, would block every deletion.
    pruning(isFirst),
    async (session) => purge && purgeObjects(session, plan.crds, objects, plan.lost),
    (session) => writeForeignFields(session, plan.fieldsToRestore),
    pruning((removal) => !isFirst(removal) && !isLast(removal)),
    // A pod that still runs would renew its Lease, and a stale Lease keeps the next webhook from starting.
    (session) => waitForPods(session, inventory.plan.namespace, prunedBy(plan.removals)),
    (session) => session.withRetry('removing the Leases', (each) => deleteObjects(each, plan.leases)),
    pruning(isLast),
    async (session) => {
      const held = purge ? await purgeCrds(session, plan.crds, sharing.ours) : new Map<Crd, string>();
      plan = {
        ...plan,
        crds: plan.crds.filter((crd) => !held.has(crd)),
        notes: [...plan.notes, ...held.values()],
      };
    },
    (session) =>
      purge && plan.kept.length === 0
        ? session.withRetry('deleting the inventory', deleteInventory)
        : updateInventory(session, () => afterUninstall(plan)),
  ];
  await runStages(new Session(cluster, timeout, progress), [{ gates }]);
  return plan;
}

function isInUse(kept: Kept): kept is InUse {
  return 'users' in kept;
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

/**
 * What is in use or takes traffic stays on record for a later run, the CRDs for a purge, and the release for a
 * reinstall, which must suit the stored Services.
 */
function afterUninstall({ inventory, kept, scope, purge }: UninstallPlan): Inventory {
  const { formatVersion, plan: settings, settledVersion, objects } = inventory;
  const staying = [...kept.flatMap((each) => each.objects), ...scope.staying];
  const keys = new Set(staying.map(keyOf));
  return ADD_ONS.reduce<Inventory>(
    (all, addOn) => ({ ...all, ...addOn.afterUninstall?.(inventory, staying) }),
    {
      formatVersion,
      state: 'uninstalled',
      plan: settings,
      settledVersion: purge ? undefined : settledVersion,
      objects: objects.filter(
        (entry) =>
          keys.has(keyOf(entry)) ||
          (!purge && (entry.phase === 'crds' || (isFromOwnChart(entry) && !entry.fields))),
      ),
    },
  );
}
