import { valueAt } from '../../../core/field-path.js';
import { groupOf, keyOf, nameOf, typeOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import { isUsersOwn } from '../../../core/markers.js';
import { listed, qualified } from '../../../core/text.js';
import type { Explained, Problem } from '../../engine/problems.js';
import { Session } from '../../engine/session.js';
import { describeHeldPods, hasReadiness, readinessOf } from '../../engine/wait/ready.js';
import { waitForObjects } from '../../engine/wait/workloads.js';
import { FORBIDDEN, ignoring, NOT_SERVED } from '../../kube/api-error.js';
import { Cluster } from '../../kube/cluster.js';
import { conditionOf, refTo, type CustomObject } from '../../kube/resources.js';
import { isRouteOf, KNATIVE_HTTP_ROUTES, refusalOf } from '../http-routes.js';
import { serviceHasFailed } from '../revisions.js';

const SERVING = 'serving.knative.dev';
const WITH_URL = [SERVING, 'eventing.knative.dev'].flatMap((group) =>
  ['Service', 'DomainMapping', 'Broker', 'Trigger'].map((kind) => `${kind}.${group}`),
);

/** A Service, DomainMapping, Broker or Trigger that is ready. */
export interface AppliedApp {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly url?: string;
}

export function awaitedAmong(objects: readonly Manifest[], ignored: readonly string[] = []): Manifest[] {
  return objects.filter(
    (object) =>
      hasReadiness(object) && ![qualified(object), ignoredAs(object)].some((id) => ignored.includes(id)),
  );
}

/** Waits until each object that reports readiness is ready, and its Gateway takes its routes. */
export async function waitForApps(
  session: Session,
  objects: readonly Manifest[],
  ignored: readonly string[] = [],
  whileUnready?: (live: readonly Manifest[], watched: Cluster) => Promise<void>,
): Promise<AppliedApp[]> {
  const awaited = awaitedAmong(objects, ignored);
  if (awaited.length === 0) return [];
  // A custom resource of the install's own may have no controller, and counts once one has reported on it.
  const readiness = await session.withRetry('reading your apps', (cluster) =>
    readinessOf(cluster, awaited.filter(isUsersOwn)),
  );
  const unreadable = new Set<string>();
  const live = await waitForObjects(
    session,
    awaited.some(isUsersOwn) ? 'Waiting for your apps' : 'Waiting for the custom resources',
    awaited,
    (object, ref) => explained(object, readiness(object, ref)),
    async (found, isReady, cluster) => {
      if (!isReady) await whileUnready?.([...found.values()], cluster);
      return refusedRoutes(cluster, [...found.values()], unreadable);
    },
  );
  for (const warning of describeHeldPods(live.values())) session.progress.warn(warning);
  if (unreadable.size > 0) {
    session.progress.warn(
      `you may not list the HTTPRoutes of ${listed([...unreadable])}; if Knative uses Gateway API, a route that its Gateway refuses went unseen`,
    );
  }
  return awaited
    .flatMap((object): CustomObject[] | CustomObject => live.get(keyOf(object)) ?? [])
    .filter((object) => WITH_URL.includes(typeOf(object)))
    .map(({ kind, metadata: { namespace = '', name }, status }) => ({
      kind,
      namespace,
      name,
      url: (status?.url ?? valueAt(status, ['address', 'url'])) as string | undefined,
    }));
}

/** Why each of these recorded objects is not ready now. */
export async function notReadyApps(cluster: Cluster, refs: readonly ObjectRef[]): Promise<string[]> {
  const judged = refs.filter(hasReadiness);
  const [readiness, live] = await Promise.all([
    readinessOf(cluster, judged),
    cluster.getMostlyLabelled(judged),
  ]);
  const routes = await refusedRoutes(cluster, [...live.values()], new Set());
  return [
    ...judged.flatMap((ref) => {
      const problem = readiness(live.get(keyOf(ref)), ref);
      return problem ? `${nameOf(ref)}: ${problem}` : [];
    }),
    ...routes.map(({ owner, cause }) => `${owner}: ${cause}`),
  ];
}

/** A Service or a Job that has failed stays so. The other kinds are false while they wait for a Service. */
function explained(object: CustomObject | undefined, cause: string | undefined): Problem | undefined {
  if (!object || !cause) return cause;
  const owner = nameOf(object);
  if (object.kind === 'Job' && conditionOf(object, 'Failed')?.status === 'True') {
    const remedy = 'Mend the cause and change the Job, which runs it again, or take it out.';
    return { cause: `a Job ${cause}`, subject: object.metadata.name, owner, isLasting: true, remedy };
  }
  const hasFailed =
    serviceHasFailed(object) && object.status?.observedGeneration === object.metadata.generation;
  if (!hasFailed || typeOf(object) !== `Service.${SERVING}`) return cause;
  const remedy = `\`cdk8s-knative doctor --namespace ${object.metadata.namespace}\` examines every app there.`;
  return {
    cause,
    subject: conditionOf(object, 'Ready')?.reason ?? 'not ready',
    owner,
    isLasting: true,
    remedy,
  };
}

/** Adds to `unreadable` each namespace whose HTTPRoutes the user may not list. */
async function refusedRoutes(
  cluster: Cluster,
  apps: readonly CustomObject[],
  unreadable: Set<string>,
): Promise<Explained[]> {
  const routed = apps.filter((app) => groupOf(app) === SERVING);
  if (routed.length === 0) return [];
  // A list is forbidden also where the cluster has no such kind.
  if (!(await ignoring([NOT_SERVED], cluster.locate(refTo('HTTPRoute.gateway-api', { name: '' })))))
    return [];
  const problems: Explained[] = [];
  for (const namespace of new Set(routed.map(({ metadata }) => metadata.namespace ?? ''))) {
    const query = { namespace, labelSelector: KNATIVE_HTTP_ROUTES };
    const routes = await ignoring(FORBIDDEN, cluster.list('HTTPRoute.gateway-api', query));
    if (!routes) unreadable.add(namespace);
    for (const route of routes ?? []) {
      const refusal = refusalOf(route);
      const app = refusal && routed.find((each) => isRouteOf(route, each));
      if (refusal && app)
        problems.push({ ...refusal, subject: nameOf(route), owner: nameOf(app), isLasting: true });
    }
  }
  return problems;
}

/** The `namespace/name` of the Service that an object leads to, or else its own. */
function ignoredAs(object: CustomObject): string {
  const name = valueAt(object.spec, ['ref', 'name']) ?? valueAt(object.spec, ['subscriber', 'ref', 'name']);
  return typeof name === 'string' ? `${object.metadata.namespace}/${name}` : qualified(object);
}
