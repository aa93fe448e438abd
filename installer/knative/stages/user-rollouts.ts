import { keyOf } from '../../../core/manifest.js';
import { printable } from '../../../core/text.js';
import { isSame } from '../../engine/fields/compare.js';
import type { Problem } from '../../engine/problems.js';
import { NotReady, type Session } from '../../engine/session.js';
import { pullProblem } from '../../engine/wait/pulls.js';
import { podProblem } from '../../engine/wait/workloads.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { rolloutProblem } from '../../kube/pods.js';
import { addedImages, queueProxyImage } from '../plan/images.js';
import type { ApplyPlan } from '../plan/types.js';
import {
  blockedServices,
  queueProxyOf,
  revisionDeployments,
  serviceOf,
  type RevisionDeployment,
} from '../revisions.js';

/** A changed setting may leave a pod template as it is, so the controller gets this long to show otherwise. */
const REACTION_MS = 3000;
const MOST_PODS_EXPLAINED = 5;
const WAY_OUT = '--ignore-service NAMESPACE/NAME goes on without a Service.';
const BACK_OFF =
  'A pod that waits for an image tries again within five minutes, or at once if you delete it.';

/**
 * Notes, before the first write, which of users' Deployments serve. Returns the wait for those that the plan rolls, and
 * for any Service that cannot pull an image that we add to its pods. Knative calls a Service Ready through both.
 */
export async function prepareUserRollouts(
  session: Session,
  plan: ApplyPlan,
  ignored: readonly string[] = [],
): Promise<() => Promise<void>> {
  if (!plan.isInUse) return () => Promise.resolve();
  const images = addedImages(plan);
  const blocked = async (cluster: Cluster): Promise<Problem[]> =>
    ((await ignoring(FORBIDDEN, blockedServices(cluster))) ?? [])
      .filter(({ id, pull }) => images.includes(pull.image) && !ignored.includes(id))
      .map(({ id, pull }) => pullProblem(pull, `Knative Service ${id}`));
  const serving = await session.withRetry('reading the Knative Services', (cluster) =>
    servingBefore(cluster, plan),
  );
  const awaited = new Map(
    serving.filter((each) => !ignored.includes(serviceOf(each))).map((each) => [keyOf(each), each]),
  );

  return async () => {
    if (awaited.size === 0 && (await session.withRetry('reading the Knative Services', blocked)).length === 0)
      return;
    const began = performance.now();
    let stalled: RevisionDeployment[] = [];
    try {
      await session.waitUntil('Waiting for the pods of Knative Services', async (cluster) => {
        const live = awaited.size > 0 ? await revisionDeployments(cluster) : [];
        const isEarly = plan.userPodsRestartFor.length > 0 && performance.now() - began < REACTION_MS;
        const found = live.flatMap((deployment) => {
          const before = awaited.get(keyOf(deployment));
          const problem = before && problemOf(deployment, before, plan, isEarly);
          // It is not awaited again, since the autoscaler may scale it later.
          if (!problem) awaited.delete(keyOf(deployment));
          return problem ? [{ deployment, problem }] : [];
        });
        stalled = found.map(({ deployment }) => deployment);
        return [
          ...found.map(({ deployment, problem }) => `Knative Service ${serviceOf(deployment)}: ${problem}`),
          ...(await blocked(cluster)),
        ];
      });
    } catch (error) {
      if (!(error instanceof NotReady)) throw error;
      if (error.circumstances.isLasting) throw error.with({ wayOut: `${BACK_OFF}\n${WAY_OUT}` });
      const unexplained = stalled.slice(0, MOST_PODS_EXPLAINED);
      const pods = await Promise.all(unexplained.map((each) => podProblem(session, each)));
      throw error.with({ problems: pods.flat(), wayOut: WAY_OUT });
    }
  };
}

async function servingBefore(cluster: Cluster, plan: ApplyPlan): Promise<RevisionDeployment[]> {
  // What an unfinished run left half rolled out was not broken before it.
  const isResumed = plan.inventory?.state === 'applying';
  if (plan.userPodsRestartFor.length === 0 && !isResumed) return [];
  const [deployments = [], blocked = []] = await Promise.all([
    ignoring(FORBIDDEN, revisionDeployments(cluster)),
    ignoring(FORBIDDEN, blockedServices(cluster)),
  ]);
  const mended = new Set(blocked.map(({ id }) => id));
  return deployments.filter((deployment) => {
    const { availableReplicas = 0, replicas = 0, updatedReplicas = 0 } = deployment.status ?? {};
    const wasSettled = replicas === updatedReplicas;
    return availableReplicas > 0 && (wasSettled || isResumed || mended.has(serviceOf(deployment)));
  });
}

function problemOf(
  live: RevisionDeployment,
  before: RevisionDeployment,
  { installation, live: objects }: ApplyPlan,
  isEarly: boolean,
): string | undefined {
  const { namespace } = installation.settings;
  const [old, wanted] = [[...objects.values()], installation.objects].map((all) =>
    queueProxyImage(all, namespace),
  );
  const isBehind =
    old === wanted
      ? isEarly && isSame(live.spec?.template, before.spec?.template)
      : queueProxyOf(live) === old;
  const problem = isBehind ? "Knative's controller has not changed its pods yet" : rolloutProblem(live);
  return problem && printable(problem);
}
