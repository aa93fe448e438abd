import type { PolicyRule } from 'kubernetes-types/rbac/v1.js';
import pMap from 'p-map';
import { isKind, type Manifest, type Typed } from '../../../core/manifest.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { filterAsync } from '../../kube/lists.js';
import { pluralOf, refTo } from '../../kube/resources.js';
import { allows, ownRules } from '../../kube/reviews.js';
import { RBAC_GROUP, rightsByName, type Right } from '../../kube/rights.js';

type Role = Typed<'Role'> | Typed<'ClusterRole'>;

const isRole = (object: Manifest): object is Role => isKind(object, 'Role') || isKind(object, 'ClusterRole');

/** `escalate` on each role and `bind` on what each binding names. Without them, a user can grant only what they hold. */
export function grantingRights(objects: readonly Manifest[]): Right[] {
  return objects.flatMap((object) => {
    if (isRole(object)) return rightsByName(['escalate'], [object]);
    if (!isKind(object, 'RoleBinding') && !isKind(object, 'ClusterRoleBinding')) return [];
    const { kind, name } = object.roleRef;
    const namespace = object.kind === 'RoleBinding' ? object.metadata.namespace : undefined;
    return [{ verb: 'bind', group: RBAC_GROUP, resource: pluralOf(kind), name, namespace }];
  });
}

/** Those of the `denied` rights to escalate and bind that the user needs, because the role has more than they hold. */
export async function neededToGrant(
  cluster: Cluster,
  denied: readonly Right[],
  objects: readonly Manifest[],
): Promise<Right[]> {
  const granting = denied.filter(({ verb }) => verb === 'escalate' || verb === 'bind');
  const places = [...new Set(granting.map(({ namespace }) => namespace))];
  const held = new Map(
    await pMap(places, async (place) => [place, await ownRules(cluster, place)] as const, {
      concurrency: 16,
    }),
  );
  return filterAsync(granting, async ({ resource, name, namespace }) => {
    const ref =
      name &&
      refTo(resource === 'roles' ? 'Role' : 'ClusterRole', {
        name,
        namespace: resource === 'roles' ? namespace : undefined,
      });
    const isIt = (object: Manifest): boolean =>
      object.metadata.name === name &&
      pluralOf(object.kind) === resource &&
      (resource !== 'roles' || object.metadata.namespace === namespace);
    const role =
      ref && (objects.filter(isRole).find(isIt) ?? (await ignoring(FORBIDDEN, cluster.get<Role>(ref))));
    // A role that gathers others' rules may come to hold any.
    const rules = role && !role.aggregationRule ? (role.rules ?? []) : [EVERYTHING];
    return !rules.every((rule) => holds(held.get(namespace) ?? [], rule));
  });
}

const EVERYTHING = { verbs: ['*'], apiGroups: ['*'], resources: ['*'] };

function holds(
  own: readonly PolicyRule[],
  { verbs, apiGroups = [], resources = [], resourceNames, nonResourceURLs }: PolicyRule,
): boolean {
  // The user's rules for paths are not read.
  if (nonResourceURLs?.length) return false;
  const names = resourceNames?.length ? resourceNames : [undefined];
  return verbs.every((verb) =>
    apiGroups.every((group) =>
      resources.every((resource) =>
        names.every((name) => own.some((rule) => allows(rule, { verb, group, resource, name }))),
      ),
    ),
  );
}
