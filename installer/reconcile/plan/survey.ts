import { isKind, keyOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import { componentOf, MANAGED_BY_LABEL, MANAGER } from '../../../core/markers.js';
import type { Cluster } from '../../kube/cluster.js';
import { getObjects, listObjects, type LiveObjects } from '../../kube/objects.js';
import { ownReads, type Sources } from './sources.js';
import type { Survey } from './types.js';

const OURS = encodeURIComponent(`${MANAGED_BY_LABEL}=${MANAGER}`);
const OUR_CRDS = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions?labelSelector=${OURS}`;

/** Reads the inventory, the objects that it records and the `wanted` ones. */
export async function survey(
  cluster: Cluster,
  wanted: readonly ObjectRef[] = [],
  sources: Sources = ownReads(cluster),
): Promise<Survey> {
  const inventory = await sources.inventory();
  const entries = new Map(inventory?.objects.map((entry) => [keyOf(entry), entry]));
  // Of two versions of one object, the wanted one is read.
  const refs = inventory ? [...entries.values(), ...wanted] : await possible(wanted, sources);
  const isOurCrd = (ref: ObjectRef): boolean =>
    ref.kind === 'CustomResourceDefinition' && entries.has(keyOf(ref));
  const [crds, others] = await Promise.all([
    getCrds(cluster, refs.filter(isOurCrd)),
    getObjects(
      cluster,
      refs.filter((ref) => !isOurCrd(ref)),
    ),
  ]);
  return { inventory, entries, live: new Map([...crds, ...others]) };
}

/**
 * Before a first install most objects cannot exist, since their namespace does not. That holds for ours alone:
 * a user's chart may name a namespace on a cluster-scoped object.
 */
async function possible(refs: readonly ObjectRef[], sources: Sources): Promise<ObjectRef[]> {
  const mayExist = await Promise.all(
    refs.map(async (ref) => {
      const { namespace } = ref.metadata;
      return !namespace || !componentOf({ ...ref }) || sources.mayHave(namespace);
    }),
  );
  return refs.filter((_, index) => mayExist[index]);
}

/** CRDs are most of the bytes. Ours come as a raw list, which kubectl passes on without decoding it. */
async function getCrds(cluster: Cluster, refs: readonly ObjectRef[]): Promise<LiveObjects> {
  if (refs.length === 0) return new Map();
  const keys = new Set(refs.map(keyOf));
  const listed = (await listObjects(cluster, OUR_CRDS)).filter((crd) => keys.has(keyOf(crd)));
  const ours = new Map(listed.map((crd) => [keyOf(crd), crd]));
  const rest = await getObjects(
    cluster,
    refs.filter((ref) => !ours.has(keyOf(ref))),
  );
  return new Map([...ours, ...rest]);
}

/** The live objects among `wanted` that are being deleted, by themselves or with their namespace. */
export function beingDeleted(wanted: readonly ObjectRef[], { live }: Survey): Manifest[] {
  const found = wanted.flatMap((ref) => live.get(keyOf(ref)) ?? []);
  const marked = found.filter(({ metadata }) => metadata.deletionTimestamp);
  const namespaces = marked
    .filter((object) => isKind(object, 'Namespace'))
    .map(({ metadata }) => metadata.name);
  return found.filter(
    (object) => marked.includes(object) || namespaces.includes(object.metadata.namespace ?? ''),
  );
}

export function withoutObjects(found: Survey, gone: readonly Manifest[]): Survey {
  const keys = new Set(gone.map(keyOf));
  return { ...found, live: new Map([...found.live].filter(([key]) => !keys.has(key))) };
}
