import {
  groupOf,
  isKind,
  isWebhookConfiguration,
  keyOf,
  nameOf,
  ofKind,
  type Manifest,
} from '../../../core/manifest.js';
import { componentOf, isDependency, isFromManifests } from '../../../core/markers.js';
import { knativeNamespaces } from '../../../core/settings.js';
import { thirdPartyNamed } from '../../../releases/third-parties/index.js';
import { prune, withPruned } from '../../engine/prune.js';
import { Session } from '../../engine/session.js';
import type { Removal } from '../../engine/types.js';
import { refTo } from '../../kube/resources.js';
import { deleteObjects } from '../../kube/write.js';
import { removeAbandonedLeases } from '../leases.js';
import type { ApplyPlan } from '../plan/types.js';

/** Removes what would block or fight the new objects. Returns the plan as it now stands. */
export async function removeObstacles<Plan extends ApplyPlan>(
  session: Session,
  plan: Plan,
  urgent: readonly Removal[],
): Promise<Plan> {
  const existing = knativeNamespaces(plan.installation.settings).filter((name) =>
    plan.live.has(keyOf(refTo('Namespace', { name }))),
  );
  const startsAfresh = plan.objects.some(
    ({ object, action }) => action === 'create' && isKind(object, 'Deployment'),
  );

  await session.withRetry('removing leftovers', (cluster) => deleteObjects(cluster, plan.orphans));
  const done = await prune(session, urgent, plan.scope);
  await session.withRetry('removing leftovers', async (cluster) => {
    for (const namespace of startsAfresh ? existing : []) await removeAbandonedLeases(cluster, namespace);
  });
  await waitUntilGone(session, plan.leaving);
  return withPruned(session, plan, urgent, done);
}

async function waitUntilGone(session: Session, leaving: readonly Manifest[]): Promise<void> {
  if (leaving.length === 0) return;
  await session.waitUntil('Waiting for earlier deletions', async (cluster) =>
    (await cluster.existing(leaving))
      .filter(({ metadata }) => metadata.deletionTimestamp)
      .map((object) => `${nameOf(object)}: is still being deleted`),
  );
}

/** True for an object that must go before the first write. */
export function isObstacle(object: Manifest, { installation, removals }: ApplyPlan): boolean {
  const component = componentOf(object);
  const isLeaving = isDependency(component) && !thirdPartyNamed(component).settingsIn(installation.settings);
  // Shared software stays until its users are checked once more. Only a Service whose node ports we need goes early.
  if (isLeaving && !isKind(object, 'Service')) return false;
  if (isWebhookConfiguration(object)) return true;
  // Its controller is probably leaving with its CRD, and must clear its finalizers first.
  const leavingGroups = ofKind(
    removals.map((removal) => removal.object),
    'CustomResourceDefinition',
  ).map(({ spec }) => spec.group);
  if (isFromManifests(object) && leavingGroups.includes(groupOf(object))) return true;
  // From 1.15 Knative's own controller does net-certmanager's work, and the two would undo each other's.
  if (isKind(object, 'Deployment')) return component === 'net-certmanager';
  // An autoscaler that is leaving would undo the replica count that replaces it.
  if (isKind(object, 'HorizontalPodAutoscaler')) return true;
  const wanted = Object.values(installation.settings.ingress.service?.nodePorts ?? {});
  return (
    isKind(object, 'Service') &&
    (object.spec?.ports ?? []).some(({ nodePort }) => nodePort && wanted.includes(nodePort))
  );
}
