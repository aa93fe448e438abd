import { Refused } from '../../../core/errors.js';
import { isKind, keyOf, nameOf, type Manifest } from '../../../core/manifest.js';
import { componentOf, INSTALL_OWNER } from '../../../core/markers.js';
import { MAGIC_DOMAIN, type Installation } from '../../../core/settings.js';
import { DEPENDENCIES } from '../../../releases/third-parties/index.js';
import type { InstallLookups } from '../../addons/common/add-on.js';
import { ADD_ONS, installLookupsIn, restartsOfAddOns } from '../../addons/index.js';
import { addressInUse, findInUse, keepPoliciesOf, type SharedScope } from '../../addons/common/shared.js';
import { adoptionOf } from '../../adopt/fields.js';
import { KEEP_ANNOTATION, overriddenFields, withKeptFields } from '../../adopt/kept-fields.js';
import { adoptionSourceOf, managedElsewhere, notAdopted } from '../../adopt/refusals.js';
import type { Takeover } from '../../adopt/takeover/steps.js';
import { tooManyObjects } from '../../engine/inventory.js';
import { wasAppliedByUs } from '../../engine/ownership.js';
import { planChanges } from '../../engine/plan.js';
import { prunedBy, type Rules } from '../../engine/types.js';
import { usedAs } from '../../engine/use.js';
import { liveGateway, magicDomainOf, onlyHostName, withMagicDomain } from '../../knative/domains.js';
import { withoutDescriptions } from '../../knative/earlier-revisions/described.js';
import { withEarlierRevisions } from '../../knative/earlier-revisions/index.js';
import { planEffects, rolledBy } from '../../knative/plan/effects.js';
import { describeUnclaimed, describeUnread } from '../../knative/installed.js';
import { installerOf, isAdoptionSource } from '../../knative/installers.js';
import { lacksNeededPart } from '../../knative/plan/needed-parts.js';
import type { ApplyPlan, PlanOptions, Survey } from '../../knative/plan/types.js';
import { installRules, isFromOwnChart } from '../../knative/plan/rules.js';
import { installedRelease, otherNamespace, planJobs, unsafeStep } from '../../knative/plan/steps.js';
import { beingDeleted, findOrphans, survey, withoutObjects } from '../../knative/plan/survey.js';
import { lostByGoingBack } from '../../knative/rollback-safety.js';
import { Cluster } from '../../kube/cluster.js';

export interface InstallPlan extends ApplyPlan {
  /** What it takes to free the install from the Operator or Helm, where one of them has it. */
  readonly takeover?: Takeover;
}

/** What was read for a plan, beside the survey. */
export interface Readings extends Pick<InstallPlan, 'external' | 'takeover'> {
  /** What an earlier release would lose. */
  readonly loss?: Refused;
}

/** Works out what an apply would do, and why it would refuse. It writes nothing. */
export async function planApply(
  cluster: Cluster,
  installation: Installation,
  options: PlanOptions = {},
): Promise<InstallPlan> {
  const excess = tooManyObjects(installation.objects.length);
  if (excess) throw excess;
  const surveying = survey(cluster, installation, options);
  const [found, external] = await Promise.all([
    surveying,
    Promise.all(
      ADD_ONS.flatMap((addOn) => addOn.external?.(cluster, installation, surveying, options) ?? []),
    ),
  ]);
  const source = options.adoptFrom ?? adoptionSourceOf(installation, found);
  const takeover =
    source &&
    (await import('../../adopt/takeover/index.js').then(({ planTakeover }) =>
      planTakeover(cluster, source, installation, found, options.adoptFrom !== undefined),
    ));
  const loss = await lostByGoingBack(cluster, installation, found.live);
  return decide(installation, found, installLookupsIn(cluster), options, { external, takeover, loss });
}

