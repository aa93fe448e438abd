import { groupOf, ofKind, typeOf, type Manifest, type ObjectRef } from '../../core/manifest.js';
import { clusterScopedKinds } from '../../core/scope.js';
import { groupsOf } from './lists.js';
import { definedBy, pluralOf, RESOURCES, type ReadKind, type Resource } from './resources.js';
import type { Action } from './reviews.js';

/** One thing that a job asks of the API server. */
export interface Right extends Action {
  /** The job does without it in a usual run, or does less. */
  readonly isOptional?: boolean;
}

type Place = Pick<Right, 'namespace' | 'name'>;

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

/** Each verb on each kind. */
export function rightsOn(
  verbs: readonly string[],
  kinds: readonly (ReadKind | Resource)[],
  place: Place = {},
): Right[] {
  return kinds.flatMap((kind) => {
    const resource = typeof kind === 'string' ? RESOURCES[kind] : kind;
    return verbs.map((verb) => ({ verb, group: groupOf(resource), resource: resource.plural, ...place }));
  });
}

/** Each verb on each object, by its name. `definitions` hold the CRDs that tell a kind's plural and scope. */
export function rightsByName(
  verbs: readonly string[],
  refs: readonly ObjectRef[],
  definitions: readonly Manifest[] = [],
): Right[] {
  const defined = new Map(
    ofKind(definitions, 'CustomResourceDefinition').map((crd) => [typeOf(definedBy(crd)), crd.spec]),
  );
  const isClusterWide = clusterWideAmong(definitions);
  return refs.flatMap(({ apiVersion, kind, metadata: { name, namespace } }) => {
    const spec = defined.get(typeOf({ apiVersion, kind }));
    const resource = { apiVersion, kind, plural: spec?.names.plural ?? pluralOf(kind) };
    // A chart stamps its namespace on cluster-scoped objects too.
    return rightsOn(verbs, [resource], { name, namespace: isClusterWide(kind) ? undefined : namespace });
  });
}

/** Tells the kinds without a namespace. With no CRD to ask, the name of a kind must do. */
export function clusterWideAmong(definitions: readonly Manifest[]): (kind: string) => boolean {
  const known = clusterScopedKinds(definitions);
  const defined = new Set(ofKind(definitions, 'CustomResourceDefinition').map(({ spec }) => spec.names.kind));
  return (kind) => known.has(kind) || (!defined.has(kind) && /^Cluster[A-Z]/.test(kind));
}

export function optional(rights: readonly Right[]): Right[] {
  return rights.map((right) => ({ ...right, isOptional: true }));
}

export function logsIn(namespace?: string): Right {
  return { verb: 'get', group: '', resource: 'pods/log', namespace };
}

/** A line for each set of verbs in each place, such as `you may not get, patch deployments.apps, services in knative-serving`. */
export function describeRights(rights: readonly Right[]): string[] {
  const types = groupsOf(rights, ({ resource, group, namespace }) => `${namespace} ${resource} ${group}`);
  const lines = groupsOf(types, (same) => `${same[0].namespace} ${verbsOf(same)}`);
  return lines.map((all) => {
    const [first] = all;
    const { namespace } = first[0];
    const names = all.map((same) => {
      const [{ resource, group }] = same;
      // Only a Secret is worth granting by hand, name by name.
      const which = resource === 'secrets' ? [...new Set(same.flatMap(({ name }) => name ?? []))] : [];
      return `${resource}${group && `.${group}`}${which.length > 0 ? ` (${which.join(', ')})` : ''}`;
    });
    return `you may not ${verbsOf(first)} ${names.join(', ')}${namespace ? ` in ${namespace}` : ''}`;
  });
}

const verbsOf = (rights: readonly Right[]): string => [...new Set(rights.map(({ verb }) => verb))].join(', ');
