import type { PolicyRule } from 'kubernetes-types/rbac/v1.js';
import pMap from 'p-map';
import { ANY_FAILURE, ignoring } from './api-error.js';
import type { Cluster } from './cluster.js';

// A review holds for one namespace. In one that has no bindings, it shows the cluster-wide rules alone.
const UNBOUND_NAMESPACE = 'cdk8s-knative-rights-review';
const AT_ONCE = { concurrency: 16 };

export interface Action {
  readonly verb: string;
  readonly group: string;
  /** With its subresource, as in `pods/log`. */
  readonly resource: string;
  /** Absent for the whole cluster. */
  readonly namespace?: string;
  /** Absent for any object of the kind. */
  readonly name?: string;
}

/** Those of `wanted` that the current user may not do. Reviews store nothing. */
export async function deniedAmong<Wanted extends Action>(
  cluster: Cluster,
  wanted: readonly Wanted[],
): Promise<Wanted[]> {
  const without = (
    actions: readonly Wanted[],
    rules: (action: Action) => readonly PolicyRule[] | undefined,
  ): Wanted[] => actions.filter((action) => !rules(action)?.some((rule) => allows(rule, action)));
  const clusterWide = await ownRules(cluster);
  const rest = without(wanted, () => clusterWide);
  // A cloud's administrator has no RBAC rule to show.
  const everything = { resourceAttributes: { verb: '*', group: '*', resource: '*' } };
  if (rest.length === 0 || (await review(cluster, 'SelfSubjectAccessReview', everything)).allowed) return [];
  const places = new Set(rest.flatMap(({ namespace }) => namespace ?? []));
  const local = new Map(
    await pMap(places, async (place) => [place, await ownRules(cluster, place)] as const, AT_ONCE),
  );
  const doubtful = without(rest, ({ namespace = '' }) => local.get(namespace));

  // The rules leave out a cloud's own authorizer, which grants no single names. So one name answers for its kind.
  const keyOf = ({ verb, group, resource, namespace }: Action): string =>
    [verb, group, resource, namespace].join();
  const asked = new Map(doubtful.map((action) => [keyOf(action), action]));
  const answers = await pMap(
    asked,
    async ([key, { verb, group, resource: path, namespace, name }]) => {
      const [resource, subresource] = path.split('/');
      const resourceAttributes = { verb, group, resource, subresource, namespace, name };
      return [
        key,
        (await review(cluster, 'SelfSubjectAccessReview', { resourceAttributes })).allowed,
      ] as const;
    },
    AT_ONCE,
  );
  const allowed = new Map(answers);
  return doubtful.filter((action) => !allowed.get(keyOf(action)));
}

/** The RBAC rules that the current user has in a namespace, or in the whole cluster. */
export async function ownRules(cluster: Cluster, namespace = UNBOUND_NAMESPACE): Promise<PolicyRule[]> {
  return (
    (await ignoring(ANY_FAILURE, review(cluster, 'SelfSubjectRulesReview', { namespace })))?.resourceRules ??
    []
  );
}

interface ReviewStatus {
  readonly allowed?: boolean;
  readonly resourceRules?: PolicyRule[] | null;
}

async function review(cluster: Cluster, kind: string, spec: object): Promise<ReviewStatus> {
  const apiVersion = 'authorization.k8s.io/v1';
  const { status } = await cluster.request<{ status: ReviewStatus }>({
    action: 'read your rights',
    method: 'POST',
    path: `/apis/${apiVersion}/${kind.toLowerCase()}s`,
    body: { apiVersion, kind, spec },
  });
  return status;
}

export function allows(rule: PolicyRule, { verb, group, resource, name }: Action): boolean {
  const has = (list: string[] | undefined, item: string): boolean =>
    list?.some((entry) => entry === '*' || entry === item) ?? false;
  return (
    (!rule.resourceNames?.length || (name !== undefined && rule.resourceNames.includes(name))) &&
    has(rule.verbs, verb) &&
    has(rule.apiGroups, group) &&
    (has(rule.resources, resource) || has(rule.resources, resource.replace(/^[^/]+\//, '*/')))
  );
}
