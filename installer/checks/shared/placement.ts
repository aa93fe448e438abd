import type { NodeSelectorRequirement, PodSpec, Taint, Toleration } from 'kubernetes-types/core/v1.js';
import type { Typed } from '../../../core/manifest.js';
import { hasLabels, selects } from '../../../core/selectors.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { named } from '../../kube/resources.js';
import { Snapshot, systemConfigMaps } from '../../kube/snapshot.js';

// A node loses these taints once it has started.
const PASSING_TAINT = /^node\.kubernetes\.io\/(?!unschedulable)|^node\.cloudprovider\.|agent-not-ready$/;

export function admits(node: Typed<'Node'>, pod: PodSpec | undefined): boolean {
  const barriers = (node.spec?.taints ?? []).filter(
    ({ key, effect }) => effect !== 'PreferNoSchedule' && !PASSING_TAINT.test(key),
  );
  return (
    !node.spec?.unschedulable &&
    hasLabels(node.metadata.labels, pod?.nodeSelector) &&
    hasAffinity(node, pod) &&
    barriers.every((taint) => pod?.tolerations?.some((toleration) => tolerates(toleration, taint)))
  );
}

function hasAffinity({ metadata }: Typed<'Node'>, pod: PodSpec | undefined): boolean {
  const terms =
    pod?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const meets = (
    values: Record<string, string> | undefined,
    wanted: NodeSelectorRequirement[] = [],
  ): boolean =>
    wanted.every((one) => {
      const excess = Number(values?.[one.key]) - Number(one.values?.[0]);
      if (one.operator === 'Gt' || one.operator === 'Lt')
        return one.operator === 'Gt' ? excess > 0 : excess < 0;
      return selects({ matchExpressions: [one] }, values);
    });
  return (terms ?? [{}]).some(
    ({ matchExpressions, matchFields }) =>
      meets(metadata.labels, matchExpressions) && meets({ 'metadata.name': metadata.name }, matchFields),
  );
}

function tolerates({ key, operator, value = '', effect }: Toleration, taint: Taint): boolean {
  const hasValue = operator === 'Exists' || value === (taint.value ?? '');
  return (!key || key === taint.key) && (!effect || effect === taint.effect) && hasValue;
}

/** Whether something adds nodes when pods are pending. */
export async function mayGrow(snapshot: Snapshot): Promise<boolean> {
  const configMaps = (await ignoring(FORBIDDEN, systemConfigMaps(snapshot))) ?? [];
  return named(configMaps, 'cluster-autoscaler-status') !== undefined || snapshot.serves('karpenter.sh');
}
