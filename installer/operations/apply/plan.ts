import { keyOf, nameOf } from '../../../core/manifest.js';
import { MAGIC_DOMAIN, type Installation } from '../../../core/settings.js';
import { minorDistance } from '../../../releases/version.js';
import type { Cluster } from '../../kube/cluster.js';
import { definedBy } from '../../kube/resources.js';
import { liveGateway, magicDomainOf, onlyHostName, withMagicDomain } from '../../knative/domains.js';
import { describeUnclaimed } from '../../knative/installed.js';
import { listIstioctlObjects } from '../../addons/istio/objects.js';
import { requireIstioctl } from '../../addons/istio/istioctl.js';
import { KEEP_ANNOTATION, overriddenFields } from '../../adopt/kept-fields.js';
import { namespaceContents } from '../../engine/namespaces.js';
import { listProjectObjects } from '../../addons/eventing/objects.js';
import { listPossibleUsers } from '../../addons/users.js';
import { dryRun } from '../../engine/dry-run.js';
import { tryEditedObjects } from '../../engine/new-objects.js';
import { planEffects, rolledBy } from '../../knative/effects.js';
import { isForeignObject, planForeignObjects } from '../../engine/foreign-fields.js';
import { foreignIstio, istioJump, planIstio } from '../../addons/istio/plan.js';
import { lacksNeededPart } from '../../knative/needed-parts.js';
import { planObjects } from '../../engine/diff.js';
import { adoptionSourceOf, managedElsewhere, notAdopted } from '../../adopt/refusals.js';
import { projectJobs, stopsTraffic, unsafeProjectStep } from '../../addons/eventing/index.js';
import { planPruning } from '../../engine/removals.js';
import { installedRelease, otherNamespace, unsafeStep } from '../../knative/steps.js';
import { addressInUse } from '../../addons/shared.js';
import { beingDeleted, findOrphans, survey, withoutObjects } from '../../knative/survey.js';
import {
  wholeChange,
  type ApplyPlan,
  type Difference,
  type IstioChange,
  type Lookups,
  type ObjectChange,
  type PlanOptions,
  type Survey,
} from '../../engine/types.js';
import { conflicting, missingForeignObject, rejected } from '../../engine/refusals.js';

/** Works out what an apply would do, and why it would refuse. It writes nothing. */
export async function planApply(
  cluster: Cluster,
  installation: Installation,
  options: PlanOptions = {},
): Promise<ApplyPlan> {
  const { settings, istioOperator: operator } = installation;
  const wanted = operator && settings.istio && { istio: settings.istio, operator };
  const [istioctl, found] = await Promise.all([
    wanted && requireIstioctl(cluster, wanted.istio.version),
    survey(cluster, installation),
  ]);
  const byIstioctl = wanted && istioctl && (await planIstio(cluster, istioctl, wanted, found.inventory));
  const source = options.adoptFrom ?? adoptionSourceOf(installation, found);
  const takeover =
    source &&
    (await import('../../adopt/takeover/index.js').then(({ planTakeover }) =>
      planTakeover(cluster, source, installation, found, options.adoptFrom !== undefined),
    ));
  return decide(installation, { ...found, takeover }, lookupsIn(cluster), options, byIstioctl);
}

export function lookupsIn(cluster: Cluster): Lookups {
  return {
    dryRun: (object) => dryRun(cluster, object),
    namespaceContents: (namespace) => namespaceContents(cluster, namespace),
    customObjects: (crd) => cluster.list(definedBy(crd)),
    possibleUsers: (party) => listPossibleUsers(cluster, party),
    projectObjects: (project) => listProjectObjects(cluster, project),
    istioctlObjects: (namespace) => listIstioctlObjects(cluster, namespace),
  };
}

