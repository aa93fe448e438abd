import { keyOf, nameOf, type Manifest } from '../../core/manifest.js';
import { listed } from '../../core/text.js';
import { Cluster } from '../kube/cluster.js';
import { definedBy } from '../kube/resources.js';
import { servedThroughServices } from './conversions.js';
import { planObjects } from './diff.js';
import { dryRun, NO_RIGHT, withDefaults } from './dry-run.js';
import { isForeignObject, planForeignObjects, planRestore } from './foreign-fields.js';
import { distinct, recordTooLarge, type InventoryEntry } from './inventory.js';
import { namespaceContents } from './namespaces.js';
import { tryEditedObjects } from './new-objects.js';
import { isOurs, ownedElsewhere } from './ownership.js';
import { conflicting, missingForeignObject, rejected } from './refusals.js';
import { planRemovals } from './removals.js';
import {
  wholeChange,
  type ChangeFlags,
  type Changes,
  type Difference,
  type ForeignChange,
  type Found,
  type Lookups,
  type ObjectSet,
  type Removal,
} from './types.js';

export function lookupsIn(cluster: Cluster): Lookups {
  return {
    get: (ref) => cluster.get(ref),
    list: (kind, query) => cluster.list(kind, query),
    dryRun: (object) => dryRun(cluster, object),
    withDefaults: (desired, live) => withDefaults(cluster, desired, live),
    namespaceContents: (namespace) => namespaceContents(cluster, namespace),
    customObjects: (crd) => cluster.list(definedBy(crd)),
    servedThroughServices: () => servedThroughServices(cluster),
  };
}

/** Works out what applying a set would do, and why it would be refused. `external` are changes that others make for it. */
export async function planChanges(
  set: ObjectSet,
  found: Found,
  lookups: Lookups,
  flags: ChangeFlags,
  external: readonly Difference[] = [],
): Promise<Changes> {
  const { owner, rules, foreignFields: partial = [], leftovers = [] } = set;
  const isForeign = (object: Manifest): boolean => isForeignObject(object, found, owner);
  const objects = await planObjects(
    { ...set, objects: set.objects.filter((each) => !isForeign(each)) },
    found,
    lookups,
  );
  const { going, disowned, fieldsToRestore, left, retained } = sortDropped(set, found, flags);
  const foreign = [
    ...set.objects.filter(isForeign),
    ...partial.filter((each) => found.live.has(keyOf(each))),
  ];
  const foreignFields = [...planForeignObjects(foreign, found, rules), ...fieldsToRestore];
  const differences = [...objects, ...foreignFields, ...external];

  const scope = { rules, entries: found.entries, staying: set.objects, deleteData: flags.deleteData };
  const changing = new Set(
    objects.filter(({ action }) => action !== 'none').map(({ object }) => keyOf(object)),
  );
  const [removals, tried] = await Promise.all([
    planRemovals([...going, ...leftovers], { ...scope, changing }, lookups),
    tryEditedObjects(set, differences, found, lookups),
  ]);
  const refusals = [
    !flags.forceConflicts && ownedElsewhere(objects, owner),
    missingForeignObject(set, found),
    recordTooLarge(
      distinct([
        ...found.entries.values(),
        ...objects.map(({ entry }) => entry),
        ...foreignFields.flatMap(({ entry }) => entry ?? []),
      ]),
    ),
    ...removals.refusals,
    rejected([...objects, ...foreignFields, ...tried]),
    !flags.forceConflicts && conflicting(differences),
  ];
  const unasked = objects
    .filter(({ unverified }) => unverified === NO_RIGHT)
    .map(({ object }) => nameOf(object));
  return {
    ...removals,
    objects,
    foreignFields,
    removals: [...removals.removals, ...disowned],
    scope,
    left,
    retained,
    refusals: refusals.filter((refusal) => typeof refusal === 'object'),
    warnings: [
      ...(unasked.length > 0
        ? [`${NO_RIGHT}, so this cannot tell exactly what the API server would change in ${listed(unasked)}`]
        : []),
      ...removals.kept.map(({ message }) => message),
    ],
  };
}

/** Every object that would change, in the order of the work. */
export function differencesIn({ foreignFields, objects, conversions, removals }: Changes): Difference[] {
  return [...foreignFields, ...objects, ...conversions, ...removals].filter(
    ({ action }) => action !== 'none',
  );
}

interface Dropped {
  readonly going: Manifest[];
  readonly disowned: Removal[];
  readonly fieldsToRestore: ForeignChange[];
  readonly left: Manifest[];
  readonly retained: InventoryEntry[];
}

/** What becomes of the recorded objects that the set no longer has. */
function sortDropped(set: ObjectSet, { entries, live }: Found, { prune }: ChangeFlags): Dropped {
  const { objects, foreignFields = [], occasional = [], rules, owner } = set;
  const wanted = new Set(objects.map(keyOf));
  // A chart stamps its namespace on cluster-scoped objects too, so one object may have had another key.
  const wantedUids = new Set([...wanted].flatMap((key) => live.get(key)?.metadata.uid ?? []));
  const [stillForeign, stillOccasional] = [foreignFields, occasional].map((list) => new Set(list.map(keyOf)));
  const dropped: Dropped = { going: [], disowned: [], fieldsToRestore: [], left: [], retained: [] };
  for (const [key, entry] of entries) {
    const object = live.get(key);
    if (wanted.has(key)) continue;
    if (stillOccasional?.has(key)) dropped.retained.push(entry);
    else if (!object || wantedUids.has(object.metadata.uid ?? '')) continue;
    else if (entry.fields) {
      if (!stillForeign?.has(key)) dropped.fieldsToRestore.push(planRestore(entry, object));
    } else if (isOurs(object, entry, owner) && !object.metadata.deletionTimestamp) {
      const outcome = rules.whenDropped?.(entry, object);
      if (outcome === 'stays') dropped.retained.push(entry);
      else if (outcome) dropped.disowned.push(wholeChange(object, 'release', outcome.disowned));
      else (entry.component || prune ? dropped.going : dropped.left).push(object);
    }
  }
  return dropped;
}
