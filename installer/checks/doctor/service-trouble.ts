import { redact } from '../../../core/disclosure/redact.js';
import { qualified } from '../../../core/text.js';
import { unreadySample } from '../../addons/common/log-lines.js';
import { serviceHasFailed, serviceOf } from '../../knative/revisions.js';
import { groupBy } from '../../kube/lists.js';
import type { Pod } from '../../kube/pods.js';
import { conditionOf, isReady, type Condition, type CustomObject } from '../../kube/resources.js';
import { Snapshot } from '../../kube/snapshot.js';
import { examinePod, examineRevision, revisionOf, revisionsInUse } from './revisions.js';
import { explainPod, NO_RECORDS, type Explanation } from './user-pod.js';

/** Logs and events are read for this many Services, which fill the evidence. */
export const MOST_EXAMINED = 6;
const USUAL_START_MS = 120_000;

export interface Unready {
  /** `namespace/name`. */
  readonly name: string;
  /** The reasons and messages of the conditions that are not True. */
  readonly said: string;
  /** The same, as a finding may show it. */
  readonly why: string;
}

export function unready(service: CustomObject): Unready[] {
  const ready = conditionOf(service, 'Ready');
  if (ready?.status === 'True' || service.metadata.deletionTimestamp) return [];
  // Ready repeats one of the others, and the Route's may only echo the Configuration's.
  const telling = ['ConfigurationsReady', 'RoutesReady', 'Ready']
    .map((type) => conditionOf(service, type))
    .filter(
      (one): one is Condition =>
        one !== undefined && one.status !== 'True' && Boolean(one.message ?? one.reason),
    );
  const said = [
    ...new Set(telling.map(({ reason, message }) => [reason, message].filter(Boolean).join(': '))),
  ].join('; ');
  const otherwise = ready ? 'its Revision is starting' : 'the controller has not reconciled it';
  return [{ name: qualified(service), said, why: redact(said, [service]) || otherwise }];
}

export interface Trouble {
  readonly service: CustomObject;
  /** What its conditions say. Absent while Knative calls it Ready. */
  readonly why?: string;
  /** A pod that is not Ready, of a Revision in use. */
  readonly pod?: Pod;
  /** Whether that Revision has a Ready pod too. */
  readonly isServing: boolean;
  readonly explanation?: Explanation;
}

export function hasFailed({ service, isServing, explanation }: Trouble): boolean {
  return serviceHasFailed(service) || (!isServing && explanation?.isCertain === true);
}

/** Those of the Services that do not serve, each with its cause. `pods` are their Revisions'. */
export async function troubledServices(
  snapshot: Snapshot,
  services: readonly CustomObject[],
  pods: readonly Pod[],
): Promise<Trouble[]> {
  const examined = (await troublesByStatus(services, pods)).map(async (one, index) => {
    if (index >= MOST_EXAMINED) return one;
    const explanation = await (one.pod
      ? examinePod(snapshot, one.pod)
      : examineRevision(snapshot, one.service));
    return { ...one, explanation: explanation ?? one.explanation };
  });
  return Promise.all(examined);
}

/** Judged without a log or an event. Knative leaves a Service Ready when its pods fail later. */
export async function troublesByStatus(
  services: readonly CustomObject[],
  all: readonly Pod[],
): Promise<Trouble[]> {
  const podsOf = groupBy(all, serviceOf);

  const judged = services.map(async (service): Promise<Trouble[]> => {
    if (service.metadata.deletionTimestamp) return [];
    const why = unready(service)[0]?.why;
    const pods = podsOf.get(qualified(service)) ?? [];
    const [pod] = revisionsInUse(service).flatMap((revision) =>
      unreadySample(pods.filter((one) => revisionOf(one) === revision)),
    );
    if (!pod) return why ? [{ service, why, isServing: false }] : [];
    const explanation = await explainPod(pod, NO_RECORDS);
    const isServing = pods.some((one) => isReady(one) && revisionOf(one) === revisionOf(pod));
    return why || explanation.isCertain || isOverdue(pod)
      ? [{ service, why, pod, isServing, explanation }]
      : [];
  });
  // Those with a pod come first, since their conditions say the least.
  const rank = (one: Trouble): number => 2 * Number(one.pod !== undefined) + Number(hasFailed(one));
  return (await Promise.all(judged)).flat().sort((a, b) => rank(b) - rank(a));
}

function isOverdue({ metadata, status }: Pod): boolean {
  const since = status?.conditions?.find(({ type }) => type === 'Ready')?.lastTransitionTime;
  return Date.now() - Date.parse(since ?? metadata.creationTimestamp ?? '') > USUAL_START_MS;
}

/** The cause, and then what its containers printed. */
export function causesOf({ service, why = '', explanation }: Trouble): string[] {
  if (!explanation) return [why];
  const lines = [why ? explanation.cause : `Knative calls it Ready, but ${explanation.cause}`];
  // The route may have a fault of its own, beside waiting for this Revision.
  const routes = conditionOf(service, 'RoutesReady');
  if (routes?.status !== 'True' && routes?.message && !/^Revision/.test(routes.reason ?? ''))
    lines.push(`${routes.reason}: ${redact(routes.message, [service])}`);
  return [...lines, ...(explanation.output ?? [])];
}
