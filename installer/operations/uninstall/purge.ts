import pMap from 'p-map';
import { groupOf, isKind, keyOf, nameOf, type Manifest, type Typed } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { isServing } from '../../state/pods.js';
import type { Cluster } from '../../kube/cluster.js';
import { getObjects, listObjects } from '../../kube/objects.js';
import type { Session } from '../../reconcile/session.js';
import { drain } from './drain.js';

type Crd = Typed<'CustomResourceDefinition'>;

/** Owners come first, or their controllers would make again what is deleted. */
const OWNERS_FIRST = ['Service', 'DomainMapping', 'Route', 'Configuration', 'Revision'];

const GENERATED = [
  '/apis/apps/v1/deployments?labelSelector=serving.knative.dev/revision',
  '/api/v1/services?labelSelector=serving.knative.dev/revision',
  '/api/v1/services?labelSelector=serving.knative.dev/route',
];

export const isKnativeCrd = (crd: Crd): boolean => componentOf(crd) === 'serving-crds';

/** Every object of these kinds, in every namespace. */
export async function objectsOf(cluster: Cluster, crds: readonly Crd[]): Promise<Manifest[]> {
  const rank = ({ spec }: Crd): number => -OWNERS_FIRST.toReversed().indexOf(spec.names.kind);
  const pathOf = ({ spec }: Crd): string =>
    `/apis/${spec.group}/${spec.versions.find(({ served }) => served)?.name}/${spec.names.plural}`;
  const paths = crds.toSorted((a, b) => rank(a) - rank(b)).map(pathOf);
  const lists = await pMap(paths, (path) => listObjects(cluster, path), { concurrency: 4 });
  return lists.flat();
}

/** Deletes every object of Knative's kinds, while its controllers can still clean up after them. */
export async function purgeObjects(
  session: Session,
  crds: readonly Crd[],
  ours: readonly Manifest[],
): Promise<void> {
  const { cluster } = session;
  await drain(session, {
    title: 'Deleting the Knative Services',
    isAttended: ours.some(
      (object) => isKind(object, 'Deployment') && object.metadata.name === 'controller' && isServing(object),
    ),
    async read() {
      const left = await objectsOf(cluster, crds.filter(isKnativeCrd));
      if (left.length > 0) return left;
      // The garbage collector cannot follow an owner whose CRD is gone.
      return (await Promise.all(GENERATED.map((path) => listObjects(cluster, path))))
        .flat()
        .filter(isMadeByKnative);
    },
  });
}

/** Deletes our CRDs, but for another project's that still hold someone's objects. Returns why each of those stays. */
export async function purgeCrds(
  session: Session,
  crds: readonly Crd[],
  ours: readonly Manifest[],
): Promise<string[]> {
  const known = new Set(ours.map(keyOf));
  const others = crds.filter((crd) => !isKnativeCrd(crd));
  const foreign = (
    await session.persist('reading custom resources', (cluster) => objectsOf(cluster, others))
  ).filter(
    (object) => !known.has(keyOf(object)) && !isMadeByKnative(object) && object.kind !== 'IstioOperator',
  );
  const userOf = ({ spec }: Crd): Manifest | undefined =>
    foreign.find((object) => groupOf(object) === spec.group && object.kind === spec.names.kind);
  const doomed = crds.filter((crd) => !userOf(crd));
  await drain(session, {
    title: 'Deleting the CRDs',
    isAttended: false,
    read: async () => [...(await getObjects(session.cluster, doomed)).values()],
  });
  return crds.flatMap((crd) => {
    const user = userOf(crd);
    return user ? `${nameOf(crd)} stays: it holds ${nameOf(user)}` : [];
  });
}

function isMadeByKnative({ metadata }: Manifest): boolean {
  return (
    metadata.ownerReferences?.some((owner) =>
      /^(serving|\w+\.internal)\.knative\.dev$/.test(groupOf(owner)),
    ) ?? false
  );
}
