import pMap from 'p-map';
import { groupOf, isKind, keyOf, nameOf, type Manifest, type Typed } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import type { Cluster } from '../../kube/cluster.js';
import { definedBy } from '../../kube/resources.js';
import type { Session } from '../../reconcile/session.js';
import { isServing } from '../../state/pods.js';
import { drain } from './drain.js';

type Crd = Typed<'CustomResourceDefinition'>;

/** Owners come first, or their controllers would make again what is deleted. */
const OWNERS_FIRST = ['Service', 'DomainMapping', 'Route', 'Configuration', 'Revision'];

const GENERATED = [
  ['Deployment', 'serving.knative.dev/revision'],
  ['Service', 'serving.knative.dev/revision'],
  ['Service', 'serving.knative.dev/route'],
] as const;

export const isKnativeCrd = (crd: Crd): boolean => componentOf(crd) === 'serving-crds';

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
): Promise<void> {
  await drain(session, {
    title: 'Deleting the Knative Services',
    isAttended: ours.some(
      (object) => isKind(object, 'Deployment') && object.metadata.name === 'controller' && isServing(object),
    ),
    async read(cluster) {
      const left = await objectsOf(cluster, crds.filter(isKnativeCrd));
      if (left.length > 0) return left;
      // The garbage collector cannot follow an owner whose CRD is gone.
      return (
        await Promise.all(GENERATED.map(([kind, labelSelector]) => cluster.list(kind, { labelSelector })))
      )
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
    await session.withRetry('reading custom resources', (cluster) => objectsOf(cluster, others))
  ).filter(
    (object) => !known.has(keyOf(object)) && !isMadeByKnative(object) && object.kind !== 'IstioOperator',
  );
  const userOf = ({ spec }: Crd): Manifest | undefined =>
    foreign.find((object) => groupOf(object) === spec.group && object.kind === spec.names.kind);
  const doomed = crds.filter((crd) => !userOf(crd));
  await drain(session, {
    title: 'Deleting the CRDs',
    isAttended: false,
    read: async (cluster) => [...(await cluster.getAll(doomed)).values()],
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
