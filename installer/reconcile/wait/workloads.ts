import {
  keyOf,
  nameOf,
  podTemplateOf,
  type Manifest,
  type ObjectRef,
  type Typed,
} from '../../../core/manifest.js';
import type { LiveObjects } from '../../kube/cluster.js';
import { valueAt } from '../../../core/field-path.js';
import { isWebhookConfiguration, type Webhook } from '../../state/webhooks.js';
import { NotReady, type Session } from '../session.js';
import { rolloutProblem } from './rollout.js';

type Then = (live: LiveObjects) => Promise<string[]>;

/** Waits until the objects exist and are rolled out, and `then` finds no problem. */
export function waitForRollouts(
  session: Session,
  title: string,
  refs: readonly ObjectRef[],
  then?: Then,
): Promise<LiveObjects> {
  return waitForObjects(
    session,
    title,
    refs,
    (live) => rolloutProblem(live) ?? (live && registrationProblem(live)),
    then,
  );
}

/** Waits until no object has a problem, and returns them. A timeout also tells what is wrong with their pods. */
export async function waitForObjects(
  session: Session,
  title: string,
  refs: readonly ObjectRef[],
  problemOf: (live: Manifest | undefined, ref: ObjectRef) => string | undefined,
  then?: Then,
): Promise<LiveObjects> {
  let live: LiveObjects = new Map();
  try {
    await session.waitUntil(title, async (cluster) => {
      live = await cluster.getAll(refs);
      const problems = refs.flatMap((ref) => {
        const problem = problemOf(live.get(keyOf(ref)), ref);
        return problem ? `${nameOf(ref)}: ${problem}` : [];
      });
      return problems.length > 0 || !then ? problems : then(live);
    });
    return live;
  } catch (error) {
    if (!(error instanceof NotReady)) throw error;
    const stuck = [...live.values()].filter((object) => podTemplateOf(object) && problemOf(object, object));
    const pods = await Promise.all(stuck.map((workload) => podProblem(session, workload).catch(() => [])));
    throw new NotReady(error.title, [...error.problems, ...pods.flat()], error.timeout);
  }
}

/** A webhook fills in its own configuration. With no rules, a request would pass it untested. */
function registrationProblem(live: Manifest): string | undefined {
  const webhooks: Webhook[] = isWebhookConfiguration(live) ? (live.webhooks ?? []) : [];
  if (webhooks.some(({ rules }) => !rules?.length)) return 'its webhook has not filled in the rules';
  return webhooks.some(({ clientConfig }) => !clientConfig.caBundle) ? 'it has no caBundle yet' : undefined;
}

/** What holds up the first pod of a workload that tells. */
async function podProblem({ cluster }: Session, workload: Manifest): Promise<string[]> {
  const labels = (valueAt(workload, ['spec', 'selector', 'matchLabels']) ?? {}) as Record<string, string>;
  const selector = Object.entries(labels).map((pair) => pair.join('='));
  const pods = await cluster.list('Pod', {
    namespace: workload.metadata.namespace,
    labelSelector: selector.join(','),
  });
  return pods.flatMap((pod) => reasonsOf(pod).map((reason) => `${nameOf(pod)}: ${reason}`)).slice(0, 1);
}

function reasonsOf({ status }: Typed<'Pod'>): string[] {
  const containers = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  return [
    ...containers.flatMap(
      ({ state }) => state?.waiting ?? (state?.terminated?.exitCode ? state.terminated : []),
    ),
    ...(status?.conditions ?? []).filter((condition) => condition.status === 'False'),
  ]
    .map(({ reason, message }) => [reason, message].filter(Boolean).join(': '))
    .filter(Boolean);
}
