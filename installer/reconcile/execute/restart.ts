import { keyOf, ofKind } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { refTo } from '../../kube/resources.js';
import { forEach, patchObject } from '../../kube/write.js';
import { removeOtherBuckets } from '../../state/leases.js';
import type { ApplyPlan } from '../plan/types.js';
import type { Session } from '../session.js';

/** Replaces the pods of the plan's restarts, but for the Deployments in `rolled`, which have new pods already. */
export async function restart(
  session: Session,
  { restarts }: ApplyPlan,
  rolled: ReadonlySet<string>,
): Promise<void> {
  const due = restarts
    .map((name) => refTo('Deployment', name))
    .filter((deployment) => !rolled.has(keyOf(deployment)));
  if (due.length === 0) return;
  const annotations = { [`${MANAGER}/restarted-at`]: new Date().toISOString() };
  const patch = { spec: { template: { metadata: { annotations } } } };
  await session.progress.step(`Restarting ${due.map(({ metadata }) => metadata.name).join(', ')}`, () =>
    session.withRetry('restarting', (cluster) => forEach(due, (ref) => patchObject(cluster, ref, patch))),
  );
}

/** Once the readers have restarted, nobody renews the Leases of the earlier number of buckets. */
export async function removeStaleBuckets(
  session: Session,
  { staleBuckets, installation }: ApplyPlan,
): Promise<void> {
  if (!staleBuckets) return;
  const config = ofKind(installation.objects, 'ConfigMap').find(
    ({ metadata }) => metadata.name === 'config-leader-election',
  );
  await session.withRetry('removing old Leases', (cluster) =>
    removeOtherBuckets(cluster, installation.settings.namespace, Number(config?.data?.buckets ?? 1)),
  );
}
