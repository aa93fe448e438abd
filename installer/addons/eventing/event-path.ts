import { orError, Refused } from '../../../core/errors.js';
import { isKind, keyOf, type Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { listed, qualified } from '../../../core/text.js';
import { EVENT_PATH, EVENTING } from '../../../releases/third-parties/eventing.js';
import { atLeast } from '../../../releases/version.js';
import type { Stage } from '../../engine/stages.js';
import type { Lookups, ObjectChange } from '../../engine/types.js';
import { waitForRollouts } from '../../engine/wait/workloads.js';
import { releaseOf } from '../../knative/discover.js';
import { rolledBy } from '../../knative/plan/effects.js';
import type { ApplyPlan, Restart } from '../../knative/plan/types.js';
import { restart } from '../../knative/stages/restart.js';
import { ApiError, isAnswer } from '../../kube/api-error.js';
import { isServing } from '../../kube/pods.js';
import type { CustomObject } from '../../kube/resources.js';

export const CHANNELS = {
  apiVersion: 'messaging.knative.dev/v1',
  kind: 'InMemoryChannel',
  plural: 'inmemorychannels',
};
const ASYNC_ANNOTATION = 'messaging.knative.dev/async-handler';
/** The first release whose in-memory channel answers only after it has delivered. */
const ANSWERS_LAST = '1.13';

const isFor = ({ object }: ObjectChange, { name, namespace }: Restart): boolean =>
  object.metadata.name === name && object.metadata.namespace === namespace;

/**
 * The running Deployments of the path that get new pods, from the subscriber's end. Each hop keeps its connections to
 * the old pods of the next, so all that come before a replaced one are replaced too.
 */
function replacedHops({ objects, restarts }: ApplyPlan): ObjectChange[] {
  const hops = EVENT_PATH.toReversed().flatMap((name) =>
    objects.filter(
      ({ object, live }) =>
        object.metadata.name === name &&
        componentOf(object) === EVENTING.name &&
        live !== undefined &&
        isKind(live, 'Deployment') &&
        isServing(live),
    ),
  );
  const rolled = rolledBy(hops);
  const first = hops.findIndex(
    (hop) => rolled.has(keyOf(hop.object)) || restarts.some((each) => isFor(hop, each)),
  );
  return first < 0 ? [] : hops.slice(first);
}

/** The restarts that `pathStages` makes. */
export function pathRestarts(plan: ApplyPlan): Restart[] {
  const hops = replacedHops(plan);
  const rolled = rolledBy(hops);
  return hops.flatMap((hop, index) => {
    const { name, namespace = '' } = hop.object.metadata;
    const planned = plan.restarts.find((each) => isFor(hop, each));
    if (planned || rolled.has(keyOf(hop.object))) return planned ?? [];
    return {
      namespace,
      name,
      reason: `it holds connections to the pods of ${hops[index - 1]?.object.metadata.name}`,
    };
  });
}

/** Each hop is replaced once the next has only new pods in its Service. */
export function pathStages(plan: ApplyPlan): Stage[] {
  return replacedHops(plan).map((hop) => {
    const { name } = hop.object.metadata;
    const restarts = plan.restarts.filter((each) => isFor(hop, each));
    return {
      title: `Applying ${name}`,
      changes: [hop],
      gates: [
        (session) => restart(session, { restarts }, rolledBy([hop])),
        (session) => waitForRollouts(session, `Waiting for ${name}`, [hop.object]),
      ],
    };
  });
}

/** Refuses to replace a dispatcher that may hold events which it has acknowledged. */
export async function losesEvents(plan: ApplyPlan, lookups: Lookups): Promise<Refused | undefined> {
  const dispatcher = replacedHops(plan).find(({ object }) => object.metadata.name === 'imc-dispatcher');
  if (!dispatcher) return undefined;
  const remedy = 'Stop the producers, let the deliveries finish, and add --stop-traffic.';
  const channels = await orError(ApiError, lookups.list(CHANNELS), isAnswer);
  if (channels instanceof ApiError)
    return new Refused(
      `imc-dispatcher would restart, and its channels cannot be listed (${channels.message})`,
      remedy,
    );
  const release = releaseOf(dispatcher.live) ?? plan.fromVersion;
  const isOld = release !== undefined && !atLeast(release, ANSWERS_LAST);
  const atRisk = channels.filter((channel) => hasSubscribers(channel) && (isOld || isAsync(channel)));
  if (atRisk.length === 0) return undefined;
  return new Refused(
    `a restart of imc-dispatcher would lose events that it has acknowledged: ${isOld ? `in Eventing ${release}` : `with ${ASYNC_ANNOTATION}`}, an in-memory channel answers before it delivers (${listed(atRisk.map(qualified))})`,
    remedy,
  );
}

function hasSubscribers({ spec }: CustomObject): boolean {
  return Array.isArray(spec?.subscribers) && spec.subscribers.length > 0;
}

/** As Go reads a truth value. */
function isAsync({ metadata }: Manifest): boolean {
  return /^(1|t|true)$/i.test(metadata.annotations?.[ASYNC_ANNOTATION] ?? '');
}
