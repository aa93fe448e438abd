import {
  groupOf,
  isKind,
  isWebhookConfiguration,
  keyOf,
  nameOf,
  ofKind,
  type Manifest,
} from '../../../core/manifest.js';
import { componentOf, isFromManifests } from '../../../core/markers.js';
import { knativeNamespaces } from '../../../core/settings.js';
import { refTo } from '../../kube/resources.js';
import { deleteObjects } from '../../kube/write.js';
import { removeAbandonedLeases } from '../../state/leases.js';
import { isOfLeavingSoftware } from '../plan/shared.js';
import type { ApplyPlan, Removal } from '../plan/types.js';
import type { Session } from '../session.js';
import { executeRemovals } from './prune.js';

/** Removes what would block or fight the new objects. Returns the removals that can wait until those are ready. */
export async function clearTheWay(session: Session, plan: ApplyPlan): Promise<Removal[]> {
  const urgent = plan.removals.filter(({ action, object }) => action === 'prune' && isInTheWay(object, plan));
  const existing = knativeNamespaces(plan.installation.settings).filter((name) =>
    plan.live.has(keyOf(refTo('Namespace', { name }))),
  );
  const startsAfresh = plan.objects.some(
    ({ object, action }) => action === 'create' && isKind(object, 'Deployment'),
  );

  await session.withRetry('removing leftovers', async (cluster) => {
    await deleteObjects(cluster, plan.orphans);
    await executeRemovals(cluster, urgent);
    for (const namespace of startsAfresh ? existing : []) await removeAbandonedLeases(cluster, namespace);
  });
  await waitUntilGone(session, plan.leaving);
  return plan.removals.filter((removal) => !urgent.includes(removal));
}

async function waitUntilGone(session: Session, leaving: readonly Manifest[]): Promise<void> {
  if (leaving.length === 0) return;
  await session.waitUntil('Waiting for earlier deletions', async (cluster) =>
    (await cluster.existing(leaving))
      .filter(({ metadata }) => metadata.deletionTimestamp)
      .map((object) => `${nameOf(object)}: is still being deleted`),
  );
}

function isInTheWay(object: Manifest, { installation, sharing, removals }: ApplyPlan): boolean {
  // It must be whole until the last look for its users. Only its gateway's node ports cannot wait.
  if (isOfLeavingSoftware(object, sharing) && !isKind(object, 'Service')) return false;
  if (isWebhookConfiguration(object)) return true;
  // Its controller is probably leaving with its CRD, and must clear its finalizers first.
  const leavingGroups = ofKind(
    removals.map((removal) => removal.object),
    'CustomResourceDefinition',
  ).map(({ spec }) => spec.group);
  if (isFromManifests(object) && leavingGroups.includes(groupOf(object))) return true;
  // From 1.15 Knative's own controller does net-certmanager's work, and the two would undo each other's.
  if (isKind(object, 'Deployment')) return componentOf(object) === 'net-certmanager';
  // An autoscaler that is leaving would undo the replica count that replaces it.
  if (isKind(object, 'HorizontalPodAutoscaler')) return true;
  const wanted = Object.values(installation.settings.ingress.service?.nodePorts ?? {});
  return (
    isKind(object, 'Service') &&
    (object.spec?.ports ?? []).some(({ nodePort }) => nodePort && wanted.includes(nodePort))
  );
}
