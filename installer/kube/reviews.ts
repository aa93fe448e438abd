import type { ResourceAttributes } from 'kubernetes-types/authorization/v1.js';
import pMap from 'p-map';
import { ANY_FAILURE, ignoring } from './api-error.js';
import type { Cluster } from './cluster.js';

// A review holds for one namespace. In one that has no bindings, it shows the cluster-wide rules alone.
const UNBOUND_NAMESPACE = 'cdk8s-knative-rights-review';

/** Those of `wanted` that the current user may not do. Reviews store nothing. */
export async function deniedAmong(
  cluster: Cluster,
  wanted: readonly ResourceAttributes[],
): Promise<ResourceAttributes[]> {
  const clusterWide = await ignoring(
    ANY_FAILURE,
    review(cluster, 'SelfSubjectRulesReview', { namespace: UNBOUND_NAMESPACE }),
  );
  const doubtful = wanted.filter(
    (action) => !clusterWide?.resourceRules?.some((rule) => allows(rule, action)),
  );
  // The rules leave out RoleBindings and a cloud's own authorizer, so the rest is asked one by one.
  const answers = await pMap(
    doubtful,
    (resourceAttributes) => review(cluster, 'SelfSubjectAccessReview', { resourceAttributes }),
    { concurrency: 16 },
  );
  return doubtful.filter((_, index) => !answers[index]?.allowed);
}

type ResourceRule = Partial<Record<'verbs' | 'apiGroups' | 'resources' | 'resourceNames', string[]>>;

interface ReviewStatus {
  readonly allowed?: boolean;
  readonly resourceRules?: ResourceRule[] | null;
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

function allows(rule: ResourceRule, { verb = '', group = '', resource = '' }: ResourceAttributes): boolean {
  const has = (list: string[] | undefined, item: string): boolean =>
    list?.some((entry) => entry === '*' || entry === item) ?? false;
  return (
    !rule.resourceNames?.length &&
    has(rule.verbs, verb) &&
    has(rule.apiGroups, group) &&
    has(rule.resources, resource)
  );
}