/** The plan, as a function of what was read. */
export async function decide(
  installation: Installation,
  found: Survey,
  lookups: InstallLookups,
  options: PlanOptions = {},
  { external, takeover, loss }: Readings = { external: [] },
): Promise<InstallPlan> {
  const { settings, postInstall } = installation;
  const desired = withMagicDomain(installation, found.live);
  const orphans = findOrphans(desired, found);
  const leaving = beingDeleted(desired, found);
  const state = withoutObjects(found, [...orphans, ...leaving]);
  const leftovers = external.flatMap((part) => part.leftovers ?? []);
  const sharing = sharingOf(installation, state, leftovers, options);
  const set = {
    ...installation,
    owner: INSTALL_OWNER,
    objects: desired.map(withoutDescriptions),
    occasional: postInstall,
    leftovers: options.removeShared ? leftovers : [],
    rules: rulesOf(installation, state, lookups, sharing, leftovers),
  };
  const byOthers = external.flatMap((part) => part.differences ?? []);
  const changes = await planChanges(set, state, lookups, options, byOthers).then((planned) =>
    withEarlierRevisions(planned, desired, lookups),
  );
  // The engine has named the users of what it would have deleted, and spared.
  const overruled = await findInUse(
    options.removeShared ? prunedBy(changes.removals) : leftovers,
    sharing,
    lookups,
  );
  const installed = installedRelease(state);
  const addOnJobs = ADD_ONS.flatMap((addOn) => addOn.jobs?.(installation, state) ?? []);
  const plan = {
    ...state,
    ...changes,
    ...planEffects(settings, changes.objects, [...changes.foreignFields, ...byOthers], state),
    installation,
    external,
    takeover,
    orphans,
    leaving,
    kept: [...changes.kept, ...(options.removeShared ? [] : overruled)],
    fromVersion: installed?.settled,
    ...planJobs(installation, state, options, addOnJobs),
  };
  return {
    ...plan,
    refusals: await refusalsOf(plan, found, lookups, options, loss),
    restarts: [...new Set([...plan.restarts, ...restartsOfAddOns(plan)])],
    warnings: [
      ...warningsOf(plan),
      ...external.flatMap((part) => part.warnings ?? []),
      ...(takeover?.warnings ?? []),
      ...describeUnclaimed(state),
      ...describeUnread(state),
      ...changes.warnings,
      ...overruled.map(({ message }) => message),
    ],
  };
}

function sharingOf(
  { settings, objects }: Installation,
  { entries, live }: Survey,
  leftovers: readonly Manifest[],
  { removeShared = false }: PlanOptions,
): SharedScope {
  const recorded = [...entries].flatMap(([key, entry]) =>
    entry.fields || isFromOwnChart(entry) ? [] : (live.get(key) ?? []),
  );
  return {
    leaving: DEPENDENCIES.filter((party) => !party.settingsIn(settings)).map(({ name }) => name),
    ours: [...recorded, ...leftovers],
    planned: objects.filter((object) => !componentOf(object) && !live.has(keyOf(object))),
    removeShared,
  };
}

function rulesOf(
  installation: Installation,
  state: Survey,
  lookups: InstallLookups,
  sharing: SharedScope,
  leftovers: readonly Manifest[],
): Rules {
  const rules = installRules(installation, state);
  const [controller] = state.controllers;
  const isAdoption =
    controller !== undefined &&
    (!wasAppliedByUs(controller) || isAdoptionSource(installerOf(controller)?.id));
  return {
    ...rules,
    prepare: (desired, live) => rules.prepare?.(withKeptFields(desired, live), live) ?? desired,
    adoptionOf: (live, desired) => adoptionOf(live, desired, lookups),
    ownsPresentValues: (object) =>
      isAdoption && isKind(object, 'Namespace') && object.metadata.name === installation.settings.namespace,
    findInUse: async (going) =>
      sharing.removeShared
        ? []
        : [...(await findInUse(going, sharing, lookups)), ...keepPoliciesOf(leftovers, going)],
  };
}

/** The most basic reason first. */
async function refusalsOf(
  plan: InstallPlan,
  found: Survey,
  lookups: InstallLookups,
  options: PlanOptions,
  loss: Refused | undefined,
): Promise<Refused[]> {
  const { installation, takeover, controllers } = plan;
  const { settings } = installation;
  const owned = plan.objects.map(({ object }) => object);
  const installed = installedRelease(plan);
  const [foreignInstall, ofAddOns] = await Promise.all([
    Promise.all(ADD_ONS.flatMap((addOn) => addOn.foreignInstall?.(plan, lookups) ?? [])),
    Promise.all(ADD_ONS.flatMap((addOn) => addOn.refusals?.(plan, lookups, options) ?? [])),
  ]);
  return [
    managedElsewhere(owned, found, options.adoptFrom),
    ...(takeover?.refusals ?? []),
    otherNamespace(settings, plan, controllers),
    // An object that stays only because a pod uses it still counts as missing from the input.
    lacksNeededPart(installation, plan, [
      ...prunedBy(plan.removals),
      ...plan.kept.flatMap(({ objects }) =>
        objects.filter((object) => usedAs(object) && objects.length === 1),
      ),
    ]),
    ...foreignInstall.flat(),
    !options.adopt && !options.adoptFrom && !takeover && notAdopted(owned, plan, controllers.length > 0),
    !options.anyVersion && installed && unsafeStep(installed, settings, found),
    ...ofAddOns.flat(),
    loss,
    addressInUse(owned, plan.kept),
    onlyHostName(settings, liveGateway(settings, plan.live)),
    ...plan.refusals,
  ].filter((refusal) => typeof refusal === 'object');
}

function* warningsOf({
  installation: { settings, objects: configured },
  objects,
  live,
}: ApplyPlan): Iterable<string> {
  const adopted = objects.filter(({ adoption }) => adoption);
  const rolled = rolledBy(adopted);
  for (const { object } of adopted.filter(({ object }) => rolled.has(keyOf(object)))) {
    yield `the configuration differs from the running ${nameOf(object)}, so taking it over replaces its pods`;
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
