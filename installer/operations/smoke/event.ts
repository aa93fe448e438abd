import { randomUUID } from 'node:crypto';
import { textAt } from '../../../core/embedded-yaml.js';
import { Refused } from '../../../core/errors.js';
import type { Manifest } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { printable } from '../../../core/text.js';
import { EVENTING, EVENTING_NAMESPACE } from '../../../releases/third-parties/eventing.js';
import { brokerObstacle } from '../../addons/eventing/config-maps.js';
import { explain } from '../../addons/eventing/explain.js';
import { failureOf } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { isLive } from '../../kube/pods.js';
import { LOOPBACK, withPortForward } from '../../kube/port-forward.js';
import { isReady, type CustomObject } from '../../kube/resources.js';
import { Deadline, pause, retrying } from '../../kube/retry.js';
import { Snapshot } from '../../kube/snapshot.js';
import { watchUntil } from '../../kube/watch.js';
import { createObject } from '../../kube/write.js';
import { describeAnswer, send, timeFor, type Answer } from './call.js';
import { portOf, type SmokeContext } from './route.js';
import { untilNoPod, type SmokeService } from './service.js';

const TYPE = `${MANAGER}.smoke`;
// A channel learns of a Trigger a moment after that is Ready, and drops what comes before.
const RESEND_MS = 3000;
// Long enough for a cold start.
const ARRIVAL_MS = 90_000;
const LOG_LINES = 1000;

/** A public JSON format. */
export interface SmokeEvent {
  /** `namespace/name`. */
  readonly broker: string;
  /** The Service had no pod until the event came. */
  readonly fromZero: boolean;
}

/** True where the install has Eventing, and the event's arrival could be seen. */
export async function canSendEvent(service: SmokeService, context: SmokeContext): Promise<boolean> {
  if (!context.settings?.eventing) return false;
  const obstacle = [
    await brokerObstacle(context.snapshot, context.settings.eventing),
    !service.isSample &&
      !context.canScaleToZero &&
      'with another image it shows only by waking the Service, and enable-scale-to-zero is false',
  ].find(Boolean);
  if (obstacle) context.progress.warn(`no event is sent: ${obstacle}`);
  return !obstacle;
}

/** A Broker and a Trigger of the Service's name, which lead to it. */
export function eventObjects({ object, name }: SmokeService): [broker: Manifest, trigger: Manifest] {
  const common = { apiVersion: `${EVENTING.apiGroup}/v1`, metadata: object.metadata };
  const ref = { apiVersion: object.apiVersion, kind: object.kind, name };
  const spec = { broker: name, filter: { attributes: { type: TYPE } }, subscriber: { ref } };
  return [
    // An answer that is no event counts as a failure, which is not to be repeated.
    { ...common, kind: 'Broker', spec: { delivery: { retry: 0 } } },
    { ...common, kind: 'Trigger', spec },
  ];
}

/** Sends an event through a Broker to the Service, and sees it arrive. The caller removes `eventObjects`. */
export async function sendEvent(
  service: SmokeService,
  scaleToZero: boolean,
  { snapshot: { cluster }, progress }: SmokeContext,
  deadline: Deadline,
): Promise<SmokeEvent> {
  const fromZero = scaleToZero || !service.isSample;
  const url = await progress.step('Wait until a Broker and a Trigger are Ready', async (detail) => {
    const objects = eventObjects(service);
    for (const object of objects) await create(cluster, object);
    return untilSubscribed(cluster, objects, deadline, detail);
  });
  if (fromZero) await progress.step('Wait until it has no pod', () => untilNoPod(cluster, service, deadline));
  await progress.step('Send an event, and see it arrive', () => deliver(cluster, url, service, deadline));
  return { broker: `${service.namespace}/${service.name}`, fromZero };
}

async function create(cluster: Cluster, object: Manifest): Promise<void> {
  // A creation that Ctrl-C cuts short might land after the removal.
  const error = await failureOf(createObject(cluster.with({ signal: undefined }), object));
  cluster.options.signal?.throwIfAborted();
  if (!error) return;
  throw new Refused(
    `the ${object.kind} was not accepted: ${printable(error.detail)}`,
    error.isFromWebhook
      ? 'Mend the webhook, or what it names.'
      : 'Check your rights, and that `cdk8s-knative apply` has installed Eventing.',
  );
}

