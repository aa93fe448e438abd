import { CannotRun, ExplainedError, messageOf, Refused } from '../../../core/errors.js';
import type { ObjectRef } from '../../../core/manifest.js';
import { listed, printable } from '../../../core/text.js';
import { failureOf, NOT_SERVED } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { conditionOf, refTo, type CustomObject } from '../../kube/resources.js';
import { Deadline, retrying } from '../../kube/retry.js';
import { watchUntil } from '../../kube/watch.js';
import { createObject, deleteObject } from '../../kube/write.js';
import { textAt } from '../../state/embedded-yaml.js';
import { isLive } from '../../state/pods.js';
import type { SmokeService } from './service.js';

const REMOVAL_PATIENCE_MS = 15_000;

/** Returns the API server's refusal, after which there is nothing to remove. Any other failure is thrown. */
export async function create(cluster: Cluster, { object }: SmokeService): Promise<Error | undefined> {
  const error = await failureOf(createObject(cluster, object));
  if (!error) return undefined;
  const message = `the Service was not accepted: ${printable(error.detail)}`;
  if (error.isFromWebhook) return new Refused(message, 'Mend the webhook, or what it names.');
  if (!['NotFound', NOT_SERVED, 'Forbidden', 'Invalid', 'AlreadyExists'].includes(error.reason)) throw error;
  return new CannotRun(message, 'Name a namespace that exists, and that you may write to, with --namespace.');
}

export function untilReady(
  cluster: Cluster,
  { namespace, name }: SmokeService,
  deadline: Deadline,
  detail: (text: string) => void,
): Promise<URL> {
  return watchUntil(cluster, async (watched) => {
    const ref = refTo('Service.knative', { name, namespace });
    const live = await retrying(cluster, deadline, () => watched.get<CustomObject>(ref));
    const { status, reason, message } = (live && conditionOf(live, 'Ready')) ?? {};
    const url = textAt(live, 'status', 'url') ?? '';
    if (status === 'True' && URL.canParse(url)) return new URL(url);

    const said = [reason, (live && conditionOf(live, 'ConfigurationsReady')?.message) ?? message]
      .filter(Boolean)
      .join(': ');
    const why = printable(live ? said || 'the controller has not reported on it' : 'someone has deleted it');
    if (status === 'False' || deadline.hasPassed || !live) {
      throw new Refused(
        `the Service did not get Ready${deadline.hasPassed ? ' in time' : ''}: ${why}`,
        'Mend what is named. If the image is out of reach, add a mirror rule for it or name another with --image.',
      );
    }
    detail(why);
    return undefined;
  });
}

export async function untilNoPod(
  cluster: Cluster,
  { namespace, name }: SmokeService,
  deadline: Deadline,
): Promise<void> {
  const query = { namespace, labelSelector: `serving.knative.dev/service=${name}` };
  await watchUntil(cluster, async (watched) => {
    if (!(await watched.list('Pod', query)).some(isLive)) return true;
    if (deadline.hasPassed) {
      throw new Refused(
        'the Service did not scale to zero in time',
        'It takes about a minute, so raise a short --timeout. Otherwise check that the autoscaler can reach its pods.',
      );
    }
    return undefined;
  });
}

/** Removes the Service, and the `others` that were made for it under its name. */
export async function remove(
  cluster: Cluster,
  { namespace, name }: SmokeService,
  others: readonly ObjectRef[],
): Promise<void> {
  const refs = [...others, refTo('Service.knative', { name, namespace })];
  const deadline = new Deadline(REMOVAL_PATIENCE_MS);
  // Each gets its chance, whatever becomes of another.
  const outcomes = await Promise.allSettled(
    refs.map((ref) => retrying(cluster, deadline, () => deleteObject(cluster, ref))),
  );
  const error: unknown = outcomes.find((outcome) => outcome.status === 'rejected')?.reason;
  if (error === undefined) return;
  if (!(error instanceof ExplainedError)) throw error as Error;
  const left = refs.filter((_, index) => outcomes[index]?.status === 'rejected').map(({ kind }) => kind);
  const kinds = left.map((kind) => (kind === 'Service' ? 'ksvc' : kind.toLowerCase()));
  throw new Refused(
    `the ${listed(left)} ${namespace}/${name} may still be there: ${printable(messageOf(error))}`,
    `Remove it: kubectl delete ${kinds.join(',')} ${name} -n ${namespace}`,
  );
}
