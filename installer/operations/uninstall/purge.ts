import pMap from 'p-map';
import { orError, Refused } from '../../../core/errors.js';
import { groupOf, isKind, keyOf, nameOf, typeOf, type Crd, type Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { THIRD_PARTIES } from '../../../releases/third-parties/index.js';
import { isMadeByEventing, isOfEventing } from '../../addons/eventing/objects.js';
import { isDerived, othersThan } from '../../addons/common/users.js';
import type { Session } from '../../engine/session.js';
import { isMadeByKnative } from '../../knative/patterns.js';
import { ApiError, isAnswer } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { isServing } from '../../kube/pods.js';
import { definedBy, RESOURCES } from '../../kube/resources.js';
import { listWhere } from '../../kube/served.js';
import { drain } from '../../engine/drain.js';

/** Owners come first, or their controllers would make again what is deleted. */
const OWNERS_FIRST = ['Service', 'DomainMapping', 'Route', 'Configuration', 'Revision'];

const GENERATED = [
  ['Deployment', 'serving.knative.dev/revision'],
  ['Service', 'serving.knative.dev/revision'],
  ['Service', 'serving.knative.dev/route'],
] as const;

export const isKnativeCrd = (crd: Crd): boolean =>
  componentOf(crd) === 'serving-crds' || componentOf(crd) === 'eventing';

/** Every object of these kinds, in every namespace. */
export async function objectsOf(cluster: Cluster, crds: readonly Crd[]): Promise<Manifest[]> {
  const rank = ({ spec }: Crd): number => -OWNERS_FIRST.toReversed().indexOf(spec.names.kind);
  const resources = crds.toSorted((a, b) => rank(a) - rank(b)).map(definedBy);
  const lists = await pMap(resources, (resource) => cluster.list(resource), { concurrency: 8 });
  return lists.flat();
}

/** Deletes every object of Knative's kinds, while its controllers can still clean up after them. */
export async function purgeObjects(
  session: Session,
  crds: readonly Crd[],
  ours: readonly Manifest[],
  lost: readonly Manifest[],
): Promise<void> {
  const shown = new Set([...lost, ...ours].map(keyOf));
  const isUnseen = (object: Manifest): boolean =>
    (groupOf(object) === 'serving.knative.dev' || isOfEventing(object)) &&
    !isMadeByKnative(object) &&
    !isMadeByEventing(object) &&
    !shown.has(keyOf(object));
  await drain(session, {
    title: 'Deleting the Knative Services',
    isAttended: ours.some(
      (object) => isKind(object, 'Deployment') && object.metadata.name === 'controller' && isServing(object),
    ),
    async read(cluster) {
      const left = await objectsOf(cluster, crds.filter(isKnativeCrd));
      const unseen = left.find(isUnseen);
      if (unseen)
        throw new Refused(
          `${nameOf(unseen)} has appeared since the purge began`,
          'To delete it too, run the same command again.',
        );
      if (left.length > 0) return left;
      // The garbage collector cannot follow an owner whose CRD is gone.
      const lists = await Promise.all(
        GENERATED.map(([kind, labelSelector]) => cluster.list(kind, { labelSelector })),
      );
      return [...lists.flat().filter(isMadeByKnative), ...(await madeByEventing(cluster, crds))];
    },
  });
}

/** What runs for an object of Eventing's CRDs, such as a source's adapter. Another CRD of its groups is not ours. */
async function madeByEventing(cluster: Cluster, crds: readonly Crd[]): Promise<Manifest[]> {
  const types = crds.filter(isKnativeCrd).map(definedBy).filter(isOfEventing).map(typeOf);
  if (types.length === 0) return [];
  return listWhere(cluster, [RESOURCES.Deployment, RESOURCES.Service], ({ metadata }) =>
    (metadata.ownerReferences ?? []).some((owner) => types.includes(typeOf(owner))),
  );
}

/** Other projects' CRDs that hold someone's objects, or may, each with the reason why it stays. */
export async function crdsInUse(
  cluster: Cluster,
  crds: readonly Crd[],
  ours: readonly Manifest[],
): Promise<Map<Crd, string>> {
  const isOthers = othersThan(ours);
  const isUser = (object: Manifest): boolean =>
    isOthers(object) && !THIRD_PARTIES.some((party) => isDerived(party, object));
  const reasons = await pMap(
    crds.filter((crd) => !isKnativeCrd(crd)),
    async (crd): Promise<[Crd, string][]> => {
      const objects = await orError(ApiError, objectsOf(cluster, [crd]), isAnswer);
      if (objects instanceof ApiError) return [[crd, `${nameOf(crd)} stays: ${objects.message}`]];
      const user = objects.find(isUser);
      return user ? [[crd, `${nameOf(crd)} stays: it holds ${nameOf(user)}`]] : [];
    },
    { concurrency: 8 },
  );
  return new Map(reasons.flat());
}

/** Deletes the CRDs, but for those that have come into use. Returns why each of those stays. */
export async function purgeCrds(
  session: Session,
  crds: readonly Crd[],
  ours: readonly Manifest[],
): Promise<Map<Crd, string>> {
  const held = await session.withRetry('reading custom resources', (cluster) =>
    crdsInUse(cluster, crds, ours),
  );
  const doomed = crds.filter((crd) => !held.has(crd));
  const read = (cluster: Cluster): Promise<Manifest[]> => cluster.existing(doomed);
  await drain(session, { title: 'Deleting the CRDs', isAttended: false, read });
  return held;
}
