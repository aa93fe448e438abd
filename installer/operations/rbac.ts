import type { PolicyRule, Subject } from 'kubernetes-types/rbac/v1.js';
import type { Manifest } from '../../core/manifest.js';
import { groupsOf } from '../kube/lists.js';
import { RBAC_GROUP, type Right } from '../kube/rights.js';

export interface RoleOptions {
  /** Of each role and binding. */
  readonly name: string;
  /** Whom to bind the roles to. With none there is no binding. */
  readonly subjects: readonly Subject[];
  /** Namespaces that may not exist yet, and so cannot hold a Role. */
  readonly pending?: readonly string[];
}

/** One ClusterRole, and one Role a namespace, that grant these rights and no others. */
export function rolesFor(
  rights: readonly Right[],
  { name, subjects, pending = [] }: RoleOptions,
): Manifest[] {
  const placed = rights.map((right) =>
    pending.includes(right.namespace ?? '') ? { ...right, namespace: undefined } : right,
  );
  return groupsOf(withoutCovered(placed), ({ namespace = '' }) => namespace)
    .sort(([a], [b]) => compare(a.namespace ?? '', b.namespace ?? ''))
    .flatMap((inOnePlace) => {
      const [{ namespace }] = inOnePlace;
      const kind = namespace ? 'Role' : 'ClusterRole';
      const common = {
        apiVersion: `${RBAC_GROUP}/v1`,
        kind,
        metadata: { name, ...(namespace && { namespace }) },
      };
      const binding = {
        ...common,
        kind: `${kind}Binding`,
        roleRef: { apiGroup: RBAC_GROUP, kind, name },
        subjects: [...subjects],
      };
      return [{ ...common, rules: rulesFor(inOnePlace) }, ...(subjects.length > 0 ? [binding] : [])];
    });
}

/** Without the rights that a wider one includes. */
function withoutCovered(rights: readonly Right[]): Right[] {
  const keyOf = ({ verb, group, resource, namespace, name }: Right): string =>
    JSON.stringify([verb, group, resource, namespace, name]);
  const all = new Map(rights.map((right) => [keyOf(right), right]));
  return [...all].flatMap(([key, right]) => {
    const wider = [{ name: undefined }, { namespace: undefined }, { name: undefined, namespace: undefined }];
    return wider
      .map((change) => keyOf({ ...right, ...change }))
      .some((other) => other !== key && all.has(other))
      ? []
      : right;
  });
}

/** A rule grants every combination of its lists, so only those that agree in the other two are merged. */
function rulesFor(rights: readonly Right[]): PolicyRule[] {
  const sorted = (items: readonly (string | undefined)[]): string[] =>
    items.filter((item) => item !== undefined).sort(compare);
  const byObject = groupsOf(rights, ({ group, resource, name }) => JSON.stringify([group, resource, name]));
  const objects = byObject.map((same) => ({ ...same[0], verbs: sorted(same.map(({ verb }) => verb)) }));
  const kinds = groupsOf(objects, ({ group, resource, name, verbs }) =>
    JSON.stringify([group, resource, name === undefined, verbs]),
  ).map((same) => ({
    ...same[0],
    names: sorted(same.map(({ name }) => name)),
  }));
  return groupsOf(kinds, ({ group, names, verbs }) => JSON.stringify([group, names, verbs]))
    .map((same) => {
      const [{ group, names, verbs }] = same;
      return {
        apiGroups: [group],
        resources: sorted(same.map(({ resource }) => resource)),
        ...(names.length > 0 && { resourceNames: names }),
        verbs,
      };
    })
    .sort((a, b) => compare(JSON.stringify(a), JSON.stringify(b)));
}

/** The same order in every locale. */
const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
