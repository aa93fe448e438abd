import pMap from 'p-map';
import { orError } from '../../core/errors.js';
import { holdsData, keepAnnotationOf } from '../../core/keep.js';
import { isKind, keyOf, nameOf, type Manifest } from '../../core/manifest.js';
import { isCustomResource, isUsersOwn } from '../../core/markers.js';
import { listed } from '../../core/text.js';
import { ApiError, isAnswer } from '../kube/api-error.js';
import { isOurApply, managersOf, ownersOf } from './fields/owners.js';
import type { InventoryEntry } from './inventory.js';
import { wholeChange, type Lookups, type Removal, type RemovalScope } from './types.js';
import { ancestorsBy } from './use.js';

/** Of the objects that would go, those that hold data, cannot be made again, or are marked to stay. */
export async function findData(
  going: readonly Manifest[],
  { entries, deleteData, rules }: RemovalScope,
  lookups: Lookups,
): Promise<Removal[]> {
  const claims = deleteData ? new Map<string, string>() : await claimsByOwner(going, lookups);
  return going.flatMap((object) => {
    if (rules.isPurged?.(object)) return [];
    const mark = keepAnnotationOf(object);
    if (mark) return wholeChange(object, 'release', `it is marked ${mark}`);
    const reason = !deleteData && (dataIn(object, entries.get(keyOf(object))) ?? claims.get(keyOf(object)));
    return reason ? wholeChange(object, 'release', `${reason}, which only --delete-data deletes`) : [];
  });
}

function dataIn(object: Manifest, entry: InventoryEntry | undefined): string | undefined {
  if (holdsData(object)) return 'it holds data';
  // The controllers of an install make its own Secrets again.
  if (!isKind(object, 'Secret') || !isUsersOwn(object)) return undefined;
  const applied = managersOf(object).find(isOurApply)?.time;
  // Where the record does not say, it counts as created by us only if our last write was its creation.
  if (entry?.adopted ?? applied !== object.metadata.creationTimestamp)
    return entry?.adopted ? 'it was there before us' : 'it may have been there before us';
  const filled = Object.keys(object.data ?? {}).filter((key) => {
    const owners = ['data', 'stringData'].flatMap((field) => ownersOf(object, [field, key]));
    return owners.length === 0 || !owners.every(isOurApply);
  });
  return filled.length > 0 ? `someone else has filled in ${listed(filled)}` : undefined;
}

/** The garbage collector deletes a claim with its owner, such as a StatefulSet or a database. Why each owner stays. */
async function claimsByOwner(going: readonly Manifest[], lookups: Lookups): Promise<Map<string, string>> {
  const owners = going.filter(
    (object) =>
      isUsersOwn(object) &&
      (isKind(object, 'StatefulSet') || isKind(object, 'Pod') || isCustomResource(object)),
  );
  const namespaces = new Set(owners.map(({ metadata }) => metadata.namespace));
  const lists = new Map(
    await pMap(
      namespaces,
      async (namespace) =>
        [
          namespace,
          await orError(ApiError, lookups.list('PersistentVolumeClaim', { namespace }), isAnswer),
        ] as const,
      { concurrency: 8 },
    ),
  );
  const reasons = new Map<string, string>();
  const ownersOfClaim = ancestorsBy(lookups);
  const byUid = new Map(owners.map((object) => [object.metadata.uid, object]));
  for (const [namespace, claims] of lists) {
    if (claims instanceof ApiError) {
      // A team may not list the claims of the whole cluster, which only a cluster-scoped owner needs.
      for (const object of owners.filter(({ metadata }) => namespace && metadata.namespace === namespace))
        reasons.set(keyOf(object), `it may own a claim (${claims.message})`);
      continue;
    }
    for (const claim of claims) {
      for (const { metadata } of (await ownersOfClaim(claim)).chain) {
        const owner = byUid.get(metadata.uid);
        if (owner) reasons.set(keyOf(owner), `it owns ${nameOf(claim)}`);
      }
    }
  }
  return reasons;
}
