import { redact } from '../../../core/disclosure/redact.js';
import { valueAt } from '../../../core/field-path.js';
import { keyOf, nameOf, podTemplateOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import { formatLabels } from '../../../core/selectors.js';
import { printable } from '../../../core/text.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import { Cluster, type LiveObjects } from '../../kube/cluster.js';
import { reasonsOf, rolloutProblem } from '../../kube/pods.js';
import { webhooksOf } from '../../kube/webhooks.js';
import type { Problem } from '../problems.js';
import { NotReady, type Session } from '../session.js';
import { pullProblems } from './pulls.js';

/** No pull fails sooner, and most waits are over by then. */
const FIRST_PULL_MS = 1000;
/** Past this many objects, whole collections are read and watched. */
const MOST_WATCHES = 50;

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
    async (live, isReady) => (isReady ? ((await then?.(live)) ?? []) : []),
  );
}

/** Waits until no object has a problem, and returns them. A timeout also tells what is wrong with their pods. */
export async function waitForObjects(
  session: Session,
  title: string,
  refs: readonly ObjectRef[],
  problemOf: (live: Manifest | undefined, ref: ObjectRef) => Problem | undefined,
  more?: (live: LiveObjects, isReady: boolean, watched: Cluster) => Promise<readonly Problem[]>,
): Promise<LiveObjects> {
  let live: LiveObjects = new Map();
  const stuck = (): Manifest[] =>
    [...live.values()].filter((object) => podTemplateOf(object) && problemOf(object, object));
  const began = performance.now();
  try {
    await session.waitUntil(title, async (cluster) => {
      live = await (refs.length > MOST_WATCHES ? cluster.getMostlyLabelled(refs) : cluster.getAll(refs));
      const problems = refs.flatMap((ref): Problem[] | Problem => {
        const problem = problemOf(live.get(keyOf(ref)), ref);
        return typeof problem === 'string' ? `${nameOf(ref)}: ${problem}` : (problem ?? []);
      });
      const isLate = problems.length > 0 && performance.now() - began > FIRST_PULL_MS;
      return [
        ...problems,
        ...((await more?.(live, problems.length === 0, cluster)) ?? []),
        ...(isLate ? await pullProblems(cluster, stuck()) : []),
      ];
    });
    return live;
  } catch (error) {
    if (!(error instanceof NotReady) || error.circumstances.isLasting) throw error;
    const pods = await Promise.all(stuck().map((workload) => podProblem(session, workload)));
    throw error.with({ problems: pods.flat() });
  }
}

/** A webhook fills in its own configuration. With no rules, a request would pass it untested. */
function registrationProblem(live: Manifest): string | undefined {
  const webhooks = webhooksOf(live);
  if (webhooks.some(({ rules }) => !rules?.length)) return 'its webhook has not filled in the rules';
  // A webhook at a URL may have a certificate that the API server trusts already.
  return webhooks.some(({ clientConfig }) => !clientConfig.caBundle && !clientConfig.url)
    ? 'it has no caBundle yet'
    : undefined;
}

/** What holds up a workload's pods, from the first one that gives a reason. */
export async function podProblem({ cluster }: Session, workload: Manifest): Promise<string[]> {
  const labels = (valueAt(workload, ['spec', 'selector', 'matchLabels']) ?? {}) as Record<string, string>;
  const query = { namespace: workload.metadata.namespace, labelSelector: formatLabels(labels) };
  const pods = await ignoring(ANY_FAILURE, cluster.list('Pod', query));
  return (pods ?? [])
    .flatMap((pod) => reasonsOf(pod).map((reason) => `${nameOf(pod)}: ${printable(redact(reason, [pod]))}`))
    .slice(0, 1);
}
