import type { ResourceQuotaStatus } from 'kubernetes-types/core/v1.js';
import { COMPONENT_LABEL } from '../../../core/markers.js';
import { formatQuantity, parseQuantity } from '../../../core/quantity.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import { type Snapshot } from '../../kube/snapshot.js';

export interface QuotaUse {
  /** Such as `requests.cpu`. */
  readonly resource: string;
  readonly used: string;
  readonly total: string;
}

interface ClusterResourceQuota {
  readonly spec?: { readonly quota?: ResourceQuotaStatus };
  readonly status?: { readonly total?: ResourceQuotaStatus };
}

/** The guardrails' quota, summed over their namespaces. */
export async function quotaUse(snapshot: Snapshot): Promise<QuotaUse[]> {
  const query = { labelSelector: `${COMPONENT_LABEL}=guardrails` };
  const [namespaced = [], clusterWide = []] = await Promise.all([
    ignoring(ANY_FAILURE, snapshot.list('ResourceQuota', query)),
    ignoring(ANY_FAILURE, snapshot.list('ClusterResourceQuota.openshift', query)),
  ]);
  const quotas: ResourceQuotaStatus[] = [
    ...namespaced.map(({ spec, status }) => ({ hard: spec?.hard, used: status?.used })),
    ...(clusterWide as ClusterResourceQuota[]).map(({ spec, status }) => ({
      hard: spec?.quota?.hard,
      used: status?.total?.used,
    })),
  ];
  const sum = (side: 'hard' | 'used', resource: string): string =>
    formatQuantity(
      resource,
      quotas.reduce((total, quota) => total + parseQuantity(quota[side]?.[resource] ?? 0), 0),
    );
  return [...new Set(quotas.flatMap(({ hard = {} }) => Object.keys(hard)))]
    .sort()
    .map((resource) => ({ resource, used: sum('used', resource), total: sum('hard', resource) }));
}
