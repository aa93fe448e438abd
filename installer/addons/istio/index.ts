import { Refused } from '../../../core/errors.js';
import { nameOf, ofKind, type Typed } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import type { Installation } from '../../../core/settings.js';
import { ISTIO, ISTIO_MANAGER } from '../../../releases/third-parties/istio.js';
import { minorDistance } from '../../../releases/version.js';
import { managersOf } from '../../engine/fields/owners.js';
import type { Lookups } from '../../engine/types.js';
import type { ApplyPlan } from '../../knative/plan/types.js';
import type { AddOn } from '../common/add-on.js';
import { ISTIO_CHECKS } from './checks.js';
import { istioConfig, istioReferences } from './config.js';
import { ISTIO_DIAGNOSES } from './diagnoses.js';
import { isOurIstiod, istiodVersion, listIstiods, type IstioInventory } from './istiod.js';
import { istioctlObjects, istioRights } from './needs.js';
import { listIstioctlObjects } from './objects.js';
import { istioEssentials, planIstioctl } from './plan.js';
import { istioProbes } from './probes.js';
import { istioRestartReason } from './restarts.js';
import { istioPulls, istioSidecar } from './sidecar.js';
import { istioWorkloads } from './workloads.js';

type Istiod = Typed<'Deployment'>;

export const istio: AddOn = {
  checks: ISTIO_CHECKS,
  diagnoses: ISTIO_DIAGNOSES,
  rules: [istioConfig],
  references: istioReferences,
  watchedKinds: {
    'net-istio-controller': {
      'networking.istio.io/v1beta1': ['Gateway', 'VirtualService', 'DestinationRule'],
    },
  },
  external: planIstioctl,
  unlisted: istioctlObjects,
  workloads: istioWorkloads,
  expected: ({ istio }) =>
    istio?.install === 'istioctl' ? istioEssentials(istio).filter(({ kind }) => kind === 'Deployment') : [],
  pulls: istioPulls,
  sidecar: istioSidecar,
  restartReason: istioRestartReason,
  rights: istioRights,
  foreignInstall: async (plan, lookups) => [
    foreignIstio(plan.installation, await istiodsFor(plan, lookups), plan.inventory),
  ],
  refusals: async (plan, lookups, { anyVersion }) => [
    !anyVersion && istioSkipsMinor(plan.installation, await istiodsFor(plan, lookups)),
  ],
  probes: istioProbes,
  async unrecorded(cluster, { istioctl, plan }: IstioInventory, purge) {
    if (istioctl) return listIstioctlObjects(cluster, istioctl.namespace);
    // After an uninstall without --purge, only the CRDs of istioctl's Istio are left.
    if (!purge || plan.istio?.install === 'existing') return [];
    return ofKind(await listIstioctlObjects(cluster, undefined), 'CustomResourceDefinition');
  },
  afterUninstall: ({ istioctl }: IstioInventory, kept): Partial<IstioInventory> => ({
    istioctl: kept.some((object) => componentOf(object) === ISTIO.name) ? istioctl : undefined,
  }),
};

/** Every control plane, where we install Istio. */
async function istiodsFor({ installation: { settings } }: ApplyPlan, lookups: Lookups): Promise<Istiod[]> {
  return settings.istio && settings.istio.install !== 'existing' ? listIstiods(lookups) : [];
}

const USE_IT = 'Set ingress.istio.install to existing to use it as it is';

/** Refuses to install Istio over, or beside, one that was installed another way. */
function foreignIstio(
  { settings: { istio } }: Installation,
  istiods: readonly Istiod[],
  inventory?: IstioInventory,
): Refused | undefined {
  if (!istio) return undefined;
  for (const istiod of istiods) {
    const isOurs = isOurIstiod(istiod, inventory?.istioctl);
    const isSamePlace = istiod.metadata.namespace === istio.namespace && istiod.metadata.name === 'istiod';
    // In the same place, a manifest can take over what was applied by hand: --adopt decides that.
    if (!isOurs && (istio.install === 'istioctl' || !isSamePlace)) {
      return new Refused(
        `the cluster has an Istio that we did not install: ${nameOf(istiod)}`,
        `${USE_IT}, or remove it first.`,
      );
    }
    if (istiod.metadata.namespace !== istio.namespace) {
      return new Refused(
        `our Istio is in namespace ${istiod.metadata.namespace}, and the configuration says ${istio.namespace}`,
        'Istio cannot move. Restore ingress.istio.namespace, or run `cdk8s-knative uninstall` first.',
      );
    }
    const isByIstioctl =
      inventory?.istioctl ?? managersOf(istiod).some(({ manager }) => manager === ISTIO_MANAGER);
    if (istio.install === 'manifest' && isByIstioctl) {
      return new Refused(
        "istioctl installed the cluster's Istio, and a manifest over it would leave two sidecar injectors",
        `${USE_IT}, or remove that Istio first (\`cdk8s-knative uninstall\`, if it is ours).`,
      );
    }
  }
  return undefined;
}

/** Istio changes in place by one minor at most. */
function istioSkipsMinor(
  { settings: { istio }, objects }: Installation,
  istiods: readonly Istiod[],
): Refused | undefined {
  const fromManifest = ofKind(objects, 'Deployment').find(
    ({ metadata }) => metadata.labels?.app === 'istiod',
  );
  const to = fromManifest ? istiodVersion(fromManifest) : istio?.version;
  const from = istiods.map(istiodVersion).find(Boolean);
  if (!from || !to || Math.abs(minorDistance(from, to)) <= 1) return undefined;
  return new Refused(
    `the cluster runs Istio ${from}, and Istio cannot go to ${to} in place: it moves one minor at a time`,
    'Run `cdk8s-knative upgrade`, or step through each minor with ingress.istio.version.',
  );
}
