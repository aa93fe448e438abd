import {
  isKind,
  isWebhookConfiguration,
  keyOf,
  nameOf,
  type Manifest,
  type WebhookConfiguration,
} from '../../../core/manifest.js';
import { phaseOf } from '../../../core/markers.js';
import { listed } from '../../../core/text.js';
import type { Session } from '../../engine/session.js';
import { write, writeOrDefer, type Deferred } from '../../engine/write.js';
import type { ApiError } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { podsOf } from '../../kube/pods.js';
import { isReady } from '../../kube/resources.js';
import { serversOf, webhooksOf, type AdmissionRule } from '../../kube/webhooks.js';
import { applyObject, forEach, patchObject } from '../../kube/write.js';
import { hasCrashed, replaceCrashedPods } from './crashed-pods.js';
import type { ApplyPlan } from '../plan/types.js';
import { isAwaited } from '../webhooks.js';

const REVISION = 'deployment.kubernetes.io/revision';

const TITLE = 'Applying the configuration that the webhook blocked';

/**
 * Gets the changes that a dead webhook of Knative's blocks into the cluster: it may need them in order to start. It
 * first gets its chance to start and judge them. Returns the changes that are still to be written.
 */
export async function repairWebhooks(
  session: Session,
  plan: ApplyPlan,
  blocked: readonly Deferred[],
): Promise<readonly Deferred[]> {
  const { objects } = plan.installation;
  const configurations = configurationsOf(plan);
  if (!blocked.some(({ failure }) => isDown(configurations, failure))) return blocked;

  const servers = [...new Set(configurations.flatMap((configuration) => serversOf(configuration, objects)))];
  const parts = new Set([...servers, ...configurations].map(keyOf));
  await write(
    session,
    'Applying the webhooks',
    plan.objects.filter(({ object }) => parts.has(keyOf(object))),
  );

  // The loop ends, since every round but the last writes a change.
  for (let pending = blocked; ;) {
    const before = pending.length;
    await replaceCrashedPods(session, servers);
    if (pending.length === 0) return pending;
    const crashed = await waitForStart(session, configurations, objects);
    pending = await writeOrDefer(
      session,
      TITLE,
      pending,
      (failure) => isDenial(failure) || isDown(crashed, failure),
    );
    const stuck = pending.filter(({ failure }) => isDown(crashed, failure));
    // As little as possible goes unvalidated: what is missing first, and the rest only if it crashes again.
    const missing = stuck.filter(({ action }) => action === 'create');
    const unvalidated = missing.length > 0 ? missing : stuck;
    if (unvalidated.length > 0) {
      const names = listed(unvalidated.map(({ object }) => object.metadata.name));
      session.progress.warn(
        `a webhook crashes at start, so it can validate ${names} only once it runs again`,
      );
      await suspendValidation(session, crashed);
      await write(session, TITLE, unvalidated);
      pending = pending.filter((change) => !unvalidated.includes(change));
    }
    if (pending.length === before) return pending;
  }
}

/** Puts the ConfigMaps that this run wrote to the webhooks, which now answer, if they may not have seen them. */
export async function validateLater(
  session: Session,
  plan: ApplyPlan,
  blocked: readonly Deferred[],
): Promise<void> {
  const wasOff =
    plan.controllers.length > 0 &&
    configurationsOf(plan).some((configuration) => !isRegistered(plan.live.get(keyOf(configuration))));
  if (blocked.length === 0 && !wasOff) return;
  const written = plan.objects.filter(
    ({ object, needsWrite }) => needsWrite && isKind(object, 'ConfigMap') && phaseOf(object) === 'config',
  );
  await session.withRetry('validating the configuration that is now stored', (cluster) =>
    forEach(written, ({ object }) => applyObject(cluster, object, { dryRun: true })),
  );
}

