import { Refused } from '../../../core/errors.js';
import { ofKind, podTemplateOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import { eventingKindsFor } from '../../addons/eventing/rights.js';
import { grantingRights } from '../../checks/rights/granting.js';
import { missingRights, remedyForRights } from '../../checks/rights/missing.js';
import { revisionRights } from '../../checks/rights/revisions.js';
import { prunedBy, type Changes } from '../../engine/types.js';
import { usedAs, USER_KINDS } from '../../engine/use.js';
import { isKnativeService } from '../../knative/discover.js';
import type { Cluster } from '../../kube/cluster.js';
import { describeRights, logsIn, optional, rightsByName, rightsOn, type Right } from '../../kube/rights.js';
import type { Folder } from './plan.js';
import { placeOf } from './records.js';

/** The namespaces that hold a folder's objects. */
function homesOf(objects: readonly Manifest[]): string[] {
  return [
    ...new Set([
      ...rightsByName(['get'], objects, objects).flatMap(({ namespace }) => namespace ?? []),
      ...ofKind(objects, 'Namespace').map(({ metadata }) => metadata.name),
    ]),
  ];
}

export function rightsToDiffApps({ owner, objects }: Folder): Right[] {
  const inEach = homesOf(objects).flatMap((namespace) => [
    ...rightsByName(['get'], [placeOf(owner, namespace)]),
    ...rightsOn(['get'], ['Namespace'], { namespace, name: namespace }),
    // Pruning spares what owns a claim, and what is in use.
    ...rightsOn(['list'], ['PersistentVolumeClaim'], { namespace }),
    ...(objects.some((object) => object.metadata.namespace === namespace && usedAs(object))
      ? rightsOn(['list'], USER_KINDS, { namespace })
      : []),
  ]);
  return [...rightsByName(['get'], objects, objects), ...optional([...inEach, ...revisionRights(objects)])];
}

/** What `apply` of a folder writes and waits for, and what it reads to explain an app that fails. */
export function rightsToApplyApps(folder: Folder): Right[] {
  const { owner, objects } = folder;
  const owned = objects.filter(({ kind }) => kind !== 'Namespace');
  const inEach = homesOf(objects).flatMap((namespace) => {
    const here = objects.filter(({ metadata }) => metadata.namespace === namespace);
    const hasServices = here.some(isKnativeService);
    return [
      ...rightsByName(['update', 'delete'], [placeOf(owner, namespace)]),
      // The request that creates the record has no name in its path.
      ...rightsOn(['create'], ['ConfigMap'], { namespace }),
      ...(hasServices ? rightsToExplain(namespace) : []),
      ...(hasServices ? rightsOn(['list', 'watch'], ['Pod', 'HTTPRoute.gateway-api'], { namespace }) : []),
      ...(here.some(podTemplateOf) ? rightsOn(['list'], ['Pod', 'Event'], { namespace }) : []),
    ];
  });
  return [
    ...rightsToDiffApps(folder),
    ...rightsByName(['patch'], objects, objects),
    ...rightsByName(['create'], owned, objects),
    ...optional([
      ...rightsByName(['watch', 'delete'], owned, objects),
      ...grantingRights(objects),
      ...inEach,
    ]),
  ];
}

function rightsToExplain(namespace: string): Right[] {
  return [
    ...rightsOn(['list'], ['Pod', 'Event'], { namespace }),
    ...rightsOn(['get'], ['Revision.knative'], { namespace }),
    logsIn(namespace),
  ];
}

/** What `doctor` and `status` read with `--namespace`, in each of a folder's namespaces. */
export function rightsToDiagnoseApps({ objects }: Folder): Right[] {
  return homesOf(objects).flatMap((namespace) => [
    ...rightsToExplain(namespace),
    ...rightsOn(['get'], ['Namespace'], { namespace, name: namespace }),
    ...rightsOn(
      ['list'],
      [
        'Service.knative',
        'Route.knative',
        'DomainMapping.knative',
        'Revision.knative',
        'Deployment',
        'ReplicaSet',
        ...eventingKindsFor(objects),
      ],
      { namespace },
    ),
  ]);
}

/** Refuses a plan with a write that the user may not make, so that it does not stop halfway. */
export async function lacksRights(
  cluster: Cluster,
  { objects, foreignFields, removals }: Changes,
): Promise<Refused | undefined> {
  const all = objects.map(({ object }) => object);
  const written = objects.filter(({ needsWrite }) => needsWrite).map(({ object }) => object);
  const having = (...actions: string[]): ObjectRef[] =>
    [...objects, ...foreignFields]
      .filter(({ action }) => actions.includes(action))
      .map(({ object }) => object);
  const rights = [
    ...rightsByName(['patch'], [...written, ...having('create', 'update')], all),
    ...rightsByName(['create'], having('create', 'replace'), all),
    ...rightsByName(['delete'], [...having('replace'), ...prunedBy(removals)], all),
    ...optional(grantingRights(written)),
  ];
  const { needed } = rights.length > 0 ? await missingRights(cluster, rights, all) : { needed: [] };
  if (needed.length === 0) return undefined;
  return new Refused(
    ['you lack rights that this folder needs, so nothing was changed:', ...describeRights(needed)].join(
      '\n  ',
    ),
    remedyForRights('apps'),
  );
}
