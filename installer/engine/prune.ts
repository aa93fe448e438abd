import { isKind, isWebhookConfiguration, keyOf, nameOf, ofKind, type Manifest } from '../../core/manifest.js';
import {
  COMPONENT_LABEL,
  componentOf,
  isCustomResource,
  isThirdParty,
  isUsersOwn,
  MANAGED_BY_LABEL,
  OWNER_ANNOTATION,
  PHASE_LABEL,
} from '../../core/markers.js';
import { ignoring } from '../kube/api-error.js';
import { Cluster } from '../kube/cluster.js';
import { hasRollout } from '../kube/pods.js';
import { Deadline } from '../kube/retry.js';
import { deleteObject, forEach, patchObject } from '../kube/write.js';
import { drain } from './drain.js';
import { isOurApply, ownersOf } from './fields/owners.js';
import { ownerOf } from './ownership.js';
import { lookupsIn } from './plan.js';
import { planRemovals } from './removals.js';
import { Session } from './session.js';
import {
  prunedBy,
  type Changes,
  type Kept,
  type Removal,
  type Removals,
  type RemovalScope,
} from './types.js';
import { keptFor, mayRun, usableAmong, usedAs, usesOf } from './use.js';

const MARKERS = [MANAGED_BY_LABEL, COMPONENT_LABEL, PHASE_LABEL];
/** How long a controller that is about to go gets to clear its finalizers. */
const FINALIZERS_MS = 15_000;

export interface PruneOptions {
  /** Waits until each object is gone, and removes the finalizers that no controller clears. */
  readonly isThorough?: boolean;
}

/**
 * Carries out removals, after another look at each, since the plan may be minutes old. It never deletes more than was
 * planned, is safe to repeat, and returns what it did.
 */
export async function prune(
  session: Session,
  planned: readonly Removal[],
  scope: RemovalScope,
  { isThorough }: PruneOptions = {},
): Promise<Pick<Removals, 'removals' | 'kept'>> {
  if (planned.length === 0) return { removals: [], kept: [] };
  const { removals, kept, conversions, refusals } = await session.withRetry('pruning', (cluster) =>
    recheckRemovals(cluster, planned, scope),
  );
  if (refusals[0]) throw refusals[0];
  await session.withRetry('pruning', async (cluster) => {
    await forEach(
      removals.filter(({ action }) => action === 'release'),
      ({ object }) => disown(cluster, object),
    );
    await forEach(conversions, ({ object, patch = [] }) => patchObject(cluster, object, patch));
  });

  let rest = prunedBy(removals);
  async function remove(title: string, isDue: (object: Manifest) => boolean): Promise<Manifest[]> {
    const due = rest.filter(isDue);
    rest = rest.filter((object) => !isDue(object));
    if (due.length === 0) return due;
    await session.withRetry(title.toLowerCase(), (cluster) =>
      forEach(due, (object) =>
        ignoring(['Conflict'], deleteObject(cluster, object, { uid: object.metadata.uid })),
      ),
    );
    if (isThorough)
      await drain(session, { title, isAttended: true, read: (cluster) => stillThere(cluster, due) });
    return due;
  }
  const isContainer = (object: Manifest): boolean =>
    isKind(object, 'Namespace') || isKind(object, 'CustomResourceDefinition');

  // A configuration whose webhook has gone would refuse requests.
  await remove('Removing the webhook configurations', isWebhookConfiguration);
  const custom = await remove('Removing the custom resources', isCustomResource);
  if (rest.some(hasRollout))
    await waitAtMost(session, FINALIZERS_MS, 'Waiting for the finalizers', (cluster) =>
      stillThere(cluster, custom),
    );
  // Kubernetes applies such a role anew when one that it gathers goes, which would bring it back.
  await remove(
    'Removing the aggregated roles',
    (object) => isKind(object, 'ClusterRole') && object.aggregationRule !== undefined,
  );
  await remove('Removing the workloads', (object) => !usedAs(object) && !isContainer(object));

  const held = await waitForUsers(session, rest);
  const namespaces = new Set(
    held.flatMap(({ objects }) => objects.map(({ metadata }) => metadata.namespace)),
  );
  const stays = new Set([
    ...held.flatMap(({ objects }) => objects),
    ...ofKind(rest, 'Namespace').filter(({ metadata }) => namespaces.has(metadata.name)),
  ]);
  held.push(
    ...ofKind([...stays], 'Namespace').map((namespace) =>
      keptFor(namespace, 'it holds what a pod still uses'),
    ),
  );
  await remove('Removing the configuration', (object) => !isContainer(object) && !stays.has(object));
  await remove('Removing the namespaces and CRDs', (object) => !stays.has(object));
  return { removals: removals.filter(({ object }) => !stays.has(object)), kept: [...kept, ...held] };
}

/** Prunes as a step of a run, and returns the plan as it then stands. */
export async function pruneStep<Plan extends Changes>(
  session: Session,
  plan: Plan,
  planned: readonly Removal[],
): Promise<Plan> {
  if (planned.length === 0) return plan;
  const done = await session.progress.step('Pruning', () => prune(session, planned, plan.scope));
  return withPruned(session, plan, planned, done);
}

