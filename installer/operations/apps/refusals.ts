import pMap from 'p-map';
import { Refused } from '../../../core/errors.js';
import { groupOf, keyOf, nameOf, ofKind, type Manifest } from '../../../core/manifest.js';
import { isPartOfKnative } from '../../../core/markers.js';
import { listed } from '../../../core/text.js';
import { isSame } from '../../engine/fields/compare.js';
import type { InventoryEntry } from '../../engine/inventory.js';
import type { Difference, Found, ObjectChange } from '../../engine/types.js';
import { isFromOwnChart } from '../../knative/plan/rules.js';
import { FORBIDDEN, ignoring, NOT_SERVED } from '../../kube/api-error.js';
import { Cluster } from '../../kube/cluster.js';
import { refTo } from '../../kube/resources.js';

export async function unservedKinds(
  cluster: Cluster,
  apps: readonly Manifest[],
): Promise<Refused | undefined> {
  const brought = ofKind(apps, 'CustomResourceDefinition').map(({ spec }) => spec.group);
  const kinds = new Map(apps.map((object) => [`${object.kind} in ${object.apiVersion}`, object]));
  const missing = await pMap(kinds, async ([kind, object]) =>
    brought.includes(groupOf(object)) || (await ignoring([NOT_SERVED], cluster.locate(object))) ? [] : [kind],
  );
  if (missing.flat().length === 0) return undefined;
  return new Refused(
    `the folder holds only apps, and the cluster does not serve ${listed(missing.flat())}`,
    'Install Knative first, with `eventing: true` for Brokers and Triggers. If the folder should hold Knative, synthesize it again.',
  );
}

export async function missingNamespaces(
  cluster: Cluster,
  apps: readonly Manifest[],
): Promise<Refused | undefined> {
  const brought = ofKind(apps, 'Namespace').map(({ metadata }) => metadata.name);
  const used = new Set(apps.flatMap(({ metadata }) => metadata.namespace ?? []));
  const names = [...used].filter((name) => !brought.includes(name));
  const found = await ignoring(FORBIDDEN, cluster.getAll(names.map((name) => refTo('Namespace', { name }))));
  const missing = names.filter((name) => found?.has(keyOf(refTo('Namespace', { name }))) === false);
  if (missing.length === 0) return undefined;
  return new Refused(
    `there is no namespace ${listed(missing)}`,
    'Create it, or add a Namespace to the chart.',
  );
}

/** No flag overrides this. */
export function touchesInstall(
  objects: readonly Difference[],
  namespaces: readonly Difference[],
  { live }: Found,
  recorded: readonly InventoryEntry[],
): Refused | undefined {
  const entries = new Map(
    recorded.filter((entry) => !isFromOwnChart(entry)).map((entry) => [keyOf(entry), entry]),
  );
  const entryOf = ({ object }: Difference): InventoryEntry | undefined => entries.get(keyOf(object));
  const isPart = (change: Difference): boolean => {
    const object = live.get(keyOf(change.object));
    return entryOf(change) !== undefined || (object !== undefined && isPartOfKnative(object));
  };
  // Of a user's namespace, only the fields on record are the install's.
  const setsItsField = (change: Difference): boolean => {
    const own = entryOf(change)?.fields;
    return change.fields.some(({ path, before }) =>
      own ? own.some((field) => isSame(field.path, path)) : before !== undefined && isPart(change),
    );
  };
  const touched = [...objects.filter(isPart), ...namespaces.filter(setsItsField)];
  if (touched.length === 0) return undefined;
  return new Refused(
    `a folder of apps may not change the install, which has ${listed(touched.map(({ object }) => nameOf(object)))}`,
    "Take that out of the folder, and make the change in Knative's configuration.",
  );
}

/** A claim may be another team's without any folder's name on it. */
export function takesDomain(objects: readonly ObjectChange[]): Refused | undefined {
  const taken = objects.filter(
    ({ object, fields }) =>
      object.kind === 'ClusterDomainClaim' && fields.some(({ path }) => path[0] === 'spec'),
  );
  if (taken.length === 0) return undefined;
  return new Refused(
    `another namespace has claimed ${listed(taken.map(({ object }) => object.metadata.name))}`,
    'To move a domain, and so end its traffic there, add --force-conflicts.',
  );
}

export function stillDeleting(live: readonly Manifest[]): Refused | undefined {
  const names = live.filter(({ metadata }) => metadata.deletionTimestamp).map(nameOf);
  if (names.length === 0) return undefined;
  return new Refused(`the cluster is deleting ${listed(names)}`, 'Apply again once that has ended.');
}
