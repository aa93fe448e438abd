import { isKind, isRecord, type Manifest } from '../../../core/manifest.js';

type Item = Record<string, unknown>;

/** What identifies an item of a list. */
interface MergeKey {
  readonly field: string;
  /** Tells apart items that share `field`, with the value that an item has by default. */
  readonly also?: readonly [field: string, byDefault?: string];
  /** Names are unique in the list too, so a patch may find an item by its name and change its key. */
  readonly hasUniqueNames?: boolean;
}

const BY_NAME: MergeKey = { field: 'name' };
const PORT = { also: ['protocol', 'TCP'], hasUniqueNames: true } as const;

/** The `patchMergeKey` and `listMapKey` tags of k8s.io/api, by the end of a list's path. */
const MERGE_KEYS: readonly (readonly [RegExp, MergeKey])[] = [
  [/\.(containers|initContainers|ephemeralContainers)\.ports$/, { field: 'containerPort', ...PORT }],
  [/^Service\.spec\.ports$/, { field: 'port', ...PORT }],
  [/\.volumeMounts$/, { field: 'mountPath' }],
  [/\.volumeDevices$/, { field: 'devicePath' }],
  [/\.hostAliases$/, { field: 'ip' }],
  [/\.topologySpreadConstraints$/, { field: 'topologyKey', also: ['whenUnsatisfiable'] }],
  [/\.metadata\.ownerReferences$/, { field: 'uid' }],
  [/\.(containers|initContainers|ephemeralContainers|env|volumes|imagePullSecrets)$/, BY_NAME],
  [/\.(schedulingGates|resourceClaims|claims|secrets|webhooks|matchConditions|variables)$/, BY_NAME],
];

/**
 * `change` on top of an object: maps merge, null removes, and lists merge by Kubernetes' keys. Unlike kubectl, it keeps
 * the order of the object's items, clears a list for an empty one, and merges any other list of named items by name.
 */
export function mergePatch(object: Manifest, change: unknown): unknown {
  return merge(object, change, isKind(object, 'Service') ? 'Service' : '');
}

function merge(base: unknown, change: unknown, path: string): unknown {
  if (Array.isArray(base) && Array.isArray(change) && change.length > 0)
    return mergeLists(base, change, path);
  if (!isRecord(change)) return change;
  const entries = new Map(Object.entries(isRecord(base) ? base : {}));
  for (const [key, value] of Object.entries(change)) {
    if (value === null) entries.delete(key);
    else entries.set(key, merge(entries.get(key), value, `${path}.${key}`));
  }
  return Object.fromEntries(entries);
}

function mergeLists(base: unknown[], change: unknown[], path: string): unknown[] {
  if (path.endsWith('.metadata.finalizers')) return [...new Set([...base, ...change])];
  if (!base.every(isRecord) || !change.every(isRecord)) return change;
  const key = MERGE_KEYS.find(([pattern]) => pattern.test(path))?.[1];
  const canMerge = key
    ? change.every((item) => item[key.field] !== undefined || isNamed(item))
    : [...base, ...change].every(isNamed) && new Set(change.map(({ name }) => name)).size === change.length;
  if (!canMerge) return change;

  const items = [...base];
  for (const item of change) {
    const found = positionsOf(item, items, key ?? BY_NAME);
    for (const index of found.length > 0 ? found : [items.length])
      items[index] = merge(items[index], item, path) as Item;
  }
  return items;
}

/** The indexes of the items that a patch's `item` matches. Without the merge key, it matches all items of its name. */
function positionsOf(
  item: Item,
  items: readonly Item[],
  { field, also, hasUniqueNames }: MergeKey,
): number[] {
  const where = (fits: (other: Item) => boolean): number[] =>
    items.flatMap((other, index) => (fits(other) ? index : []));
  const namesakes = where(({ name }) => isNamed(item) && name === item.name);
  if (item[field] === undefined || (hasUniqueNames && namesakes.length > 0)) return namesakes;
  const second = (of: Item): unknown => also && (of[also[0]] ?? also[1]);
  return where(
    (other) => other[field] === item[field] && (second(item) === undefined || second(item) === second(other)),
  );
}

function isNamed({ name }: Item): boolean {
  return typeof name === 'string';
}
