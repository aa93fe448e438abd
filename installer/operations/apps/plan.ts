import pMap from 'p-map';
import { Refused } from '../../../core/errors.js';
import { keyOf, ofKind, typeOf, type Manifest } from '../../../core/manifest.js';
import { appsNotAdopted, managedElsewhere } from '../../adopt/refusals.js';
import { withAdoption } from '../../adopt/rules.js';
import { tooManyObjects } from '../../engine/inventory.js';
import { lookupsIn } from '../../engine/plan.js';
import type { Changes } from '../../engine/types.js';
import { releaseOf } from '../../knative/discover.js';
import { planWithRevisions } from '../../knative/earlier-revisions/index.js';
import { readInventory } from '../../knative/inventory.js';
import { isControllersValue, losesReplicas, withoutControllersFields } from '../../knative/live-values.js';
import { isGenerated } from '../../knative/patterns.js';
import type { PlanOptions } from '../../knative/plan/types.js';
import { SERVICES_CRD } from '../../knative/progress.js';
import { FORBIDDEN, ignoring, NOT_SERVED } from '../../kube/api-error.js';
import { Cluster } from '../../kube/cluster.js';
import { reportOfChanges, type ChangeReport } from '../report.js';
import { describeUnrecorded, isRecordOf, readRecords, RECORD_RIGHTS, type Records } from './records.js';
import { missingNamespaces, stillDeleting, takesDomain, touchesInstall, unservedKinds } from './refusals.js';

/** A folder that holds only apps. */
export interface Folder {
  /** The name by which the cluster knows it. */
  readonly owner: string;
  readonly objects: readonly Manifest[];
}

export interface AppsPlan extends Changes {
  readonly records: Records;
  readonly report: ChangeReport;
}

/** Writes nothing, and needs no right beyond the folder's own namespaces and objects. */
export async function planApps(
  cluster: Cluster,
  folder: Folder,
  options: PlanOptions = {},
): Promise<AppsPlan> {
  const excess = tooManyObjects(folder.objects.length);
  if (excess) throw excess;
  const { owner } = folder;
  const apps = await placed(cluster, folder.objects);
  const [records, inventory, crd, unserved, absentNamespaces] = await Promise.all([
    readRecords(cluster, owner, apps),
    ignoring(FORBIDDEN, readInventory(cluster)),
    ignoring(FORBIDDEN, cluster.get(SERVICES_CRD)),
    unservedKinds(cluster, apps),
    missingNamespaces(cluster, apps),
  ]);
  const live = await cluster.getAll([...records.entries.values(), ...apps]);
  const found = { ...records, live };
  const lookups = lookupsIn(cluster);
  const isScaled = apps.some((object) => losesReplicas(object, live.get(keyOf(object))));
  const scalers = [
    ...ofKind(apps, 'HorizontalPodAutoscaler'),
    ...((isScaled && (await ignoring(FORBIDDEN, cluster.list('HorizontalPodAutoscaler')))) || []).filter(
      (scaler) => !records.entries.has(keyOf(scaler)),
    ),
  ];
  const rules = withAdoption(lookups, {
    prepare: (desired, current) => withoutControllersFields(desired, current, scalers),
    mayOverwrite: isControllersValue,
    isGenerated: (object) => isGenerated(object) || isRecordOf(owner, object),
  });
  const changes = await planWithRevisions({ owner, objects: apps, rules }, found, lookups, options);

  const { objects, foreignFields } = changes;
  const refusals = [
    unserved,
    absentNamespaces,
    touchesInstall(objects, foreignFields, found, inventory?.objects ?? []),
    managedElsewhere(
      objects.map(({ object }) => object),
      found,
    ),
    !options.adopt && appsNotAdopted(objects),
    stillDeleting(apps.flatMap((object) => live.get(keyOf(object)) ?? [])),
    !options.forceConflicts && takesDomain(objects),
    options.prune &&
      records.unreadable.length > 0 &&
      new Refused(
        `--prune needs the folder's inventory: ${describeUnrecorded(records.unreadable)}`,
        RECORD_RIGHTS,
      ),
    ...changes.refusals,
  ].filter((refusal) => typeof refusal === 'object');
  const plan = { ...changes, records, refusals, warnings: [...changes.warnings, ...records.warnings] };
  return { ...plan, report: reportOfChanges(plan, releaseOf(crd) ?? '') };
}

/** Each object with the namespace that it has in the cluster. A chart stamps its own on cluster-scoped objects too. */
function placed(cluster: Cluster, objects: readonly Manifest[]): Promise<Manifest[]> {
  const scopes = new Map(
    ofKind(objects, 'CustomResourceDefinition').map(({ spec }) => [
      `${spec.names.kind}.${spec.group}`,
      spec.scope,
    ]),
  );
  return pMap(
    objects,
    async (object) => {
      const scope = scopes.get(typeOf(object));
      const location = scope ? undefined : await ignoring([NOT_SERVED], cluster.locate(object));
      const usual = scope === 'Cluster' ? undefined : (object.metadata.namespace ?? cluster.namespace);
      return {
        ...object,
        metadata: { ...object.metadata, namespace: location ? location.namespace : usual },
      };
    },
    { concurrency: 16 },
  );
}
