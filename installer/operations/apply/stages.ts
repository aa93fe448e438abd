import {
  isKind,
  isWebhookConfiguration,
  keyOf,
  ofKind,
  podTemplateOf,
  type Manifest,
} from '../../../core/manifest.js';
import { isCustomResource, phaseOf, type Phase } from '../../../core/markers.js';
import type { WaitOptions } from '../../../core/progress.js';
import type { Cluster } from '../../kube/cluster.js';
import { hasRollout, isServing } from '../../kube/pods.js';
import { rolledBy } from '../../knative/effects.js';
import type { ApplyPlan, ObjectChange } from '../../engine/types.js';
import { Session } from '../../engine/session.js';
import { isEstablished, waitForCrds } from '../../engine/wait/crds.js';
import { waitForWebhooks } from '../../knative/webhooks/wait.js';
import { waitForRollouts } from '../../engine/wait/workloads.js';
import { settleAccess, type Access } from '../../knative/access.js';
import { ailing, replaceCrashedPods } from '../../knative/crashed-pods.js';
import { runIstioctl, waitForDependencies } from '../../addons/istio/index.js';
import { runJobs } from '../../knative/jobs.js';
import { bypassDeadBindingWebhooks, mendWebhooks, validateUnjudged } from '../../knative/webhooks/repair.js';
import { hasRunningInstall, proveBeside, proveFirst, type ProofOptions } from '../../knative/proof/index.js';
import { clearTheWay, prune } from '../../engine/prune.js';
import { recordIntent, recordMigration, recordResult } from '../../knative/record.js';
import { removeStaleBuckets, restart, retryPulls } from '../../knative/restart.js';
import { fillTrustBundles } from '../../addons/cert-manager/index.js';
import { prepareUserRollouts } from '../../knative/user-rollouts.js';
import { write, writeForeignFields, writeOrDefer, type Deferred } from '../../engine/write.js';

export interface ApplyOptions extends ProofOptions, WaitOptions {
  /** Runs when the images are proven, before the first write. */
  readonly beforeWrites?: () => Promise<void>;
  /** Runs when the workloads are ready and stale objects are pruned, before any post-install Job. */
  readonly beforeJobs?: (session: Session) => Promise<void>;
}

export interface ApplyResult {
  readonly plan: ApplyPlan;
  readonly access: Access;
}

/** Carries out a plan that is still true of the cluster, unless it holds a refusal. The caller holds the lock. */
export async function executePlan(
  cluster: Cluster,
  plan: ApplyPlan,
  options: ApplyOptions,
): Promise<ApplyResult> {
  const [refusal] = plan.refusals;
  if (refusal) throw refusal;
  const session = new Session(cluster, options.timeout, options.progress);

  await bypassDeadBindingWebhooks(session, plan);
  const isRunning = hasRunningInstall(plan);
  if (isRunning) await proveFirst(session, plan, options);
  const waitForUsers = await prepareUserRollouts(session, plan, options.ignoreServices);
  await options.beforeWrites?.();

  for (const step of plan.takeover?.steps ?? []) await step.run(session);
  await recordIntent(session, plan);
  await retryPulls(session, plan);
  const removals = await clearTheWay(session, plan);
  const deferred = await prepare(session, plan);
  const workloads = (): Promise<void> => rollOut(session, plan, deferred);
  await (isRunning ? workloads() : proveBeside(session, plan, options, workloads));
  await fillTrustBundles(session, plan);
  await removeStaleBuckets(session, plan);
  const pruned = await prune(session, plan, removals);
  await options.beforeJobs?.(session);
  if (plan.jobs.length > 0) {
    // The Jobs end the way back.
    await waitForUsers();
    await recordMigration(session, plan);
    await runJobs(session, plan.jobs);
  }
  await write(session, 'Applying the Jobs', inPhase(plan, 'jobs'));
  const { access, amended } = await settleAccess(session, plan);
  await write(session, 'Applying your own charts', inPhase(plan, 'apps'));
  // Last where it can be, since those charts may bring what users' pods lack.
  if (plan.jobs.length === 0) await waitForUsers();
  await recordResult(session, pruned, amended);
  return { plan: pruned, access };
}

function inPhase(
  { objects }: ApplyPlan,
  phase: Phase,
  isWanted: (object: Manifest) => boolean = () => true,
): ObjectChange[] {
  return objects.filter(({ object }) => phaseOf(object) === phase && isWanted(object));
}

