import { orError } from '../../core/errors.js';
import { isKind, keyOf, nameOf, type Manifest, type ObjectRef } from '../../core/manifest.js';
import { ApiError, isAnswer } from '../kube/api-error.js';
import { hasFinished, isLive, podSpecOf, sourcesOf, type Pod } from '../kube/pods.js';
import { refTo } from '../kube/resources.js';
import type { Kept, Lookups, RemovalScope } from './types.js';

/** A workload at zero has no pod to show what it will need. */
export const USER_KINDS = ['Pod', 'Deployment', 'StatefulSet', 'DaemonSet', 'CronJob'] as const;

interface Ancestors {
  /** The object's owner, that one's owner, and so on, as far as they can be read. */
  readonly chain: readonly Manifest[];
  /** The last one's owner is gone, so the garbage collector is about to delete them. */
  readonly isGarbage: boolean;
}

/** Follows owner references, and reads each owner once. */
export function ancestorsBy(lookups: Lookups): (object: Manifest) => Promise<Ancestors> {
  const reads = new Map<string, Promise<Manifest | undefined | ApiError>>();
  return async (object) => {
    const chain: Manifest[] = [];
    for (let child = object; ;) {
      const { ownerReferences = [], namespace } = child.metadata;
      const reference = ownerReferences.find(({ controller }) => controller) ?? ownerReferences[0];
      if (!reference || chain.some(({ metadata }) => metadata.uid === reference.uid))
        return { chain, isGarbage: false };
      const { apiVersion, kind, name, uid } = reference;
      const ref = { apiVersion, kind, metadata: { name, namespace } };
      if (!reads.has(uid)) reads.set(uid, orError(ApiError, lookups.get(ref)));
      const owner = await reads.get(uid);
      if (owner instanceof ApiError)
        return { chain: [...chain, { ...ref, metadata: { ...ref.metadata, uid } }], isGarbage: false };
      if (owner?.metadata.uid !== uid) return { chain, isGarbage: ownerReferences.length === 1 };
      chain.push((child = owner));
    }
  };
}

/** The object that a pod names in order to use this one, if a pod can. */
export function usedAs(object: Manifest): ObjectRef | undefined {
  if (isKind(object, 'PersistentVolume')) {
    const { name, namespace } = object.spec?.claimRef ?? {};
    return name ? refTo('PersistentVolumeClaim', { name, namespace }) : undefined;
  }
  const kinds = ['ConfigMap', 'Secret', 'ServiceAccount', 'PersistentVolumeClaim'] as const;
  return kinds.some((kind) => isKind(object, kind)) ? object : undefined;
}

/** Those of the objects that a pod can use, each with the key and the namespace of what it would name. */
export function usableAmong(
  objects: readonly Manifest[],
): { object: Manifest; key: string; namespace?: string }[] {
  return objects.flatMap((object) => {
    const ref = usedAs(object);
    return ref ? [{ object, key: keyOf(ref), namespace: ref.metadata.namespace }] : [];
  });
}

/** The keys of all that a pod, or the pods of a workload of any kind, would name. */
export function usesOf(user: Manifest): string[] {
  const pod = podSpecOf(user);
  if (!pod) return [];
  const { volumes = [], imagePullSecrets = [], serviceAccountName } = pod;
  const sources = [...sourcesOf(pod), ...volumes.flatMap(({ projected }) => projected?.sources ?? [])];
  const names = {
    ConfigMap: sources.map(({ configMap }) => configMap?.name),
    Secret: [
      ...[...sources.map(({ secret }) => secret), ...imagePullSecrets].map((secret) => secret?.name),
      ...volumes.map(({ csi }) => csi?.nodePublishSecretRef?.name),
    ],
    PersistentVolumeClaim: volumes.map(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName),
    ServiceAccount: [serviceAccountName],
  };
  const { namespace } = user.metadata;
  return Object.entries(names).flatMap(([kind, all]) =>
    all.flatMap((name) => (name ? keyOf({ apiVersion: 'v1', kind, metadata: { name, namespace } }) : [])),
  );
}

/** True for a pod whose containers may still run. One that is past its grace period is on a lost node. */
export function mayRun(pod: Pod): boolean {
  const { deletionTimestamp } = pod.metadata;
  return !hasFinished(pod) && !(deletionTimestamp && Date.parse(deletionTimestamp) < Date.now());
}

/** Of the objects that would go, those that a pod or a workload goes on using, or may. */
export async function findUsed(
  going: readonly Manifest[],
  { staying, changing, alsoGoing = [] }: RemovalScope,
  lookups: Lookups,
): Promise<Kept[]> {
  const usable = usableAmong(going);
  if (usable.length === 0) return [];
  const keys = new Set(usable.map(({ key }) => key));
  const leaving = new Set([...going, ...alsoGoing].map(keyOf));
  const ancestorsOf = ancestorsBy(lookups);
  const users = new Map<string, string>();
  const note = (user: Manifest, named = user): void => {
    for (const key of usesOf(user)) if (!users.has(key)) users.set(key, `${nameOf(named)} uses it`);
  };
  for (const object of staying) note(object);

  for (const namespace of new Set(usable.map((each) => each.namespace))) {
    const lists = await orError(
      ApiError,
      Promise.all(USER_KINDS.map((kind) => lookups.list(kind, { namespace }))),
      isAnswer,
    );
    if (lists instanceof ApiError) {
      for (const { key } of usable.filter((each) => each.namespace === namespace))
        users.set(key, `its users cannot be listed (${lists.message})`);
      continue;
    }
    for (const user of lists.flat()) {
      if ((isKind(user, 'Pod') && !isLive(user)) || !usesOf(user).some((key) => keys.has(key))) continue;
      const { chain, isGarbage } = await ancestorsOf(user);
      // What is being rewritten counts as it will be, and is looked at again before the deletion.
      const ends = [user, ...chain].some(
        (each) => leaving.has(keyOf(each)) || changing?.has(keyOf(each)) || each.metadata.deletionTimestamp,
      );
      if (!ends && !isGarbage) note(user, chain.at(-1));
    }
  }
  return usable.flatMap(({ object, key }) => (users.has(key) ? keptFor(object, users.get(key)) : []));
}

export function keptFor(object: Manifest, reason = ''): Kept {
  return {
    objects: [object],
    message: `${nameOf(object)} stays: ${reason}; a later run deletes it once it is unused`,
  };
}
