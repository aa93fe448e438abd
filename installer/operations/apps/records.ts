import { orError } from '../../../core/errors.js';
import { keyOf, type Manifest, type ObjectRef, type Typed } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { listed } from '../../../core/text.js';
import { digestOf } from '../../engine/fields/compare.js';
import {
  distinct,
  INVENTORY_FORMAT_VERSION,
  isRestored,
  recordIn,
  writeRecord,
  type InventoryEntry,
  type OwnerRecord,
} from '../../engine/inventory.js';
import { Session } from '../../engine/session.js';
import type { Found } from '../../engine/types.js';
import { ApiError, failureOf, ignoring } from '../../kube/api-error.js';
import { Cluster } from '../../kube/cluster.js';
import { refTo } from '../../kube/resources.js';
import { deleteObject, forEach } from '../../kube/write.js';

const LABEL = `${MANAGER}/inventory`;

export const RECORD_RIGHTS = "Get the rights to read and write ConfigMaps in the folder's namespaces.";

/** A folder has one in each of its namespaces, so that it needs no right elsewhere. This is a stored format. */
interface FolderRecord extends OwnerRecord {
  readonly owner: string;
  /** All that hold one, by which a namespace that has left the folder is found. */
  readonly namespaces: readonly string[];
}

export interface Records extends Pick<Found, 'entries' | 'isRestored'> {
  readonly owner: string;
  /** The namespaces that the folder uses. The first also records its cluster-scoped objects. */
  readonly homes: readonly string[];
  /** The namespaces that hold a record. */
  readonly held: readonly string[];
  readonly unreadable: readonly string[];
  readonly warnings: readonly string[];
}

export function placeOf(owner: string, namespace?: string): Manifest {
  const id = digestOf(owner);
  return {
    ...refTo('ConfigMap', { name: '' }),
    metadata: { name: `${MANAGER}-apps-${id}`, namespace, labels: { [LABEL]: id } },
  };
}

export function isRecordOf(owner: string, object: Manifest): boolean {
  return keyOf(object) === keyOf(placeOf(owner, object.metadata.namespace));
}

function homeOf({ kind, metadata }: ObjectRef): string | undefined {
  return kind === 'Namespace' ? metadata.name : metadata.namespace;
}

function folderRecordIn(configMap: Typed<'ConfigMap'>): FolderRecord {
  return recordIn(configMap, ({ namespaces }) => Array.isArray(namespaces));
}

export function describeUnrecorded(namespaces: readonly string[]): string {
  return `you may not keep its ConfigMap in ${listed(namespaces)}`;
}

/** The records in the folder's namespaces, and in those that they name. */
export async function readRecords(
  cluster: Cluster,
  owner: string,
  objects: readonly Manifest[],
): Promise<Records> {
  const used = [...new Set(objects.flatMap((object) => homeOf(object) ?? []))].sort();
  const homes = used.length > 0 ? used : [cluster.namespace];
  const all = await ignoring(
    ['Forbidden'],
    cluster.list('ConfigMap', { labelSelector: `${LABEL}=${digestOf(owner)}` }),
  );
  const listedIn = new Map(
    all?.filter((each) => isRecordOf(owner, each)).map((each) => [each.metadata.namespace, each]),
  );
  const [seen, found, unreadable] = [new Set(homes), [] as Typed<'ConfigMap'>[], [] as string[]];
  for (const namespace of seen) {
    const configMap = all
      ? listedIn.get(namespace)
      : await orError(ApiError, cluster.get<Typed<'ConfigMap'>>(placeOf(owner, namespace)));
    if (configMap instanceof ApiError) {
      if (configMap.reason !== 'Forbidden') throw configMap;
      unreadable.push(namespace);
    } else if (configMap) {
      found.push(configMap);
      for (const other of folderRecordIn(configMap).namespaces) seen.add(other);
    }
  }
  // The same folder may be synthesized once for each of several namespaces, so these are not taken as its own.
  const apart = [...listedIn.keys()].flatMap((namespace) =>
    namespace && !seen.has(namespace) ? namespace : [],
  );
  return {
    owner,
    homes,
    held: found.map(({ metadata }) => metadata.namespace ?? ''),
    entries: new Map(
      found.flatMap((each) => folderRecordIn(each).objects).map((entry) => [keyOf(entry), entry]),
    ),
    isRestored: found.some(isRestored),
    unreadable,
    warnings: [
      ...(unreadable.length > 0
        ? [`the folder cannot remember what it applies: ${describeUnrecorded(unreadable)}`]
        : []),
      ...(apart.length > 0
        ? [
            `a folder of this name has also applied objects in ${listed(apart)}, which stay; to prune them, add that Namespace to the folder`,
          ]
        : []),
    ],
  };
}

/** Stores each entry in its namespace. A Namespace that someone else made is only patched, and is not recorded. */
export async function writeRecords(
  session: Session,
  records: Records,
  entries: readonly InventoryEntry[],
): Promise<void> {
  const { owner, homes, held, unreadable } = records;
  const byHome = new Map<string, InventoryEntry[]>([...homes, ...held].map((home) => [home, []]));
  for (const entry of entries.filter(({ fields }) => !fields))
    byHome.get(homeOf(entry) ?? homes[0] ?? '')?.push(entry);
  const namespaces = [...byHome]
    .flatMap(([home, objects]) => (objects.length > 0 || homes.includes(home) ? home : []))
    .sort();
  const known = new Set([...records.entries.keys(), ...entries.map(keyOf)]);
  const denied = new Set<string>();

  async function store(cluster: Cluster, home: string): Promise<void> {
    const place = placeOf(owner, home);
    const current = await cluster.get<Typed<'ConfigMap'>>(place);
    // A folder takes no lock, so another run of it may have added some.
    const others = current ? folderRecordIn(current).objects.filter((entry) => !known.has(keyOf(entry))) : [];
    const objects = distinct([...others, ...(byHome.get(home) ?? [])]);
    const record: FolderRecord = { formatVersion: INVENTORY_FORMAT_VERSION, owner, namespaces, objects };
    if (objects.length > 0 || homes.includes(home)) await writeRecord(cluster, place, record, current);
    else if (current)
      await deleteObject(cluster, place, { resourceVersion: current.metadata.resourceVersion });
  }
  await session.withRetry("writing the folder's inventory", (cluster) =>
    forEach(
      [...byHome.keys()].filter((home) => !unreadable.includes(home)),
      async (home) => {
        const failure = await failureOf(store(cluster, home));
        if (failure?.reason === 'Forbidden') denied.add(home);
        else if (failure) throw failure;
      },
    ),
  );
  if (denied.size > 0)
    session.progress.warn(`the folder cannot remember what it applies: ${describeUnrecorded([...denied])}`);
}
