import { keyOf, type Manifest } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import { minorDistance } from '../../../releases/version.js';
import { gatewayRef } from '../../state/gateways.js';
import { requireIstioctl } from '../../state/istioctl.js';
import type { Cluster } from '../../kube/cluster.js';
import { planEffects } from './effects.js';
import { foreignIstio, istioJump } from './istio-guards.js';
import { planIstio } from './istio.js';
import { isLent, planLoans } from './lent.js';
import { liveGateway, onlyHostName, withMagicDomain } from './magic-domain.js';
import { planObjects } from './objects.js';
import type { WebhookConfiguration } from '../../state/webhooks.js';
import { findOrphans } from './orphans.js';
import { managedElsewhere, notAdopted } from './other-installers.js';
import { planPruning } from './prune.js';
import { installedRelease, otherNamespace, unsafeStep } from './releases.js';
import { ownReads, type Sources } from './sources.js';
import { beingDeleted, survey, withoutObjects } from './survey.js';
import type { ApplyPlan, Difference, PlanOptions } from './types.js';
import { warningsFor } from './warnings.js';
import { conflicting, missingLender, rejected } from './write-guards.js';

/** Works out what an apply would do, and why it would refuse. It writes nothing. */
export async function planApply(
  cluster: Cluster,
  installation: Installation,
  options: PlanOptions = {},
  sources: Sources = ownReads(cluster),
): Promise<ApplyPlan> {
  const { settings, istioOperator: operator, foreignFields, postInstall } = installation;
  const gateway = gatewayRef(settings);
  const wanted = [...installation.objects, ...foreignFields, ...postInstall, ...(gateway ? [gateway] : [])];
  const [istioctl, found, { controllers, leftovers }, istiods] = await Promise.all([
    operator && settings.istio && requireIstioctl(cluster, settings.istio.version),
    survey(cluster, wanted, sources),
    listRunning(sources),
    settings.istio && settings.istio.install !== 'existing' ? sources.istiods() : [],
  ]);
  const [controller] = controllers;
  const desired = withMagicDomain(installation, found.live);
  const orphans = await findOrphans(cluster, desired, found, leftovers);
  const leaving = beingDeleted(desired, found);
  const state = withoutObjects(found, [...orphans, ...leaving]);
  const owned = desired.filter((object) => !isLent(object, state));

  const [objects, { removals, takeBacks }, installed, istio] = await Promise.all([
    planObjects(cluster, owned, state),
    planPruning(cluster, installation, state),
    installedRelease(cluster, state, controller),
    istioctl &&
      operator &&
      settings.istio &&
      planIstio(cluster, istioctl, { istio: settings.istio, operator }, state.inventory),
  ]);
  const isAdoption = objects.some(
    ({ object, isTakenOver }) => isTakenOver && controller && keyOf(object) === keyOf(controller),
  );
  const lent = [
    ...desired.filter((object) => isLent(object, state)),
    ...foreignFields.filter((object) => state.live.has(keyOf(object))),
  ];
  const loans = [...planLoans(lent, state, isAdoption ? settings.namespace : undefined), ...takeBacks];
  const isStepUp = installed !== undefined && minorDistance(installed.settled, settings.version) > 0;

  const refusals = [
    managedElsewhere(owned, found),
    otherNamespace(settings, state, controllers),
    foreignIstio(installation, istiods, state.inventory),
    !options.adopt && notAdopted(owned, state, controller !== undefined),
    !options.anyVersion && installed && unsafeStep(installed, settings),
    !options.anyVersion && istioJump(installation, istiods),
    missingLender(installation, state),
    onlyHostName(settings, liveGateway(settings, state.live)),
    rejected([...objects, ...loans]),
    !options.forceConflicts && conflicting([...objects, ...loans, ...(istio?.differences ?? [])]),
  ];
  return {
    ...state,
    ...planEffects(settings, objects, loans, state),
    installation,
    objects,
    loans,
    removals,
    orphans,
    leaving,
    istio,
    fromVersion: installed?.settled,
    jobs: isStepUp ? postInstall : [],
    refusals: refusals.filter((refusal) => typeof refusal === 'object'),
    warnings: [...warningsFor(installation, objects, state)],
  };
}

/** Knative's controllers; where there is none, the webhook configurations that one may have left. */
async function listRunning(
  sources: Sources,
): Promise<{ controllers: Manifest[]; leftovers: WebhookConfiguration[] }> {
  const controllers = await sources.controllers();
  return { controllers, leftovers: controllers.length > 0 ? [] : await sources.webhookConfigurations() };
}

/** Every object that would change, in the order of the work. */
export function differencesOf({ orphans, istio, objects, loans, jobs, removals }: ApplyPlan): Difference[] {
  const whole = { fields: [], conflicts: [] };
  const all: Difference[] = [
    ...orphans.map((object) => ({
      ...whole,
      object,
      action: 'prune' as const,
      reason: 'its webhook is gone',
    })),
    ...(istio?.differences ?? []),
    ...loans,
    ...objects,
    ...jobs.map((object) => ({
      ...whole,
      object,
      action: 'create' as const,
      reason: 'it ends the step to this minor',
    })),
    ...removals,
  ];
  return all.filter(({ action }) => action !== 'none');
}
