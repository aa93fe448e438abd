import type { Manifest } from '../../core/manifest.js';
import { phaseOf } from '../../core/markers.js';
import type { Installation } from '../../core/settings.js';
import { DEPENDENCIES } from '../../releases/third-parties/index.js';
import { lookupsIn } from '../engine/plan.js';
import { Session } from '../engine/session.js';
import type { ApplyPlan, Restart } from '../knative/plan/types.js';
import { waitForWebhooks } from '../knative/stages/webhook-wait.js';
import { listServingTraffic } from '../knative/traffic.js';
import { Cluster } from '../kube/cluster.js';
import { hasRollout, type Workload } from '../kube/pods.js';
import { certManager } from './cert-manager/index.js';
import type { AddOn, InstallLookups } from './common/add-on.js';
import { listPossibleUsers } from './common/users.js';
import { contour } from './contour/index.js';
import { eventing } from './eventing/index.js';
import { listEventingObjects, listUsersObjects } from './eventing/objects.js';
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

/** The workloads of an install that are not among its objects. */
export function unlistedWorkloads(installation: Installation): Workload[] {
  return ADD_ONS.flatMap((addOn) => addOn.unlisted?.(installation) ?? []);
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
export async function listTraffic(cluster: Cluster, hasEventing: boolean): Promise<Manifest[]> {
  const lists = await Promise.all([
    listServingTraffic(cluster),
    hasEventing ? listUsersObjects(cluster) : [],
  ]);
  return lists.flat();
}
