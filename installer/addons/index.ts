import { groupOf, type Manifest } from '../../core/manifest.js';
import { phaseOf } from '../../core/markers.js';
import type { Installation } from '../../core/settings.js';
import { needsEventing } from '../../releases/third-parties/eventing.js';
import { DEPENDENCIES } from '../../releases/third-parties/index.js';
import type { InventoryEntry } from '../engine/inventory.js';
import { lookupsIn } from '../engine/plan.js';
import { Session } from '../engine/session.js';
import type { Inventory } from '../knative/inventory.js';
import type { ApplyPlan, Pull, Restart, Sidecar } from '../knative/plan/types.js';
import { waitForWebhooks } from '../knative/stages/webhook-wait.js';
import { listServingTraffic, takesServingTraffic } from '../knative/traffic.js';
import { FORBIDDEN, ignoring } from '../kube/api-error.js';
import { Cluster } from '../kube/cluster.js';
import { hasRollout, type Workload } from '../kube/pods.js';
import { Snapshot } from '../kube/snapshot.js';
import { certManager } from './cert-manager/index.js';
import type { AddOn, InstallLookups } from './common/add-on.js';
import type { KnownInstall } from './common/checks.js';
import { listPossibleUsers } from './common/users.js';
import { contour } from './contour/index.js';
import { eventing } from './eventing/index.js';
import { listEventingObjects, listUsersObjects } from './eventing/objects.js';
import { recordsEventing } from './eventing/status.js';
import { istio } from './istio/index.js';

export const ADD_ONS: readonly AddOn[] = [certManager, istio, contour, eventing];

export function installLookupsIn(cluster: Cluster): InstallLookups {
  return {
    ...lookupsIn(cluster),
    possibleUsers: (party) => listPossibleUsers(cluster, party),
    eventingObjects: () => listEventingObjects(cluster),
  };
}

export function restartsOfAddOns(plan: ApplyPlan): Restart[] {
  return ADD_ONS.flatMap((addOn) => addOn.restarts?.(plan) ?? []);
}

export function pullsOfAddOns(installation: Installation, inventory?: Inventory): Pull[] {
  return ADD_ONS.flatMap((addOn) => addOn.pulls?.(installation, inventory) ?? []);
}

export function sidecarOf(installation: Installation): Sidecar | undefined {
  return ADD_ONS.map((addOn) => addOn.sidecar?.(installation)).find(Boolean);
}

/** What an install brings, and does not have among its objects. */
export function unlistedObjects(installation: Installation): Manifest[] {
  return ADD_ONS.flatMap((addOn) => addOn.unlisted?.(installation) ?? []);
}

export function unlistedWorkloads(installation: Installation): Workload[] {
  return unlistedObjects(installation).filter(hasRollout);
}

/** Those of the add-ons' live workloads that Knative needs, and that the user may read. */
export async function workloadsOfAddOns(snapshot: Snapshot, known: KnownInstall): Promise<Workload[]> {
  const reads = ADD_ONS.flatMap((addOn) => addOn.workloads?.(snapshot, known) ?? []);
  return (await Promise.all(reads.map((read) => ignoring(FORBIDDEN, read)))).flatMap((found) => found ?? []);
}

/** Waits for other projects' software, which must answer before a pod that it admits is created. */
export function waitForDependencies(
  session: Session,
  { installation, external }: ApplyPlan,
): Promise<unknown> {
  const objects = installation.objects.filter((object) => phaseOf(object) === 'dependencies');
  const names = DEPENDENCIES.filter((party) => party.settingsIn(installation.settings)).map(
    ({ name }) => name,
  );
  return waitForWebhooks(session, {
    title: `Waiting for ${names.join(' and ') || 'the dependencies'}`,
    objects,
    namespace: installation.settings.namespace,
    workloads: [...objects.filter(hasRollout), ...external.flatMap(({ workloads = [] }) => workloads)],
    probes: ADD_ONS.flatMap((addOn) => addOn.probes?.(installation) ?? []),
  });
}

/** Everything that takes traffic through the install, but for what another such object owns. */
export async function listTraffic(cluster: Cluster, entries: readonly InventoryEntry[]): Promise<Manifest[]> {
  const lists = await Promise.all([
    listServingTraffic(cluster),
    recordsEventing(entries) ? listUsersObjects(cluster) : [],
  ]);
  return lists.flat();
}

/** True for a kind whose objects stop serving when the install goes. */
export function takesTraffic(object: Manifest): boolean {
  return takesServingTraffic(object) || needsEventing(groupOf(object), object.kind);
}
