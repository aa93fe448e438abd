import { startsWith } from '../../../core/field-path.js';
import { isKind, keyOf, ofKind, type Manifest } from '../../../core/manifest.js';
import {
  componentOf,
  controlledWorkload,
  isDependency,
  isThirdParty,
  isUsersOwn,
  phaseOf,
} from '../../../core/markers.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { thirdPartyNamed } from '../../../releases/third-parties/index.js';
import type { InventoryEntry } from '../../engine/inventory.js';
import type { Rules } from '../../engine/types.js';
import { RBAC_GROUP } from '../../kube/rights.js';
import { addedFields } from '../added-fields.js';
import { isControllersValue, withoutControllersFields } from '../live-values.js';
import { isGenerated } from '../patterns.js';
import type { Survey } from './types.js';
import { isUnusableCertificate } from './webhook-certificates.js';

/** What the engine must know of an install's objects. */
export function installRules({ settings, objects }: Installation, survey: Survey): Rules {
  const others = survey.autoscalers.filter((scaler) => !survey.entries.has(keyOf(scaler)));
  const scalers = [...ofKind(objects, 'HorizontalPodAutoscaler'), ...others];
  return {
    prepare: (desired, live) => withPods(withoutControllersFields(desired, live, scalers), live),
    reasonToReplace: (desired, live) =>
      isUnusableCertificate(desired, live, objects)
        ? 'its certificate cannot be verified, and the webhook will make another'
        : undefined,
    addedFields,
    mayOverwrite: (live, path, manager) =>
      isControllersValue(live, path, manager) ||
      // A count of zero is an outage, so it is overwritten with no conflict.
      (startsWith(path, 'spec', 'replicas') && (isStopped(live) || controlledWorkload(live) !== undefined)),
    hasRun: (job, isRecorded) => (isRecorded || !survey.inventory) && jobOutputExists(job, objects, survey),
    isGenerated,
    whenDropped: (entry, live) => whenDropped(entry, live, settings),
  };
}

/** A namespace or a CRD of a user's chart has the phase of ours, and no component. */
export function isFromOwnChart({ component, phase }: InventoryEntry): boolean {
  return phase === 'apps' || !component;
}

function whenDropped(
  { component, phase }: InventoryEntry,
  live: Manifest,
  settings: ResolvedSettings,
): ReturnType<Required<Rules>['whenDropped']> {
  const thirdParty = thirdPartyNamed(component);
  const comesOtherwise = (thirdParty?.settingsIn(settings)?.install ?? 'manifest') !== 'manifest';
  const mayServeGateways =
    thirdParty?.implementsGatewayApi && PROVIDERS[settings.ingress.provider].gatewayObjects;
  if (comesOtherwise || mayServeGateways) return { disowned: `${component} stays in use` };
  // Teams keep their rights to the kinds that stay, or they could neither list nor delete their own objects.
  if (thirdParty && !isDependency(component) && !thirdParty.settingsIn(settings) && isRoleOfTeams(live))
    return 'stays';
  // Only a purge removes the CRDs of Knative and of the software that it brings.
  return phase === 'crds' && component && component !== 'manifests' ? 'stays' : undefined;
}

/** True for a role that adds to Kubernetes' own admin, edit or view. */
function isRoleOfTeams(live: Manifest): boolean {
  const labels = Object.keys(live.metadata.labels ?? {});
  return (
    isKind(live, 'ClusterRole') && labels.some((label) => label.startsWith(`${RBAC_GROUP}/aggregate-to-`))
  );
}

/** Gives a count to a Deployment that was scaled to zero, since an HPA does not scale one up from there. */
function withPods(object: Manifest, live: Manifest): Manifest {
  if (!isKind(object, 'Deployment') || !isStopped(live) || phaseOf(object) === 'apps') return object;
  return { ...object, spec: { ...object.spec, replicas: object.spec?.replicas ?? 1 } };
}

function isStopped(live: Manifest): boolean {
  return (
    isKind(live, 'Deployment') &&
    live.spec?.replicas === 0 &&
    !controlledWorkload(live) &&
    phaseOf(live) !== 'apps'
  );
}

/** A finished Job may vanish. It runs again only when what it prepared, such as Contour, is being put back. */
function jobOutputExists(job: Manifest, all: readonly Manifest[], { live, inventory }: Survey): boolean {
  if (isUsersOwn(job)) return inventory !== undefined;
  const component = componentOf(job);
  if (!isThirdParty(component)) return live.size > 0;
  return all
    .filter((object) => componentOf(object) === component && isKind(object, 'Deployment'))
    .every((deployment) => live.has(keyOf(deployment)));
}