/** Returns the Broker's address. Either may be False for a moment, while it waits for what the other makes. */
function untilSubscribed(
  cluster: Cluster,
  objects: readonly Manifest[],
  deadline: Deadline,
  detail: (text: string) => void,
): Promise<URL> {
  return watchUntil(cluster, async (watched) => {
    const live = await retrying(cluster, deadline, () => watched.existing<CustomObject>(objects));
    if (live.length < objects.length)
      throw new Refused('someone has deleted the Broker or the Trigger', 'Run smoke again.');
    const waiting = live.find((object) => !isReady(object));
    const address = textAt(live[0], 'status', 'address', 'url') ?? '';
    if (!waiting && URL.canParse(address)) return new URL(address);
    const { why = 'it has no address', remedy = 'Mend what is named.' } = waiting
      ? explain(waiting, live)
      : {};
    if (deadline.hasPassed)
      throw new Refused(
        `the ${waiting?.kind ?? 'Broker'} did not get Ready in time: ${printable(why)}`,
        remedy,
      );
    detail(printable(why));
    return undefined;
  });
}

/** The Broker's answer does not tell: it may accept what it then loses, and fail what has arrived. */
async function deliver(cluster: Cluster, url: URL, service: SmokeService, deadline: Deadline): Promise<void> {
  const [, name, namespace] = /^([^.]+)\.([^.]+)\.svc(\.|$)/.exec(url.hostname) ?? [];
  if (!name || !namespace) {
    throw new Refused(
      `the Broker's address ${url.origin} is no Service of this cluster`,
      'Send it an event by hand: smoke reaches only a Service.',
    );
  }
  const before = await loggedRequests(cluster, service);
  const patience = new Deadline(Math.min(ARRIVAL_MS, deadline.remaining));
  const target = { name, namespace, port: portOf(url), timeoutMs: timeFor(deadline), role: 'Broker' };
  await withPortForward(cluster, target, async (port) => {
    for (;;) {
      const headers = {
        'ce-specversion': '1.0',
        'ce-id': randomUUID(),
        'ce-type': TYPE,
        'ce-source': MANAGER,
        'content-type': 'application/json',
      };
      const answer = await send(url, { host: LOOPBACK, port }, cluster, patience, { headers, body: '{}' });
      const round = new Deadline(Math.min(RESEND_MS, patience.remaining));
      for (let attempt = 0; attempt === 0 || !round.hasPassed; attempt++) {
        await pause(cluster.options.signal, attempt);
        if ((await loggedRequests(cluster, service)).some((sign) => !before.includes(sign))) return;
      }
      if (patience.hasPassed) throw notArrived(url, answer);
    }
  });
}

/** A name for each request that the sample has logged. Of another image, all that shows is a pod that was woken. */
async function loggedRequests(
  cluster: Cluster,
  { namespace, name, isSample }: SmokeService,
): Promise<string[]> {
  const pods = await cluster.list('Pod', { namespace, labelSelector: `serving.knative.dev/service=${name}` });
  const signs = pods
    .filter(isLive)
    .filter(isReady)
    .map(async (pod) => {
      if (!isSample) return [pod.metadata.name];
      const container = pod.spec?.containers[0]?.name ?? '';
      const log = await new Snapshot(cluster).log({ pod, container, previous: false, lines: LOG_LINES });
      return (log.match(/received a request/g) ?? []).map((_, index) => `${pod.metadata.name} ${index}`);
    });
  return (await Promise.all(signs)).flat();
}

function notArrived(url: URL, answer: Answer): Refused {
  return new Refused(
    `the event did not reach the Service; the Broker at ${url.origin} ${describeAnswer(answer)}`,
    `See the logs of the Broker's pods in ${EVENTING_NAMESPACE}, and check NetworkPolicies and mTLS between them and the cluster-local gateway.`,
  );
}
