import { orError, Refused } from '../../../core/errors.js';
import { containersOf, keyOf, ofKind, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import {
  BROKER_CLASS_ANNOTATION,
  CHANNEL_BASED_BROKER,
  EVENTING,
  EVENTING_NAMESPACE,
} from '../../../releases/third-parties/eventing.js';
import { minorDistance, minorOf } from '../../../releases/version.js';
import { prunedBy, type Removal } from '../../engine/types.js';
import { releaseOf } from '../../knative/discover.js';
import { pulledNames } from '../../knative/plan/images.js';
import { isLeftOut } from '../../knative/plan/needed-parts.js';
import { installedRelease } from '../../knative/plan/steps.js';
import type { Pull, Survey } from '../../knative/plan/types.js';
import type { Installed } from '../../knative/release.js';
import { trafficWouldStop } from '../../knative/traffic.js';
import { ApiError, isAnswer } from '../../kube/api-error.js';
import type { AddOn, InstallLookups } from '../common/add-on.js';
import { bypassDeadBindingWebhooks } from './bindings.js';
import { eventingConfigMaps } from './config-maps.js';
import { eventingRelease, eventingResources, eventingWebhook } from './diagnoses.js';
import { losesEvents, pathRestarts, pathStages } from './event-path.js';
import { EVENTING_CONTROLLER_REF, eventingWorkloads } from './objects.js';
import { eventingRights } from './rights.js';
import { eventingDefaults, eventingReferences, eventingTls } from './rules.js';

export const eventing: AddOn = {
  diagnoses: [eventingRelease, eventingWebhook, eventingResources],
  rules: [eventingTls, eventingDefaults],
  configMaps: eventingConfigMaps,
  objectReferences: eventingReferences,
  workloads: eventingWorkloads,
  expected: (settings) => (settings.eventing ? [EVENTING_CONTROLLER_REF] : []),
  pulls: eventingPulls,
  rights: eventingRights,
  refusals: async (plan, lookups, { stopTraffic, rollback }) => {
    const { settings } = plan.installation;
    return [
      unsafeStep(settings, plan, installedRelease(plan), rollback),
      !stopTraffic && (await stopsTraffic(settings, plan.removals, lookups)),
      !stopTraffic && (await losesEvents(plan, lookups)),
    ];
  },
  watchedKinds: {
    'eventing-controller': {
      'eventing.knative.dev/v1': ['Broker', 'Trigger'],
      'messaging.knative.dev/v1': ['Channel', 'Subscription'],
      'flows.knative.dev/v1': ['Parallel', 'Sequence'],
      'sources.knative.dev/v1': ['ApiServerSource', 'ContainerSource', 'PingSource', 'SinkBinding'],
    },
    'imc-controller': { 'messaging.knative.dev/v1': ['InMemoryChannel'] },
  },

  jobs: migrationJobs,
  restarts: pathRestarts,
  stages: (plan) => ({
    start: [{ gates: [(session) => bypassDeadBindingWebhooks(session, plan)] }],
    // All configuration is in place by then, and the webhooks answer.
    resources: pathStages(plan),
  }),
};

/** Refuses to prune Eventing, or its in-memory channel and broker, under objects that need it. */
async function stopsTraffic(
  settings: ResolvedSettings,
  removals: readonly Removal[],
  lookups: InstallLookups,
): Promise<Refused | undefined> {
  const pruned = prunedBy(removals);
  const isWhole = !settings.eventing;
  const isStopped = pruned.some(
    (object) =>
      componentOf(object) === 'eventing' && podTemplateOf(object) && (isWhole || isLeftOut(object, settings)),
  );
  if (!isStopped) return undefined;
  const what = isWhole ? 'Eventing' : "Eventing's in-memory channel and broker";
  const remedy = `The configuration no longer has ${what}. Delete what uses it, or add --stop-traffic: those objects and their CRDs then stay, and work again once it is back.`;
  const found = await orError(ApiError, lookups.eventingObjects(), isAnswer);
  if (found instanceof ApiError)
    return new Refused(`the users of ${what} cannot be listed (${found.message})`, remedy);
  const going = new Set(pruned.map(keyOf));
  const users = found.filter((object) => !going.has(keyOf(object)) && (isWhole || isInMemory(object)));
  // What a controller made counts only where its owner does not.
  const owners = new Set([...users, ...pruned].map(({ metadata }) => metadata.uid));
  const traffic = users.filter(
    ({ metadata }) => !metadata.ownerReferences?.some(({ uid }) => owners.has(uid)),
  );
  return traffic.length > 0 ? trafficWouldStop(traffic, remedy) : undefined;
}

function isInMemory({ kind, metadata }: Manifest): boolean {
  return (
    kind === 'InMemoryChannel' ||
    (kind === 'Broker' && metadata.annotations?.[BROKER_CLASS_ANNOTATION] === CHANNEL_BASED_BROKER)
  );
}

/** The Eventing that the cluster runs, and by how many minors the settings move it. */
function stepOf(settings: ResolvedSettings, { live }: Survey): { from: string; by: number } | undefined {
  const from = settings.eventing && releaseOf(live.get(keyOf(EVENTING_CONTROLLER_REF)));
  return from ? { from, by: minorDistance(from, settings.version) } : undefined;
}

/** An Eventing that someone else installed or moved need not have Serving's minor. It goes back only with Serving. */
function unsafeStep(
  settings: ResolvedSettings,
  survey: Survey,
  installed: Installed | undefined,
  isRollback = false,
): Refused | undefined {
  const ofServing = installed ? minorDistance(installed.current, settings.version) : 0;
  const step = stepOf(settings, survey);
  // A rollback that was cut short may have moved only Serving.
  const least = Math.min(ofServing, isRollback ? -1 : 0);
  if (!step || (step.by <= 1 && step.by >= least)) return undefined;
  const { from, by } = step;
  return new Refused(
    `the cluster has Eventing ${from}, and ${minorOf(settings.version)} would ${by > 0 ? 'skip a minor' : 'be a downgrade of the minor'}`,
    by > 0
      ? 'Bring Eventing to within one minor first, a minor at a time, with its own release files.'
      : `Bring Serving to ${minorOf(from)} first: \`cdk8s-knative upgrade\`, without the key "eventing".`,
  );
}

/** Eventing's post-install Jobs, when it moves up a minor. */
function migrationJobs({ settings, postInstall }: Installation, survey: Survey): Manifest[] {
  const movesUp = (stepOf(settings, survey)?.by ?? 0) > 0;
  return movesUp ? postInstall.filter(({ metadata }) => metadata.namespace === EVENTING_NAMESPACE) : [];
}

/** Its controllers start pods from images that variables and ConfigMaps name. */
function eventingPulls({ settings, objects }: Installation): Pull[] {
  const own = objects.filter((object) => componentOf(object) === EVENTING.name);
  const values = [
    ...own.flatMap(containersOf).flatMap(({ env = [] }) => env.map(({ value }) => value)),
    ...ofKind(own, 'ConfigMap').flatMap(({ data = {} }) => Object.values(data)),
  ];
  return pulledNames(settings)
    .filter((image) => values.includes(image))
    .map((image) => ({ image, by: 'others' }));
}
