import pMap from 'p-map';
import { isKind, keyOf, typeOf, type Manifest } from '../../core/manifest.js';
import type { Cluster } from '../kube/cluster.js';
import { refTo } from '../kube/resources.js';
import { storedResources } from '../kube/served.js';
import { isWrittenOnlyBy } from './fields/owners.js';
import type { RemovalRules } from './types.js';

/** These names are reserved: a controller makes each again in every namespace. */
const RESERVED = [
  'ServiceAccount/default',
  'ConfigMap/kube-root-ca.crt',
  'ConfigMap/openshift-service-ca.crt',
];

const PLATFORM_MANAGERS =
  /^(kube-controller-manager|k3s|kubelite|openshift-controller-manager|openshift\.io\/.*)$/;

/** Everything in a namespace, but for what the garbage collector is about to delete. It rejects unless it sees all. */
export async function namespaceContents(cluster: Cluster, namespace: string): Promise<Manifest[]> {
  const resources = (await storedResources(cluster)).filter(
    ({ namespaced, kind }) => namespaced && kind !== 'Event',
  );
  const lists = await pMap(resources, (kind) => cluster.list(kind, { namespace }), { concurrency: 16 });
  return withoutGarbage(lists.flat(), new Set(resources.map(typeOf)));
}

/** Without the objects whose owner is gone. An owner is gone if its type was listed and it is not in the list. */
function withoutGarbage(objects: Manifest[], listedTypes: ReadonlySet<string>): Manifest[] {
  const present = new Set(objects.map(({ metadata }) => metadata.uid));
  const left = objects.filter(
    ({ metadata: { ownerReferences: owners = [] } }) =>
      owners.length === 0 ||
      owners.some((owner) => present.has(owner.uid) || !listedTypes.has(typeOf(owner))),
  );
  return left.length < objects.length ? withoutGarbage(left, listedTypes) : left;
}

/** Of a namespace's contents, what would be lost with it although it is not `going` itself. */
export function foreignContents(
  contents: readonly Manifest[],
  going: readonly Manifest[],
  rules: RemovalRules,
): Manifest[] {
  const keys = new Set(going.map(keyOf));
  const isDisposable = (object: Manifest): boolean =>
    keys.has(keyOf(object)) ||
    object.metadata.deletionTimestamp !== undefined ||
    isOfPlatform(object, keys) ||
    rules.isGenerated?.(object) === true;
  // The namespace's own removal is still undecided, so being owned by it does not count.
  const gone = [...going.filter((object) => !isKind(object, 'Namespace')), ...contents.filter(isDisposable)];
  return withoutDependents(
    contents.filter((object) => !isDisposable(object)),
    new Set(gone.map(({ metadata }) => metadata.uid)),
  );
}

function withoutDependents(objects: Manifest[], gone: ReadonlySet<string | undefined>): Manifest[] {
  const goesToo = ({ metadata: { ownerReferences: owners = [] } }: Manifest): boolean =>
    owners.length > 0 && owners.every(({ uid }) => gone.has(uid));
  const dependents = objects.filter(goesToo).map(({ metadata }) => metadata.uid);
  if (dependents.length === 0) return objects;
  return withoutDependents(
    objects.filter((object) => !goesToo(object)),
    new Set([...gone, ...dependents]),
  );
}

/** True for what the platform is known to have made by itself. */
function isOfPlatform(object: Manifest, going: ReadonlySet<string>): boolean {
  if (RESERVED.includes(`${typeOf(object)}/${object.metadata.name}`)) return true;
  const { name, namespace, annotations = {} } = object.metadata;
  const isByPlatform = isWrittenOnlyBy(object, (manager) => PLATFORM_MANAGERS.test(manager));
  if (isKind(object, 'Endpoints'))
    return isByPlatform || going.has(keyOf(refTo('Service', { name, namespace })));
  if (isKind(object, 'ServiceAccount')) return isByPlatform && ['builder', 'deployer'].includes(name);
  if (isKind(object, 'RoleBinding')) return isByPlatform;
  if (!isKind(object, 'Secret')) return false;
  if (object.type === 'kubernetes.io/dockercfg') return isByPlatform;
  const account = refTo('ServiceAccount', {
    name: annotations['kubernetes.io/service-account.name'] ?? '',
    namespace,
  });
  return object.type === 'kubernetes.io/service-account-token' && (isByPlatform || going.has(keyOf(account)));
}
