import pMap from 'p-map';
import { keyOf, ofKind } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { patchObject } from '../../kube/objects.js';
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
    .map(({ name, namespace }) => ({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name, namespace },
    }))
    .filter((deployment) => !rolled.has(keyOf(deployment)));
  if (due.length === 0) return;
  const annotations = { [`${MANAGER}/restarted-at`]: new Date().toISOString() };
  const patch = { spec: { template: { metadata: { annotations } } } };
  session.forget(due);
  await session.progress.step(`Restarting ${due.map(({ metadata }) => metadata.name).join(', ')}`, () =>
    pMap(due, (ref) => session.persist('restarting', (cluster) => patchObject(cluster, ref, patch)), {
      concurrency: 3,
    }),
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
  await session.persist('removing old Leases', (cluster) =>
    removeOtherBuckets(cluster, installation.settings.namespace, Number(config?.data?.buckets ?? 1)),
  );
}
