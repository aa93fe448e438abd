import {
  groupOf,
  isKind,
  isWebhookConfiguration,
  keyOf,
  nameOf,
  ofKind,
  type Manifest,
} from '../../core/manifest.js';
import {
  COMPONENT_LABEL,
  componentOf,
  isFromManifests,
  isThirdParty,
  MANAGED_BY_LABEL,
  PHASE_LABEL,
} from '../../core/markers.js';
import { knativeNamespaces } from '../../core/settings.js';
import type { Cluster } from '../kube/cluster.js';
import { refTo } from '../kube/resources.js';
import { deleteObjects, forEach, patchObject } from '../kube/write.js';
import { isOurApply, ownersOf } from './fields/owners.js';
import { removeAbandonedLeases } from '../knative/leases.js';
import { lookupsIn } from '../operations/apply/plan.js';
import { planDeletions } from './removals.js';
import { describeUse, findInUse, isOfLeavingSoftware } from '../addons/shared.js';
import { prunedBy, type ApplyPlan, type InUse, type Removal, type SharedScope } from './types.js';
import type { Session } from './session.js';

const MARKERS = [MANAGED_BY_LABEL, COMPONENT_LABEL, PHASE_LABEL];

/** Carries out these of a plan's removals, but for what has come into use. Returns the plan as it was carried out. */
export async function prune(
  session: Session,
  plan: ApplyPlan,
  removals: readonly Removal[],
): Promise<ApplyPlan> {
  if (removals.length === 0) return plan;
  return session.progress.step('Pruning', async () => {
    const newUse = await findNewUse(session, prunedBy(removals), plan.sharing);
    const goes = ({ object }: Removal): boolean => !newUse.some(({ objects }) => objects.includes(object));
    const done = await session.withRetry('pruning', (cluster) =>
      executeRemovals(cluster, removals.filter(goes)),
    );
    const warnings = newUse.map((each) => describeUse(each));
    for (const warning of warnings) session.progress.warn(warning);
    return {
      ...plan,
      removals: plan.removals
        .filter(goes)
        .map((removal) => done.find(({ object }) => object === removal.object) ?? removal),
      kept: [...plan.kept, ...newUse],
      warnings: [...plan.warnings, ...warnings],
    };
  });
}

/** Looks for users again, because the plan may be minutes old. */
export async function findNewUse(
  session: Session,
  going: readonly Manifest[],
  scope: SharedScope,
): Promise<InUse[]> {
  if (scope.removeShared) return [];
  return session.withRetry('looking for users', (cluster) => findInUse(going, scope, lookupsIn(cluster)));
}

/** Carries out removals, namespaces last. It is safe to repeat, and returns what it did. */
export async function executeRemovals(cluster: Cluster, removals: readonly Removal[]): Promise<Removal[]> {
  const live = await cluster.getAll(removals.map(({ object }) => object));
  const present = removals.filter(
    ({ object }) => live.get(keyOf(object))?.metadata.uid === object.metadata.uid,
  );
  // A namespace is looked at again, because the plan may be minutes old.
  const done = [
    ...(await planDeletions(prunedBy(present), lookupsIn(cluster))),
    ...present.filter(({ action }) => action === 'release'),
  ];
  const objectsTo = (wanted: Removal['action'], areNamespaces: boolean): Manifest[] =>
    done
      .filter(({ action, object }) => action === wanted && isKind(object, 'Namespace') === areNamespaces)
      .map(({ object }) => object);

  // A configuration whose webhook has gone would refuse requests.
  const others = objectsTo('prune', false);
  await deleteObjects(cluster, others.filter(isWebhookConfiguration));
  await deleteObjects(
    cluster,
    others.filter((object) => !isWebhookConfiguration(object)),
  );
  await deleteObjects(cluster, objectsTo('prune', true));
  const marked = objectsTo('release', false).filter(({ metadata }) => metadata.labels?.[COMPONENT_LABEL]);
  await forEach([...marked, ...objectsTo('release', true)], (object) => {
    const ours = isKind(object, 'Namespace') ? ourLabels(object) : MARKERS;
    return patchObject(cluster, object, {
      metadata: { labels: Object.fromEntries(ours.map((label) => [label, null])) },
    });
  });
  return done;
}

/** The labels that only we have set. Another project's namespace keeps those that its own manifest gave it. */
function ourLabels(namespace: Manifest): string[] {
  const labels = Object.keys(namespace.metadata.labels ?? {}).filter((label) => {
    const owners = ownersOf(namespace, ['metadata', 'labels', label]);
    return owners.length > 0 && owners.every(isOurApply);
  });
  return [...new Set([...MARKERS, ...(isThirdParty(componentOf(namespace)) ? [] : labels)])];
}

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
