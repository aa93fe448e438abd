import { configMapData, keyOf } from '../../../core/manifest.js';
import { MANAGER, phaseOf } from '../../../core/markers.js';
import type { Session } from '../../engine/session.js';
import { pendingPodsOf } from '../../engine/wait/pulls.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import { rolloutProblem } from '../../kube/pods.js';
import { waitsForImage } from '../../kube/pulls.js';
import { refTo } from '../../kube/resources.js';
import { deleteObjects, forEach, patchObject } from '../../kube/write.js';
import { removeOtherBuckets } from '../leases.js';
import type { ApplyPlan } from '../plan/types.js';

/** Replaces the pods of the plan's restarts, but for the Deployments in `rolled`, which have new pods already. */
export async function restart(
  session: Session,
  { restarts }: Pick<ApplyPlan, 'restarts'>,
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
  const { buckets = 1 } = configMapData(installation.objects, 'config-leader-election');
  await session.withRetry('removing old Leases', (cluster) =>
    removeOtherBuckets(cluster, installation.settings.namespace, Number(buckets)),
  );
}

/**
 * Replaces our pods that an earlier run left waiting for an image. The kubelet backs off for up to five minutes, and
 * until then reports a failure that may have been mended.
 */
export async function retryPulls(
  { cluster }: Session,
  { objects, external, inventory }: ApplyPlan,
): Promise<void> {
  const refs = external.flatMap(({ install, workloads = [] }) => (inventory && install ? workloads : []));
  const others = await ignoring(ANY_FAILURE, cluster.existing(refs));
  const ours = objects.flatMap(({ object, live }) => (live && phaseOf(object) !== 'apps' ? [live] : []));
  const stuck = [...ours, ...(others ?? [])].filter((live) => rolloutProblem(live));
  const pending = await pendingPodsOf(cluster, stuck);
  await ignoring(
    ANY_FAILURE,
    deleteObjects(
      cluster,
      pending.flatMap(({ pods }) => pods.filter(waitsForImage)),
    ),
  );
}
