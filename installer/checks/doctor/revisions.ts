import { redact } from '../../../core/disclosure/redact.js';
import { textAt } from '../../../core/embedded-yaml.js';
import type { Typed } from '../../../core/manifest.js';
import { REVISION_LABEL } from '../../../core/markers.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import type { Pod } from '../../kube/pods.js';
import { conditionOf, pathOf, type CustomObject } from '../../kube/resources.js';
import { type Snapshot } from '../../kube/snapshot.js';
import { lastOutput } from './container-output.js';
import { explainPod, explainSetUp, type Explanation } from './user-pod.js';

const LOG_LINES = 50;
const EXITED = 'Container failed with: ';

export const revisionOf = ({ metadata }: Pod): string | undefined => metadata.labels?.[REVISION_LABEL];

const latestRevisionOf = (service: CustomObject): string | undefined =>
  textAt(service.status, 'latestCreatedRevisionName');

/** The Revisions that take a Service's traffic, or are meant to. */
export function revisionsInUse(service: CustomObject): (string | undefined)[] {
  const { traffic } = service.status ?? {};
  const routed = Array.isArray(traffic) ? traffic.map((target) => textAt(target, 'revisionName')) : [];
  return [latestRevisionOf(service), ...routed];
}

/** The warnings about some of a namespace's pods, oldest first. They outlive a pod by an hour. */
async function warnings(
  snapshot: Snapshot,
  namespace: string | undefined,
  isWanted: (pod: string) => boolean,
): Promise<Typed<'Event'>[]> {
  const fieldSelector = 'type=Warning,involvedObject.kind=Pod';
  return ((await ignoring(ANY_FAILURE, snapshot.list('Event', { namespace, fieldSelector }))) ?? [])
    .filter(({ involvedObject }) => isWanted(involvedObject.name ?? ''))
    .sort((a, b) => (a.lastTimestamp ?? '').localeCompare(b.lastTimestamp ?? ''));
}

/** Explains a pod from its events and the ends of at most two logs. */
export async function examinePod(snapshot: Snapshot, pod: Pod): Promise<Explanation> {
  return explainPod(pod, {
    events: await warnings(snapshot, pod.metadata.namespace, (name) => name === pod.metadata.name),
    log: (container, previous) =>
      ignoring(ANY_FAILURE, snapshot.log({ pod, container, previous, lines: LOG_LINES })),
  });
}

/** Explains a Service's latest Revision, where that has no pod to look at. */
export async function examineRevision(
  snapshot: Snapshot,
  service: CustomObject,
): Promise<Explanation | undefined> {
  const { namespace } = service.metadata;
  const name = latestRevisionOf(service);
  if (!name) return undefined;
  const revision = await ignoring(
    ANY_FAILURE,
    snapshot.get<CustomObject>(pathOf('Revision.knative', namespace, name)),
  );
  if (!revision || conditionOf(revision, 'Ready')?.status !== 'False') return undefined;
  const events = await warnings(snapshot, namespace, (pod) => pod.startsWith(`${name}-deployment-`));
  return explainRevision(revision, events);
}

/** A failed Revision whose pods Knative has removed. Undefined when it never had one. */
export function explainRevision(
  revision: CustomObject,
  events: readonly Typed<'Event'>[],
): Explanation | undefined {
  const [container, resources] = ['ContainerHealthy', 'ResourcesAvailable']
    .map((type) => conditionOf(revision, type))
    .map((condition) => (condition?.status === 'False' ? condition : undefined));
  const quote = (text: string): string => redact(text, [revision]);
  const because = (what: string, remedy: string, output?: string[]): Explanation => ({
    cause: `Revision ${revision.metadata.name} never got Ready, and Knative has removed its pods: ${what}`,
    remedy: `${remedy} Then deploy it again.`,
    output,
    isCertain: true,
  });

  const [, code] = /^ExitCode(-?\d+)$/.exec(container?.reason ?? '') ?? [];
  if (code) {
    const output = lastOutput('its container', container?.message?.replace(EXITED, ''), [revision]);
    const hint = code === '137' ? ', killed for its memory or by a probe' : '';
    return because(
      `its container exited with code ${code}${hint}`,
      'Mend what the container reports.',
      output,
    );
  }
  const { reason = '', message = reason } = resources ?? {};
  if (/^(CreateContainer|ErrImage|ImagePull|InvalidImage|Unschedulable)/.test(reason))
    return because(`${reason}: ${quote(message)}`, 'Mend what the Revision names.');
  if (!/^(ProgressDeadlineExceeded|ContainerCreating|PodInitializing)$/.test(reason)) return undefined;

  const setUp = explainSetUp(events, revision);
  if (setUp?.remedy) return because(setUp.cause, setUp.remedy);
  // queue-proxy's probe fails whatever the cause, so any other warning says more.
  const telling = events.filter(
    ({ reason, message }) => reason !== 'BackOff' && !/^Error: \w+$/.test(message ?? ''),
  );
  const event = telling.findLast(({ reason }) => reason !== 'Unhealthy') ?? telling.at(-1);
  return event && event.reason !== 'Unhealthy'
    ? because(quote(event.message ?? reason), 'Mend what the event names.')
    : because(
        `none was ready within the progress deadline${event ? `: ${quote(event.message ?? '')}` : ''}`,
        'See that the container listens on $PORT and passes its probe. If it starts slowly, raise the annotation serving.knative.dev/progress-deadline.',
      );
}