/** Everything that Knative's pods need. Returns the changes that a webhook has blocked. */
async function prepare(session: Session, plan: ApplyPlan): Promise<Deferred[]> {
  const isActive = (object: Manifest): boolean =>
    podTemplateOf(object) !== undefined || isWebhookConfiguration(object);
  const isPassive = (object: Manifest): boolean => !isActive(object);
  const isPlain = (object: Manifest): boolean => !isCustomResource(object) && !isHeldBack(plan, object);

  const foundations = async (): Promise<void> => {
    await write(session, 'Applying the namespaces', inPhase(plan, 'namespaces'));
    await writeForeignFields(session, plan.foreignFields);
    await write(session, 'Preparing the dependencies', inPhase(plan, 'dependencies', isPassive));
  };
  await Promise.all([write(session, 'Applying the CRDs', inPhase(plan, 'crds')), foundations()]);
  await runIstioctl(session, plan);

  const [deferred] = await Promise.all([
    writeOrDefer(session, 'Applying the configuration', inPhase(plan, 'config', isPlain)),
    write(session, 'Starting the dependencies', inPhase(plan, 'dependencies', isActive)),
  ]);
  await replaceCrashedPods(session, ailing(plan, 'dependencies'));
  const crds = ofKind(plan.installation.objects, 'CustomResourceDefinition').filter(
    (crd) => !isEstablished(plan.live.get(keyOf(crd))),
  );
  await Promise.all([waitForCrds(session, crds), waitForDependencies(session, plan)]);
  await write(
    session,
    'Applying the custom resources that pods need',
    inPhase(plan, 'config', isCustomResource),
  );
  return deferred;
}

/** A new queue-proxy image rolls every user pod. The new controller must do that, if an old one runs at all. */
function isHeldBack(plan: ApplyPlan, object: Manifest): boolean {
  const { fromVersion, installation, controllers, live } = plan;
  // No controller starts without this ConfigMap, or with an invalid one.
  if (!live.has(keyOf(object)) || !ofKind(controllers, 'Deployment').some(isServing)) return false;
  const isUpgrade = fromVersion !== undefined && fromVersion !== installation.settings.version;
  return isUpgrade && isKind(object, 'ConfigMap') && object.metadata.name === 'config-deployment';
}

async function rollOut(session: Session, plan: ApplyPlan, blocked: readonly Deferred[]): Promise<void> {
  const { namespace } = plan.installation.settings;
  const ours = plan.installation.objects.filter((object) => phaseOf(object) !== 'apps');
  const objects = ours.filter((object) => phaseOf(object) !== 'dependencies');
  // Not every workload: the activator may need a Certificate, which needs the webhook.
  const webhooks = (): Promise<unknown> =>
    waitForWebhooks(session, { title: 'Waiting for the webhooks', objects, namespace });

  const heldBack = inPhase(plan, 'config', (object) => isHeldBack(plan, object));
  const isController = ({ kind, metadata }: Manifest): boolean =>
    kind === 'Deployment' && metadata.name === 'controller' && metadata.namespace === namespace;
  const goesFirst = (object: Manifest): boolean => heldBack.length > 0 && isController(object);
  const deferred = [...(await mendWebhooks(session, plan, blocked))];
  await replaceCrashedPods(session, ailing(plan, 'workloads'));
  if (heldBack.length > 0) {
    await write(session, 'Upgrading the controller', inPhase(plan, 'workloads', goesFirst));
    await waitForRollouts(session, 'Waiting for the controller', ours.filter(goesFirst));
    deferred.push(...(await writeOrDefer(session, 'Applying the new queue-proxy image', heldBack)));
  }

  const workloads = inPhase(plan, 'workloads', (object) => !goesFirst(object));
  await write(session, 'Applying the workloads', workloads);
  if (deferred.length > 0) {
    await webhooks();
    await write(session, 'Applying the rest of the configuration', deferred);
  }
  await restart(
    session,
    plan,
    rolledBy([...inPhase(plan, 'dependencies'), ...(blocked.length + deferred.length > 0 ? [] : workloads)]),
  );
  await webhooks();
  await validateUnjudged(session, plan, blocked);
  await write(session, 'Applying the custom resources', inPhase(plan, 'resources'));
  await waitForRollouts(session, 'Waiting for the workloads', ours.filter(hasRollout));
}
