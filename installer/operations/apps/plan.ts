import pMap from 'p-map';
import { Refused } from '../../../core/errors.js';
import { groupOf, isKind, keyOf, nameOf, ofKind, type Manifest } from '../../../core/manifest.js';
import { isPartOfKnative } from '../../../core/markers.js';
import { listed } from '../../../core/text.js';
import { ignoring, NOT_SERVED } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { refTo } from '../../kube/resources.js';
import { ifReadable } from '../../kube/snapshot.js';
import { lacksNewAccount } from '../../engine/dry-run.js';
import { tryAnywhere } from '../../engine/new-objects.js';
import { planForeignObjects } from '../../engine/foreign-fields.js';
import { lookupsIn } from '../apply/plan.js';
import { planObjects } from '../../engine/diff.js';
import { managedElsewhere } from '../../adopt/refusals.js';
import { isFromOwnChart } from '../../engine/removals.js';
import { changeOf, type ChangeReport } from '../apply/report.js';
import type { Difference, ForeignChange, ObjectChange, PlanOptions, Survey } from '../../engine/types.js';
import { conflicting, rejected } from '../../engine/refusals.js';
import { releaseOf } from '../../knative/discover.js';
import { isSame } from '../../engine/fields/compare.js';
import { readInventory, type InventoryEntry } from '../../knative/inventory.js';
import { SERVICES_CRD } from '../../knative/release.js';

/** What applying a folder of apps would do. It has no removals, and nothing of it goes on record. */
export interface AppsPlan {
  readonly objects: readonly ObjectChange[];
  /** Those that exist get a patch, since an apply would take off what the install has set on them. */
  readonly namespaces: readonly ForeignChange[];
  readonly refusals: readonly Refused[];
  readonly report: ChangeReport;
}

/** Writes nothing, and needs no right beyond the folder's own objects. */
export async function planApps(
  cluster: Cluster,
  given: readonly Manifest[],
  options: PlanOptions = {},
): Promise<AppsPlan> {
  // A chart stamps its namespace on a Namespace too, which the inventory knows without one.
  const apps = given.map((object) =>
    isKind(object, 'Namespace')
      ? { ...object, metadata: { ...object.metadata, namespace: undefined } }
      : object,
  );
  const [live, inventory, crd, unserved, homeless] = await Promise.all([
    cluster.getAll(apps),
    ifReadable(readInventory(cluster)),
    ifReadable(cluster.get(SERVICES_CRD)),
    unservedKinds(cluster, apps),
    missingNamespaces(cluster, apps),
  ]);
  const found: Survey = {
    live,
    inventory: undefined,
    entries: new Map(),
    controllers: [],
    istiods: [],
    deadWebhooks: [],
    autoscalers: [],
    isInUse: false,
  };
  const lookups = lookupsIn(cluster);
  const isPatched = (object: Manifest): boolean => isKind(object, 'Namespace') && live.has(keyOf(object));
  const owned = apps.filter((object) => !isPatched(object));
  const created = owned.filter((object) => !live.has(keyOf(object)));
  const newNamespaces = new Set(ofKind(created, 'Namespace').map(({ metadata }) => metadata.name));
  const namespaces = planForeignObjects(apps.filter(isPatched), found);
  const objects = await pMap(
    await planObjects(owned, found, lookups),
    async (change) => {
      if (change.action !== 'create')
        return { ...change, needsWrite: change.action !== 'none' || change.isTakenOver };
      const rejection = await tryAnywhere(change.object, newNamespaces, lookups);
      return lacksNewAccount(rejection, created) ? change : { ...change, rejection };
    },
    { concurrency: 16 },
  );

  const refusals = [
    unserved,
    homeless,
    touchesInstall(objects, namespaces, found, inventory?.objects ?? []),
    managedElsewhere(owned, found),
    !options.adopt && notAdopted(objects),
    beingDeleted([...live.values()]),
    rejected(objects),
    !options.forceConflicts && (takesDomain(objects) ?? conflicting(objects)),
  ].filter((refusal) => typeof refusal === 'object');
  const changes = [...namespaces, ...objects].filter(({ action }) => action !== 'none').map(changeOf);
  const report = {
    version: releaseOf(crd) ?? '',
    changed: changes.length > 0,
    changes,
    restarts: [],
    userPodsRestartFor: [],
    warnings: [],
    refusals: refusals.map(({ message, remedy }) => ({ message, remedy })),
  };
  return { objects, namespaces, refusals, report };
}

async function unservedKinds(cluster: Cluster, apps: readonly Manifest[]): Promise<Refused | undefined> {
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

async function missingNamespaces(cluster: Cluster, apps: readonly Manifest[]): Promise<Refused | undefined> {
  const brought = ofKind(apps, 'Namespace').map(({ metadata }) => metadata.name);
  const used = new Set(apps.flatMap(({ metadata }) => metadata.namespace ?? []));
  const names = [...used].filter((name) => !brought.includes(name));
  const found = await ifReadable(cluster.getAll(names.map((name) => refTo('Namespace', { name }))));
  const missing = names.filter((name) => found?.has(keyOf(refTo('Namespace', { name }))) === false);
  if (missing.length === 0) return undefined;
  return new Refused(
    `there is no namespace ${listed(missing)}`,
    'Create it, or add a Namespace to the chart.',
  );
}

/** No flag overrides this. */
function touchesInstall(
  objects: readonly Difference[],
  namespaces: readonly Difference[],
  { live }: Survey,
  recorded: readonly InventoryEntry[],
): Refused | undefined {
  const entryOf = ({ object }: Difference): InventoryEntry | undefined =>
    recorded.find((entry) => keyOf(entry) === keyOf(object) && !isFromOwnChart(entry));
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

function notAdopted(objects: readonly ObjectChange[]): Refused | undefined {
  const names = objects.filter(({ isTakenOver }) => isTakenOver).map(({ object }) => nameOf(object));
  if (names.length === 0) return undefined;
  return new Refused(
    `the cluster has ${listed(names)} from other means than \`cdk8s-knative apply\``,
    'Review `cdk8s-knative diff`, then take over with `apply --adopt`.',
  );
}

/** Every folder writes as the same field manager, so another team's claim would be no conflict. */
function takesDomain(objects: readonly ObjectChange[]): Refused | undefined {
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

function beingDeleted(live: readonly Manifest[]): Refused | undefined {
  const names = live.filter(({ metadata }) => metadata.deletionTimestamp).map(nameOf);
  if (names.length === 0) return undefined;
  return new Refused(`the cluster is deleting ${listed(names)}`, 'Apply again once that has ended.');
}
