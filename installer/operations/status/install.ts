import { keyOf } from '../../../core/manifest.js';
import { ignoring } from '../../kube/api-error.js';
import { named, refTo } from '../../kube/resources.js';
import { ifReadable, type Snapshot } from '../../kube/snapshot.js';
import { findKnative, type FoundKnative } from '../../state/discover.js';
import { corrected } from '../../state/installed.js';
import { readInventory, type Inventory } from '../../state/inventory.js';
import { installerOfAny } from '../../state/manager.js';
import { wasAppliedByUs } from '../../state/ownership.js';
import { SERVICES_CRD } from '../../state/release.js';

export interface Install {
  readonly found?: FoundKnative;
  /** As the cluster bears it out. Absent after an uninstall. */
  readonly inventory?: Inventory;
  readonly isOurs: boolean;
}

/** The Knative that runs, and our record of it. */
export async function findInstall(snapshot: Snapshot): Promise<Install> {
  const { cluster } = snapshot;
  // Someone who may read Knative's namespace need not have the right to read these.
  const [stored, crd] = await Promise.all([
    ignoring(['Forbidden'], readInventory(cluster)),
    ifReadable(cluster.get(SERVICES_CRD)),
  ]);
  const found =
    (stored && (await findKnative(snapshot, stored.plan.namespace))) ?? (await findKnative(snapshot));
  const deployments = found?.deployments ?? [];
  // A snapshot has no managed fields.
  const listed = named(deployments, 'controller');
  const controller =
    listed && ((await ifReadable(cluster.get(refTo('Deployment', listed.metadata)))) ?? listed);
  const live = new Map([...deployments, ...(crd ? [crd] : [])].map((object) => [keyOf(object), object]));
  const inventory = corrected(stored, live, controller);
  if (!inventory || inventory.state === 'uninstalled')
    return {
      found,
      isOurs: controller !== undefined && wasAppliedByUs(controller) && !installerOfAny(deployments),
    };
  // The record of another release or namespace lists workloads that this one need not have.
  const isOfOther =
    inventory.plan.version !== stored?.plan.version || inventory.plan.namespace !== stored.plan.namespace;
  return { found, inventory: isOfOther ? { ...inventory, objects: [] } : inventory, isOurs: true };
}