/** The plan, as a function of what was read. */
export async function decide(
  installation: Installation,
  found: Survey,
  lookups: Lookups,
  options: PlanOptions = {},
  istio?: IstioChange,
): Promise<ApplyPlan> {
  const { settings, postInstall } = installation;
  const { controllers, istiods } = found;
  const [controller] = controllers;
  const desired = withMagicDomain(installation, found.live);
  const orphans = findOrphans(desired, found);
  const leaving = beingDeleted(desired, found);
  const state = withoutObjects(found, [...orphans, ...leaving]);
  const owned = desired.filter((object) => !isForeignObject(object, state));
  const installed = installedRelease(state);
  const [objects, { removals, takeBacks, ...pruning }] = await Promise.all([
    planObjects(owned, state, lookups),
    planPruning(installation, state, lookups, options),
  ]);
  const isAdoption = objects.some(
    ({ object, isTakenOver }) => isTakenOver && controller && keyOf(object) === keyOf(controller),
  );
  const foreign = [
    ...desired.filter((object) => isForeignObject(object, state)),
    ...installation.foreignFields.filter((object) => state.live.has(keyOf(object))),
  ];
  const foreignFields = [
    ...planForeignObjects(foreign, state, isAdoption ? settings.namespace : undefined),
    ...takeBacks,
  ];
  const changes = [...objects, ...foreignFields, ...(istio?.differences ?? [])];
  const tried = await tryEditedObjects(installation, changes, state, lookups);
  const isStepUp = installed !== undefined && minorDistance(installed.settled, settings.version) > 0;

  const refusals = [
    managedElsewhere(owned, found, options.adoptFrom),
    ...(found.takeover?.refusals ?? []),
    otherNamespace(settings, state, controllers),
    lacksNeededPart(installation, state, removals),
    foreignIstio(installation, istiods, state.inventory),
    !options.adopt &&
      !options.adoptFrom &&
      !found.takeover &&
      notAdopted(owned, state, controller !== undefined),
    !options.anyVersion && installed && unsafeStep(installed, settings),
    unsafeProjectStep(settings, state, installed),
    !options.stopTraffic && (await stopsTraffic(settings, removals, lookups)),
    !options.anyVersion && istioJump(installation, istiods),
    missingForeignObject(installation, state),
    addressInUse(owned, pruning.kept),
    onlyHostName(settings, liveGateway(settings, state.live)),
    rejected([...objects, ...foreignFields, ...tried]),
    !options.forceConflicts && conflicting(changes),
  ];
  return {
    ...state,
    ...planEffects(settings, objects, foreignFields, state),
    ...pruning,
    installation,
    objects,
    foreignFields,
    removals,
    orphans,
    leaving,
    istio,
    fromVersion: installed?.settled,
    jobs: isStepUp ? postInstall : projectJobs(installation, state),
    refusals: refusals.filter((refusal) => typeof refusal === 'object'),
    warnings: [
      ...warningsFor(installation, objects, state, pruning.removesIstioctl),
      ...(found.takeover?.warnings ?? []),
      ...describeUnclaimed(state),
      ...pruning.warnings,
    ],
  };
}

/** Every object that would change, in the order of the work. */
export function differencesOf(plan: ApplyPlan): Difference[] {
  return [
    ...plan.orphans.map((object) => wholeChange(object, 'prune', 'its webhook is gone')),
    ...(plan.istio?.differences ?? []),
    ...plan.foreignFields,
    ...plan.objects,
    ...plan.jobs.map((object) => wholeChange(object, 'create', 'it ends the step to this minor')),
    ...plan.removals,
  ].filter(({ action }) => action !== 'none');
}

function* warningsFor(
  { settings, objects: configured }: Installation,
  objects: readonly ObjectChange[],
  { inventory, live }: Survey,
  removesIstioctl: boolean,
): Iterable<string> {
  const adopted = objects.filter(({ isTakenOver }) => isTakenOver);
  const rolled = rolledBy(adopted);
  for (const { object } of adopted.filter(({ object }) => rolled.has(keyOf(object)))) {
    yield `the configuration differs from the running ${nameOf(object)}, so taking it over replaces its pods`;
  }
  if (
    !removesIstioctl &&
    inventory?.plan.istio?.install === 'istioctl' &&
    inventory.istioctl &&
    !settings.istio
  ) {
    yield 'the Istio that istioctl installed stays, since other workloads may use it; --remove-shared removes it';
  }
  for (const object of configured) {
    for (const field of overriddenFields(object, live.get(keyOf(object)))) {
      yield `${nameOf(object)} keeps the cluster's ${field}, which differs from the configuration's; to apply that, take the field out of ${KEEP_ANNOTATION}`;
    }
  }
  if (settings.domain === MAGIC_DOMAIN && !magicDomainOf(liveGateway(settings, live), undefined)) {
    yield 'the gateway has no IP address yet; apply waits for one, and then writes the sslip.io domain';
  }
}
