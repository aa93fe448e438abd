import { Scrubber } from '../../../core/disclosure/scrubber.js';
import { valueAt } from '../../../core/field-path.js';
import { groupOf, keyOf, nameOf, type Manifest } from '../../../core/manifest.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { ignoring, NOT_SERVED } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { conditionOf, refTo, type CustomObject } from '../../kube/resources.js';
import { Deadline, retrying } from '../../kube/retry.js';
import { write, writeForeignFields } from '../../engine/write.js';
import type { Problem } from '../../engine/problems.js';
import { NotReady, Session } from '../../engine/session.js';
import { isSame } from '../../engine/fields/compare.js';
import { isRouteOf, KNATIVE_HTTP_ROUTES, refusalOf } from '../../knative/http-routes.js';
import type { AppliedApp, ApplyOptions, ApplyResult } from '../apply/index.js';
import { PlanChanged, whenConfirmed } from '../change.js';
import { ChangeRefused, TimedOut } from '../errors.js';
import { planApps, type AppsPlan } from './plan.js';

const SERVING = 'serving.knative.dev';
const WITH_READY = [SERVING, 'eventing.knative.dev'].flatMap((group) =>
  ['Service', 'DomainMapping', 'Broker', 'Trigger'].map((kind) => `${kind}.${group}`),
);

/** Applies a folder of apps, and waits until they are ready. It deletes nothing, takes no lock and keeps no record. */
export async function applyApps(
  cluster: Cluster,
  apps: readonly Manifest[],
  options: ApplyOptions,
): Promise<ApplyResult> {
  const { timeout, progress, ignoreServices = [] } = options;
  async function review(shown?: AppsPlan): Promise<AppsPlan> {
    const plan = await progress.step('Checking the cluster', () =>
      retrying(cluster, new Deadline(timeout), () => planApps(cluster, apps, options)),
    );
    const { report, refusals } = plan;
    const [refusal] = refusals;
    if (!isSame(report, shown?.report)) options.onReview?.({ checks: [], report, refused: Boolean(refusal) });
    if (refusal) throw new ChangeRefused(refusal, [], report);
    return plan;
  }

  const first = await review();
  if (options.dryRun) return { ...first.report, checks: [], unprovenImages: [] };
  const action = `Apply ${counted(apps.length, 'object')} of your apps, and nothing of Knative itself,`;
  return whenConfirmed(
    cluster,
    first,
    () => action,
    options,
    async (confirmed) => {
      // While a person thinks, the plan may go out of date.
      const plan = options.confirm ? await review(confirmed) : confirmed;
      if (!isSame(plan.report, confirmed.report)) throw new PlanChanged(plan);
      const session = new Session(cluster, timeout, progress);
      try {
        await writeForeignFields(session, plan.namespaces);
        await write(session, 'Applying your apps', plan.objects);
        const ready = await waitForApps(session, apps, ignoreServices);
        return { ...plan.report, ready: true, domains: [], dnsRecords: [], apps: ready };
      } catch (error) {
        throw error instanceof NotReady
          ? new TimedOut(error, plan.report.version, error.problems, [])
          : error;
      }
    },
  );
}

async function waitForApps(
  session: Session,
  apps: readonly Manifest[],
  ignored: readonly string[],
): Promise<AppliedApp[]> {
  const watched = apps.filter((object) => WITH_READY.includes(`${object.kind}.${groupOf(object)}`));
  let awaited: CustomObject[] = [];
  const unreadable = new Set<string>();
  await session.waitUntil('Waiting for your apps', async (cluster) => {
    const live = await cluster.getAll(watched);
    awaited = [...live.values()].filter((object) => !ignored.includes(serviceOf(object)));
    const gone = watched.filter((object) => !live.has(keyOf(object)));
    return [
      ...gone.map((object) => `${nameOf(object)}: it is gone`),
      ...awaited.flatMap(problemOf),
      ...(await refusedRoutes(cluster, awaited, unreadable)),
    ];
  });
  if (unreadable.size > 0) {
    session.progress.warn(
      `you may not list the HTTPRoutes of ${listed([...unreadable])}; if Knative uses Gateway API, a route that its Gateway refuses went unseen`,
    );
  }
  return awaited.map(({ kind, metadata: { namespace = '', name }, status }) => ({
    kind,
    namespace,
    name,
    url: (status?.url ?? valueAt(status, ['address', 'url'])) as string | undefined,
  }));
}

/** Adds to `unreadable` each namespace whose HTTPRoutes the user may not list. */
async function refusedRoutes(
  cluster: Cluster,
  apps: readonly CustomObject[],
  unreadable: Set<string>,
): Promise<Problem[]> {
  // A list is forbidden also where the cluster has no such kind.
  if (!(await ignoring([NOT_SERVED], cluster.locate(refTo('HTTPRoute.gateway-api', { name: '' })))))
    return [];
  const routed = apps.filter((app) => groupOf(app) === SERVING);
  const problems: Problem[] = [];
  for (const namespace of new Set(routed.map(({ metadata }) => metadata.namespace ?? ''))) {
    const query = { namespace, labelSelector: KNATIVE_HTTP_ROUTES };
    const routes = await ignoring(['Forbidden'], cluster.list('HTTPRoute.gateway-api', query));
    if (!routes) unreadable.add(namespace);
    for (const route of routes ?? []) {
      const [refusal, app] = [refusalOf(route), routed.find((each) => isRouteOf(route, each))];
      if (refusal && app)
        problems.push({ ...refusal, subject: nameOf(route), owner: nameOf(app), isLasting: true });
    }
  }
  return problems;
}

/** The Service, as `namespace/name`, that an object is or leads to. */
function serviceOf(object: CustomObject): string {
  if (object.kind === 'Service') return qualified(object);
  const name = valueAt(object.spec, ['ref', 'name']) ?? valueAt(object.spec, ['subscriber', 'ref', 'name']);
  return typeof name === 'string' ? `${object.metadata.namespace}/${name}` : '';
}

function problemOf(object: CustomObject): Problem[] {
  const ready = conditionOf(object, 'Ready');
  if (!ready || object.status?.observedGeneration !== object.metadata.generation) {
    return [`${nameOf(object)}: its controller has not seen it yet`];
  }
  if (ready.status === 'True') return [];
  const cause =
    (ready.message ? new Scrubber([object]).sentence(ready.message) : ready.reason) ?? 'not ready';
  // The others are false while they wait for a Service.
  if (ready.status !== 'False' || object.kind !== 'Service') return [`${nameOf(object)}: ${cause}`];
  const remedy = '`cdk8s-knative doctor` explains a Service that is not ready.';
  return [{ cause, subject: ready.reason ?? 'not ready', owner: nameOf(object), isLasting: true, remedy }];
}
