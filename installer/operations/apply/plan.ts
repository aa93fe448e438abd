import { Refused } from '../../../core/errors.js';
import { keyOf, type Manifest } from '../../../core/manifest.js';
import { componentOf, INSTALL_OWNER } from '../../../core/markers.js';
import type { Installation } from '../../../core/settings.js';
import { DEPENDENCIES } from '../../../releases/third-parties/index.js';
import type { InstallLookups } from '../../addons/common/add-on.js';
import { addressInUse, findInUse, keepPoliciesOf, type SharedScope } from '../../addons/common/shared.js';
import { ADD_ONS, installLookupsIn, pullsOfAddOns, restartsOfAddOns, sidecarOf } from '../../addons/index.js';
import { adoptionSourceOf, managedElsewhere, notAdopted } from '../../adopt/refusals.js';
import { adoptionWarnings, isAdoptedNamespace, withAdoption } from '../../adopt/rules.js';
import type { Takeover } from '../../adopt/takeover/steps.js';
import { tooManyObjects } from '../../engine/inventory.js';
import { prunedBy } from '../../engine/types.js';
import { usedAs } from '../../engine/use.js';
import { describeAwaitedAddress, liveGateway, onlyHostName, withMagicDomain } from '../../knative/domains.js';
import { planWithRevisions } from '../../knative/earlier-revisions/index.js';
import { describeUnclaimed, describeUnread } from '../../knative/installed.js';
import { planEffects } from '../../knative/plan/effects.js';
import { lacksNeededPart } from '../../knative/plan/needed-parts.js';
import { installRules, isFromOwnChart } from '../../knative/plan/rules.js';
import { installedRelease, otherNamespace, planJobs, unsafeStep } from '../../knative/plan/steps.js';
import { beingDeleted, findOrphans, survey, withoutObjects } from '../../knative/plan/survey.js';
import type { ApplyPlan, PlanOptions, Survey } from '../../knative/plan/types.js';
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
  const rules = withAdoption(lookups, {
    ...installRules(installation, state),
    ownsPresentValues: (object) => isAdoptedNamespace(object, settings, state),
    findInUse: async (going) =>
      sharing.removeShared
        ? []
        : [...(await findInUse(going, sharing, lookups)), ...keepPoliciesOf(leftovers, going)],
  });
  const set = {
    ...installation,
    owner: INSTALL_OWNER,
    objects: desired,
    occasional: postInstall,
    leftovers: options.removeShared ? leftovers : [],
    rules,
  };
  const byOthers = external.flatMap((part) => part.differences ?? []);
  const changes = await planWithRevisions(set, state, lookups, options, byOthers);
  // The engine has named the users of what it would have deleted, and spared.
  const overruled = await findInUse(
    options.removeShared ? prunedBy(changes.removals) : leftovers,
    sharing,
    lookups,
  );
  const installed = installedRelease(state);
  const addOnJobs = ADD_ONS.flatMap((addOn) => addOn.jobs?.(installation, state) ?? []);
  const differences = [...changes.objects, ...changes.foreignFields, ...byOthers];
  const restartReasons = ADD_ONS.flatMap((addOn) => addOn.restartReason?.(differences, settings) ?? []);
  const plan = {
    ...state,
    ...changes,
    ...planEffects(settings, changes.objects, state, restartReasons),
    addOnPulls: pullsOfAddOns(installation, state.inventory),
    sidecar: sidecarOf(installation),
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
      ...adoptionWarnings(plan),
      ...describeAwaitedAddress(settings, state.live),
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
