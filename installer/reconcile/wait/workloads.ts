import { nameOf, type Manifest, type ObjectRef, type Typed } from '../../../core/manifest.js';
import { listObjects } from '../../kube/objects.js';
import { valueAt } from '../../state/fields/path.js';
import { NotReady, type Session } from '../session.js';
import { isWebhookConfiguration, type Webhook } from '../../state/webhooks.js';
import { rolloutProblem } from './rollout.js';

/**
 * Waits until the objects exist and are rolled out, and `then` finds no problem.
 * A timeout also tells what is wrong with their pods.
 */
export async function waitForRollouts(
  session: Session,
  title: string,
  refs: readonly ObjectRef[],
  then: () => Promise<string[]> = () => Promise.resolve([]),
): Promise<void> {
  try {
    await session.waitUntil(title, async () => {
      const problems = await session.inspect(refs, (live, ref) => {
        const problem = rolloutProblem(live) ?? (live && registrationProblem(live));
        return problem && `${nameOf(ref)}: ${problem}`;
      });
      return problems.length > 0 ? problems : then();
    });
  } catch (error) {
    await explainByPods(
      session,
      error,
      refs.filter((ref) => rolloutProblem(session.lastSeen(ref))),
    );
  }
}

/** Throws `error`; if it is a timeout, with what is wrong with the pods of the workloads. */
export async function explainByPods(
  session: Session,
  error: unknown,
  workloads: readonly ObjectRef[],
): Promise<never> {
  if (!(error instanceof NotReady)) throw error;
  const stuck = workloads.flatMap((ref) => session.lastSeen(ref) ?? []);
  const pods = await Promise.all(stuck.map((workload) => podProblem(session, workload).catch(() => [])));
  throw new NotReady(error.title, [...error.problems, ...pods.flat()], error.timeout);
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
  const path = `/api/v1/namespaces/${workload.metadata.namespace}/pods?labelSelector=${encodeURIComponent(selector.join(','))}`;
  const pods = await listObjects<Typed<'Pod'>>(cluster, path);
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
