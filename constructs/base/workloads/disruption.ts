import type { DisruptionBudgetConfig, RolloutConfig } from '../../../config/types.js';
import { isEmpty } from '../../../core/field-path.js';
import { isKind, ofKind } from '../../../core/manifest.js';
import { hasLabels } from '../../../core/selectors.js';
import { addSibling, siblingsOf, type Workload } from './workload.js';

export function setBudget(workload: Workload, budget: DisruptionBudgetConfig): void {
  const { minAvailable, maxUnavailable } = budget;
  if (minAvailable === undefined && maxUnavailable === undefined) return;
  if (!isKind(workload.object, 'Deployment')) {
    return workload.refuse(
      ['disruptionBudget'],
      `${workload.name} is a DaemonSet, which a drain leaves alone`,
      'remove this key',
    );
  }
  const existing = ofKind(siblingsOf(workload), 'PodDisruptionBudget').find(({ spec }) => {
    const { matchLabels } = spec?.selector ?? {};
    return !isEmpty(matchLabels) && hasLabels(workload.template.metadata?.labels, matchLabels);
  });
  const limit = minAvailable === undefined ? { maxUnavailable } : { minAvailable };
  if (existing?.spec) {
    delete existing.spec.minAvailable;
    delete existing.spec.maxUnavailable;
    Object.assign(existing.spec, limit);
  } else {
    const spec = { ...limit, selector: { matchLabels: { ...workload.selector } } };
    addSibling(workload, {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      name: `${workload.name}-pdb`,
      spec,
    });
  }
}

export function setRollout(workload: Workload, rollout: RolloutConfig): void {
  const { object } = workload;
  if (!object.spec) return;
  const isDeployment = isKind(object, 'Deployment');
  const current = isDeployment ? object.spec.strategy : object.spec.updateStrategy;
  const rollingUpdate = { ...current?.rollingUpdate, ...rollout };
  Object.assign(object.spec, {
    [isDeployment ? 'strategy' : 'updateStrategy']: { type: 'RollingUpdate', rollingUpdate },
  });

  // Kubernetes' own defaults.
  const { maxSurge = isDeployment ? '25%' : 0, maxUnavailable = isDeployment ? '25%' : 1 } = rollingUpdate;
  if (isZero(maxSurge) && isZero(maxUnavailable)) {
    const note =
      rollout.maxSurge === undefined || rollout.maxUnavailable === undefined ? ', counting the default' : '';
    workload.refuse(
      ['rollout'],
      `maxSurge and maxUnavailable are both zero${note}, so no rollout could move`,
      'raise one of the two',
    );
  } else if (!isDeployment && !isZero(maxSurge) && !isZero(maxUnavailable)) {
    workload.refuse(
      ['rollout'],
      'a DaemonSet takes maxSurge or maxUnavailable, not both',
      'set one of the two to 0',
    );
  }
}

function isZero(amount: number | string): boolean {
  return Number.parseInt(String(amount), 10) === 0;
}
