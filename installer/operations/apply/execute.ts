import { componentOf, isCustomResource, isFromManifests, isUsersOwn } from '../../../core/markers.js';
import type { WaitOptions } from '../../../core/progress.js';
import { ADD_ONS, restartsOfAddOns, waitForDependencies } from '../../addons/index.js';
import { pruneStep } from '../../engine/prune.js';
import { Session } from '../../engine/session.js';
import { runStages, withInsertions, type Gate, type Stages } from '../../engine/stages.js';
import { prunedBy, type Removal } from '../../engine/types.js';
import { resolveAccess, type Access } from '../../knative/stages/access.js';
import { runJobs } from '../../knative/stages/jobs.js';
import { removeObstacles, isObstacle } from '../../knative/stages/obstacles.js';
import { inPhase } from '../../knative/plan/types.js';
import type { StepRecord } from '../../knative/progress.js';
import {
  hasRunningInstall,
  proveBeforeWrites,
  proveRemainingImages,
  type ProofOptions,
} from '../../knative/stages/proof/index.js';
import { recordIntent, recordMigration, recordResult } from '../../knative/stages/record.js';
import { removeStaleBuckets, retryPulls } from '../../knative/stages/restart.js';
import { installStages } from '../../knative/stages/index.js';
import { prepareUserRollouts } from '../../knative/stages/user-rollouts.js';
import { Cluster } from '../../kube/cluster.js';
import { waitForAppsOrExplain } from '../wait-for-apps.js';
import type { InstallPlan } from './plan.js';

export interface ExecuteOptions extends ProofOptions, WaitOptions {
  /** Makes this a step of an upgrade, which waits only for those of your objects that it changes. */
  readonly step?: StepRecord;
  /** Runs when the workloads are ready and stale objects are pruned, before any post-install Job. */
  readonly beforeJobs?: Gate;
}

/** Carries out a plan that is still true of the cluster, unless it holds a refusal. The caller holds the lock. */
export async function executePlan(
  cluster: Cluster,
  planned: InstallPlan,
  options: ExecuteOptions,
): Promise<{ plan: InstallPlan; access: Access }> {
  const [refusal] = planned.refusals;
  if (refusal) throw refusal;
  const { step, beforeJobs, ignoreServices } = options;
  const { urgent, early, late } = removalsByStage(planned);
  const isRunning = hasRunningInstall(planned);
  const hasJobs = planned.jobs.length > 0;
  const awaited = planned.objects
    .filter(
      ({ object, action }) =>
        (isUsersOwn(object) || isCustomResource(object)) && (!step || action !== 'none'),
    )
    .map(({ object }) => object);

  let plan = planned;
  let usersReady = (): Promise<void> => Promise.resolve();
  let settled!: Awaited<ReturnType<typeof resolveAccess>>;

  const stages: Stages = [
    {
      name: 'start',
      gates: [
        ...onlyIf(isRunning, (session) => proveBeforeWrites(session, plan, options)),
        async (session) => (usersReady = await prepareUserRollouts(session, plan, ignoreServices)),
        ...(plan.takeover?.steps ?? []).map(
          (each): Gate =>
            (session) =>
              each.run(session),
        ),
        (session) => recordIntent(session, plan, step),
        (session) => retryPulls(session, plan),
        async (session) => (plan = await removeObstacles(session, plan, urgent)),
      ],
    },
    ...installStages(
      { ...plan, restarts: plan.restarts.filter((each) => !restartsOfAddOns(plan).includes(each)) },
      (session) => waitForDependencies(session, plan),
      onlyIf(!isRunning, (session) => proveRemainingImages(session, plan, options)),
    ),
    {
      name: 'prune',
      gates: [
        (session) => removeStaleBuckets(session, plan),
        async (session) => (plan = await pruneStep(session, plan, early)),
        ...(beforeJobs ? [beforeJobs] : []),
      ],
    },
    {
      gates: onlyIf(
        hasJobs,
        () => usersReady(),
        (session) => recordMigration(session, plan),
        (session) => runJobs(session, plan.jobs),
      ),
    },
    {
      title: 'Applying the Jobs',
      changes: inPhase(plan, 'jobs'),
      gates: [async (session) => (settled = await resolveAccess(session, plan))],
    },
    // The wait for users' pods comes last where it can, since their own charts may bring what those pods lack.
    {
      title: 'Applying your own charts',
      changes: inPhase(plan, 'apps'),
      gates: onlyIf(!hasJobs, () => usersReady()),
    },
    {
      gates: [
        // The install is complete by now, even if the apps then fail.
        (session) => recordResult(session, plan, settled.amended, late),
        (session) => waitForAppsOrExplain(session, awaited, ignoreServices),
        async (session) => (plan = await pruneStep(session, plan, late)),
        ...onlyIf(late.length > 0, (session) => recordResult(session, plan, settled.amended, [])),
      ],
    },
  ];
  const insertions = ADD_ONS.map((addOn) => addOn.stages?.(plan) ?? {});
  await runStages(
    new Session(cluster, options.timeout, options.progress),
    withInsertions(stages, insertions),
  );
  return { plan, access: settled.access };
}

function onlyIf(condition: boolean, ...gates: Gate[]): Gate[] {
  return condition ? gates : [];
}

/** A user's object goes only once what may replace it is ready, unless a controller that it needs goes before that. */
function removalsByStage(plan: InstallPlan): Record<'urgent' | 'early' | 'late', Removal[]> {
  const removesParts = prunedBy(plan.removals).some((object) => !isUsersOwn(object));
  const turns = { urgent: [] as Removal[], early: [] as Removal[], late: [] as Removal[] };
  for (const removal of plan.removals) {
    const { object, action } = removal;
    const isLate = !componentOf(object) || (isFromManifests(object) && !removesParts);
    turns[action === 'prune' && isObstacle(object, plan) ? 'urgent' : isLate ? 'late' : 'early'].push(
      removal,
    );
  }
  return turns;
}
