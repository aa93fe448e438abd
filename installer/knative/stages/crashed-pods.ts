import { keyOf, ofKind, type Manifest, type Typed } from '../../../core/manifest.js';
import { phaseOf, type Phase } from '../../../core/markers.js';
import type { Session } from '../../engine/session.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { podsOf, rolloutProblem, statusesOf, type Pod } from '../../kube/pods.js';
import { deleteObjects } from '../../kube/write.js';
import { removeAbandonedLeases } from '../leases.js';
import type { ApplyPlan } from '../plan/types.js';

const CANNOT_START: readonly unknown[] = ['CrashLoopBackOff', 'CreateContainerConfigError'];

export function hasCrashed(pod: Pod): boolean {
  return statusesOf(pod).some(
    ({ state }) => CANNOT_START.includes(state?.waiting?.reason) || Boolean(state?.terminated?.exitCode),
  );
}

/** The Deployments of a phase that were not rolled out when the plan was made, if it writes what may mend them. */
export function notRolledOut({ objects, live }: ApplyPlan, phase: Phase): Typed<'Deployment'>[] {
  if (!objects.some(({ needsWrite }) => needsWrite)) return [];
  const found = objects.flatMap(({ object }): Manifest[] | Manifest =>
    phaseOf(object) === phase ? (live.get(keyOf(object)) ?? []) : [],
  );
  return ofKind(found, 'Deployment').filter((deployment) => rolloutProblem(deployment));
}

/** The kubelet waits up to five minutes before it starts a crashed container again. A new pod starts at once. */
export async function replaceCrashedPods(
  session: Session,
  deployments: readonly Typed<'Deployment'>[],
): Promise<void> {
  for (const namespace of new Set(deployments.map(({ metadata }) => metadata.namespace ?? ''))) {
    await session.withRetry('replacing crashed pods', (cluster) => {
      const replace = async (): Promise<void> => {
        const pods = await cluster.list('Pod', { namespace });
        const crashed = deployments.flatMap((deployment) => podsOf(deployment, pods)).filter(hasCrashed);
        if (crashed.length === 0) return;
        await deleteObjects(cluster, crashed);
        await removeAbandonedLeases(cluster, namespace);
      };
      // Without the right to delete pods, the kubelet restarts them after its back-off.
      return ignoring(FORBIDDEN, replace());
    });
  }
}