/** The changes with what `prune` did in place of what was planned for it. It tells where the two differ. */
export function withPruned<Plan extends Changes>(
  { progress }: Session,
  plan: Plan,
  planned: readonly Removal[],
  done: Pick<Removals, 'removals' | 'kept'>,
): Plan {
  const pruned = new Set(prunedBy(planned).map(keyOf));
  const known = new Set(plan.warnings);
  const warnings = [
    ...done.kept.map(({ message }) => message),
    ...describeDisowned(done.removals.filter(({ object }) => pruned.has(keyOf(object)))),
  ].filter((warning) => !known.has(warning));
  for (const warning of warnings) progress.warn(warning);
  const replaced = new Set(planned);
  return {
    ...plan,
    removals: [...plan.removals.filter((removal) => !replaced.has(removal)), ...done.removals],
    kept: [...plan.kept, ...done.kept],
    warnings: [...plan.warnings, ...warnings],
  };
}

export function describeDisowned(removals: readonly Removal[]): string[] {
  return removals
    .filter(({ action }) => action === 'release')
    .map(({ object, reason }) => `${nameOf(object)} stays: ${reason}`);
}

async function recheckRemovals(
  cluster: Cluster,
  planned: readonly Removal[],
  scope: RemovalScope,
): Promise<Removals> {
  const live = await cluster.getAll(planned.map(({ object }) => object));
  const present = planned.flatMap((removal) => {
    const now = live.get(keyOf(removal.object));
    // Another owner may have taken it meanwhile.
    if (!now || now.metadata.uid !== removal.object.metadata.uid || ownerOf(now) !== ownerOf(removal.object))
      return [];
    const labels = { ...removal.object.metadata.labels, ...now.metadata.labels };
    return { ...removal, object: { ...now, metadata: { ...now.metadata, labels } } };
  });
  const again = await planRemovals(prunedBy(present), scope, lookupsIn(cluster));
  return { ...again, removals: [...again.removals, ...present.filter(({ action }) => action === 'release')] };
}

async function stillThere(cluster: Cluster, objects: readonly Manifest[]): Promise<Manifest[]> {
  const uids = new Set(objects.map(({ metadata }) => metadata.uid));
  return (await cluster.existing(objects)).filter(({ metadata }) => uids.has(metadata.uid));
}

/** Gives the pods that are on their way out time to end. Returns what they then still use. */
async function waitForUsers(session: Session, objects: readonly Manifest[]): Promise<Kept[]> {
  const usable = usableAmong(objects);
  const keys = new Set(usable.map(({ key }) => key));
  const namespaces = [...new Set(usable.map(({ namespace }) => namespace))];
  const pods = await waitAtMost(
    session,
    session.deadline.remaining / 2,
    'Waiting for pods to stop',
    async (cluster) =>
      (await Promise.all(namespaces.map((namespace) => cluster.list('Pod', { namespace }))))
        .flat()
        .filter((pod) => mayRun(pod) && usesOf(pod).some((key) => keys.has(key))),
  );
  return usable.flatMap(({ object, key }) => {
    const pod = pods.find((each) => usesOf(each).includes(key));
    return pod ? keptFor(object, `${nameOf(pod)} still uses it`) : [];
  });
}

/** Waits until `read` finds nothing, or the time is over. Returns what it found last. */
async function waitAtMost(
  session: Session,
  milliseconds: number,
  title: string,
  read: (cluster: Cluster) => Promise<Manifest[]>,
): Promise<Manifest[]> {
  const patience = new Deadline(Math.min(milliseconds, session.deadline.remaining / 2));
  let found = await session.withRetry(title.toLowerCase(), read);
  if (found.length === 0) return found;
  await session.waitUntil(title, async (cluster) => {
    found = await read(cluster);
    return patience.hasPassed ? [] : found.map((object) => `${nameOf(object)}: is still there`);
  });
  return found;
}

function disown(cluster: Cluster, object: Manifest): Promise<unknown> {
  const ours = isKind(object, 'Namespace') ? ourLabels(object) : componentOf(object) ? MARKERS : [];
  const labels = Object.fromEntries(ours.map((label) => [label, null]));
  return patchObject(cluster, object, { metadata: { labels, annotations: { [OWNER_ANNOTATION]: null } } });
}

/** The labels that only we have set. A namespace from someone's manifest keeps those that it gave it. */
function ourLabels(namespace: Manifest): string[] {
  const labels = Object.keys(namespace.metadata.labels ?? {}).filter((label) => {
    const owners = ownersOf(namespace, ['metadata', 'labels', label]);
    return owners.length > 0 && owners.every(isOurApply);
  });
  return [
    ...new Set([
      ...MARKERS,
      ...(isThirdParty(componentOf(namespace)) || isUsersOwn(namespace) ? [] : labels),
    ]),
  ];
}