function configurationsOf({ installation }: ApplyPlan): WebhookConfiguration[] {
  return installation.objects
    .filter(isWebhookConfiguration)
    .filter((configuration) => phaseOf(configuration) === 'workloads' && isAwaited(configuration));
}

function isRegistered(live: Manifest | undefined): boolean {
  return live !== undefined && webhooksOf(live).every(({ rules }) => rules?.length);
}

function isDenial({ detail }: ApiError): boolean {
  return detail.includes('denied the request');
}

/** True when the failure is that one of these webhooks could not be asked. */
function isDown(configurations: readonly WebhookConfiguration[], { detail }: ApiError): boolean {
  return configurations
    .flatMap(webhooksOf)
    .some(({ name }) => detail.includes(`failed calling webhook "${name}"`));
}

/** Waits until each configuration is served, or its server has crashed. Returns those of the second kind. */
async function waitForStart(
  session: Session,
  configurations: readonly WebhookConfiguration[],
  objects: readonly Manifest[],
): Promise<WebhookConfiguration[]> {
  const pairs = configurations.flatMap((configuration) =>
    serversOf(configuration, objects).map((server) => ({ configuration, server })),
  );
  let crashed: WebhookConfiguration[] = [];
  await session.waitUntil('Waiting for the webhooks to start', async (cluster) => {
    const live = await cluster.getAll(pairs.flatMap(({ configuration, server }) => [configuration, server]));
    const states = await Promise.all(
      pairs.map(async (pair) => ({ ...pair, state: await stateOf(cluster, live.get(keyOf(pair.server))) })),
    );
    crashed = states.filter(({ state }) => state === 'crashed').map(({ configuration }) => configuration);
    const problems = states.flatMap(({ configuration, server, state }) => {
      if (state === 'starting') return `${nameOf(server)}: no pod is Ready`;
      return state === 'ready' && !isRegistered(live.get(keyOf(configuration)))
        ? `${nameOf(configuration)}: its webhook has not filled in the rules`
        : [];
    });
    return [...new Set(problems)];
  });
  return crashed;
}

/** Any Ready pod answers. Only the crash of a pod of the present template says that the server cannot start. */
async function stateOf(
  cluster: Cluster,
  server: Manifest | undefined,
): Promise<'ready' | 'crashed' | 'starting'> {
  if (!server || !isKind(server, 'Deployment')) return 'starting';
  const { namespace, uid, generation, annotations } = server.metadata;
  const pods = podsOf(server, await cluster.list('Pod', { namespace }));
  if (pods.some(isReady)) return 'ready';
  if (server.status?.observedGeneration !== generation) return 'starting';
  const current = (await cluster.list('ReplicaSet', { namespace })).find(
    ({ metadata }) =>
      metadata.ownerReferences?.[0]?.uid === uid &&
      metadata.annotations?.[REVISION] === annotations?.[REVISION],
  );
  const fresh = pods.filter(({ metadata }) => metadata.ownerReferences?.[0]?.uid === current?.metadata.uid);
  return fresh.length > 0 && fresh.every(hasCrashed) ? 'crashed' : 'starting';
}

/**
 * Takes the rules for ConfigMaps out of the configurations, which is how a first install has them. Knative's webhook
 * writes its rules whenever it runs, so validation comes back with it even if this run is killed.
 */
function suspendValidation(session: Session, configurations: readonly WebhookConfiguration[]): Promise<void> {
  return session.withRetry('suspending the validation of ConfigMaps', async (cluster) =>
    forEach((await cluster.getAll(configurations)).values(), async (live) => {
      const webhooks = webhooksOf(live)
        .filter(({ rules }) =>
          (rules as AdmissionRule[] | undefined)?.some(({ resources }) =>
            resources?.some((name) => /^configmaps\b/.test(name)),
          ),
        )
        .map(({ name }) => ({ name, rules: null }));
      if (webhooks.length > 0) await patchObject(cluster, live, { webhooks });
    }),
  );
}
