import { randomBytes } from 'node:crypto';
import { textAt } from '../../../core/embedded-yaml.js';
import { CannotRun, ExplainedError, messageOf, Refused } from '../../../core/errors.js';
import { parseImage, SMOKE_IMAGE } from '../../../core/image.js';
import type { Manifest, ObjectRef } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { mirrorImage } from '../../../core/mirror.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { listed, printable } from '../../../core/text.js';
import { serviceHasFailed } from '../../knative/revisions.js';
import { failureOf, NOT_SERVED } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { conditionOf, refTo, type CustomObject } from '../../kube/resources.js';
import { Deadline, retrying } from '../../kube/retry.js';
import { watchUntil } from '../../kube/watch.js';
import { createObject, deleteObject } from '../../kube/write.js';
import { isLive, RESTRICTED_CONTEXT } from '../../kube/pods.js';

const REMOVAL_PATIENCE_MS = 15_000;

const SMOKE_LABEL = `${MANAGER}/smoke`;

const NOBODY = 65532;

export interface ServiceOptions {
  readonly settings?: ResolvedSettings;
  /** Default: the first workload namespace, which has the pull secrets, or else `default`. */
  readonly namespace?: string;
  /** Default: Knative's sample. The mirrors apply to it too. */
  readonly image?: string;
  readonly scaleToZero?: boolean;
}

export interface SmokeService {
  readonly object: Manifest;
  readonly namespace: string;
  readonly name: string;
  readonly image: string;
  /** It is Knative's sample, which logs each request. */
  readonly isSample: boolean;
}

/** A Knative Service under a name of its own, so that it replaces nothing and two runs never meet. */
export function smokeService({ settings, scaleToZero, ...chosen }: ServiceOptions): SmokeService {
  const source = chosen.image ?? SMOKE_IMAGE;
  if (!parseImage(source)) {
    throw new CannotRun(`"${source}" is not an image reference`, 'Write it as registry/path:tag.');
  }
  const image = settings?.registry.rewrite ? mirrorImage(source, settings.registry) : source;
  const isSample = source === SMOKE_IMAGE;
  const name = `smoke-${randomBytes(3).toString('hex')}`;
  const namespace = chosen.namespace ?? settings?.registry.workloadNamespaces[0] ?? 'default';
  const pullSecrets = settings?.registry.pullSecrets ?? [];
  const annotations = {
    'autoscaling.knative.dev/class': 'kpa.autoscaling.knative.dev',
    'autoscaling.knative.dev/min-scale': '0',
    // The shortest window that Knative allows.
    'autoscaling.knative.dev/window': '6s',
  };
  // OpenShift assigns the user itself.
  const securityContext = {
    ...RESTRICTED_CONTEXT,
    ...(settings?.platform !== 'openshift' && { runAsUser: NOBODY }),
  };
  const template = {
    // Another image shows that an event has arrived by waking.
    ...((scaleToZero || (settings?.eventing && !isSample)) && { metadata: { annotations } }),
    spec: {
      ...(pullSecrets.length > 0 && { imagePullSecrets: pullSecrets.map((secret) => ({ name: secret })) }),
      ...(settings?.smokeTolerations && { tolerations: settings.smokeTolerations }),
      // Another image may need root.
      containers: [{ image, ...(isSample && { securityContext }) }],
    },
  };
  const metadata = { name, namespace, labels: { [SMOKE_LABEL]: 'true' } };
  const object = { apiVersion: 'serving.knative.dev/v1', kind: 'Service', metadata, spec: { template } };
  return { object, namespace, name, image, isSample };
}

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
    if (!live || serviceHasFailed(live) || deadline.hasPassed) {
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
  // Every deletion is tried, even if another fails.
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
