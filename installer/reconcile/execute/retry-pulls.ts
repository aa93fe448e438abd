import { phaseOf } from '../../../core/markers.js';
import { failureOf } from '../../kube/api-error.js';
import { ifReadable } from '../../kube/snapshot.js';
import { deleteObjects } from '../../kube/write.js';
import { waitsForImage } from '../../state/pulls.js';
import { istioEssentials } from '../plan/istio.js';
import type { ApplyPlan } from '../plan/types.js';
import type { Session } from '../session.js';
import { pendingPodsOf } from '../wait/pulls.js';
import { rolloutProblem } from '../wait/rollout.js';

/**
 * Replaces our pods that an earlier run left waiting for an image. The kubelet backs off for up to five minutes, and
 * until then reports a failure that may have been mended.
 */
export async function retryPulls(
  { cluster }: Session,
  { objects, istio, installation, inventory }: ApplyPlan,
): Promise<void> {
  const settings = inventory && istio?.needsInstall ? installation.settings.istio : undefined;
  const ofIstioctl = settings && (await ifReadable(cluster.getAll(istioEssentials(settings))));
  const ours = objects.flatMap(({ object, live }) => (live && phaseOf(object) !== 'apps' ? [live] : []));
  const stuck = [...ours, ...(ofIstioctl?.values() ?? [])].filter((live) => rolloutProblem(live));
  const pending = await pendingPodsOf(cluster, stuck);
  await failureOf(
    deleteObjects(
      cluster,
      pending.flatMap(({ pods }) => pods.filter(waitsForImage)),
    ),
  );
}
