import { CannotRun, ExplainedError, messageOf, Refused } from '../../../core/errors.js';
import { MANAGER } from '../../../core/markers.js';
import { isLive } from '../../state/pods.js';
import { textAt } from '../../state/embedded-yaml.js';
import { printable } from '../../../core/text.js';
import { KubectlError, type Cluster } from '../../kube/cluster.js';
import { conditionOf, pathOf, type CustomObject } from '../../kube/resources.js';
import { Deadline, pause, retrying } from '../../kube/retry.js';
import { Snapshot } from '../../kube/snapshot.js';
import type { SmokeService } from './service.js';

const REMOVAL_PATIENCE_MS = 15_000;

/** Returns the API server's refusal, after which there is nothing to remove. Any other failure is thrown. */
export async function create(
  cluster: Cluster,
  { object, namespace }: SmokeService,
): Promise<Error | undefined> {
  try {
    await cluster.sendRaw(
      'create',
      `${pathOf('Service.knative', namespace)}?fieldManager=${MANAGER}`,
      object,
    );
    return undefined;
  } catch (error) {
    if (!(error instanceof KubectlError)) throw error;
    const message = `the Service was not accepted: ${printable(error.stderr)}`;
    if (/failed calling webhook|denied the request/.test(error.stderr)) {
      return new Refused(message, 'Mend the webhook, or what it names.');
    }
    if (!['NotFound', 'Forbidden', 'Invalid', 'AlreadyExists'].includes(error.reason ?? '')) throw error;
    return new CannotRun(
      message,
      'Name a namespace that exists, and that you may write to, with --namespace.',
    );
  }
}

export async function untilReady(
  cluster: Cluster,
  { namespace, name }: SmokeService,
  deadline: Deadline,
  detail: (text: string) => void,
): Promise<URL> {
  for (let attempt = 0; ; attempt++) {
    const path = pathOf('Service.knative', namespace, name);
    const live = await retrying(cluster, deadline, () => cluster.getRaw<CustomObject>(path));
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
    await pause(cluster, attempt);
  }
}

export async function untilNoPod(
  cluster: Cluster,
  { namespace, name }: SmokeService,
  deadline: Deadline,
): Promise<void> {
  const query = { namespace, labelSelector: `serving.knative.dev/service=${name}` };
  for (let attempt = 0; (await new Snapshot(cluster).list('Pod', query)).some(isLive); attempt++) {
    if (deadline.hasPassed) {
      throw new Refused(
        'the Service did not scale to zero in time',
        'It takes about a minute, so raise a short --timeout. Otherwise check that the autoscaler can reach its pods.',
      );
    }
    await pause(cluster, attempt);
  }
}

export async function remove(cluster: Cluster, { namespace, name }: SmokeService): Promise<void> {
  const path = pathOf('Service.knative', namespace, name);
  try {
    await retrying(cluster, new Deadline(REMOVAL_PATIENCE_MS), () => cluster.run(['delete', '--raw', path]));
  } catch (error) {
    if (!(error instanceof ExplainedError)) throw error;
    if (error instanceof KubectlError && error.reason === 'NotFound') return;
    throw new Refused(
      `the Service ${namespace}/${name} may still be there: ${printable(messageOf(error))}`,
      `Remove it: kubectl delete ksvc ${name} -n ${namespace}`,
    );
  }
}
