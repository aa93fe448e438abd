import { ExplainedError } from '../../../core/errors.js';
import type { Typed } from '../../../core/manifest.js';
import { formatLabels, hasLabels } from '../../../core/selectors.js';
import type { IstioSettings, ResolvedSettings } from '../../../core/settings.js';
import { listed, qualified } from '../../../core/text.js';
import { ISTIO } from '../../../releases/third-parties/istio.js';
import { minorDistance } from '../../../releases/version.js';
import { fail, notApplicable, NotApplicable, pass, skip, warn } from '../../engine/check.js';
import { liveIn } from '../../knative/discover.js';
import { storedInventory } from '../../knative/inventory.js';
import { isServing } from '../../kube/pods.js';
import { named } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';
import type { PlannedCheck } from '../common/checks.js';
import { judgeIstioDomain } from './cluster-domain.js';
import { istioInjection } from './injection-check.js';
import { requireIstioctl } from './istioctl.js';
import {
  findIstiods,
  isOurIstiod,
  istiodsOfRevision,
  istioVersionOf,
  revisionOf,
  type IstioInventory,
} from './istiod.js';
import { gatewayWorkloads } from './workloads.js';

const istioctl: PlannedCheck = {
  id: 'istioctl',
  about: 'With `install: istioctl`, that program is at hand in the version to install.',
  async run({ snapshot, settings: { istio } }) {
    if (istio?.install !== 'istioctl') return notApplicable('this install does not use istioctl');
    try {
      const { path } = await requireIstioctl(snapshot.cluster, istio.version);
      return pass(`${path} is version ${istio.version}`);
    } catch (error) {
      snapshot.cluster.options.signal?.throwIfAborted();
      if (error instanceof ExplainedError) return fail(error.message, error.remedy ?? '');
      throw error;
    }
  },
};

const istioOwner: PlannedCheck = {
  id: 'istio-owner',
  about: 'Where we install Istio, the cluster has none from someone else.',
  async run({ snapshot, settings: { istio } }) {
    if (!istio || istio.install === 'existing') return notApplicable('this install brings no Istio');
    const unlabelled = (await findIstiods(snapshot, istio.namespace)).filter((one) => !isOurIstiod(one));
    const inventory: IstioInventory | undefined =
      unlabelled.length > 0 ? await storedInventory(snapshot) : undefined;
    const foreign = unlabelled.filter((one) => !isOurIstiod(one, inventory?.istioctl));
    if (foreign.length === 0) return pass('the cluster has no Istio from someone else');
    const fact = `the cluster has an Istio that we did not install: ${listed(foreign.map(describeIstiod))}`;
    const useIt = 'Set ingress.istio.install: existing to use it';
    // Only objects from a manifest can be adopted.
    return istio.install === 'istioctl'
      ? fail(`${fact}, and istioctl would overwrite it`, `${useIt}.`)
      : warn(fact, `${useIt}, or take it over with \`apply --adopt\`.`);
  },
};

const istioVersion: PlannedCheck = {
  id: 'istio-version',
  about:
    'An `existing` Istio is there, runs, and is within one minor of the version tested with the release.',
  async run({ snapshot, settings }) {
    const istio = existingIstio(settings);
    const istiods = await istiodsInUse(snapshot, istio);
    if (!(await snapshot.serves(ISTIO.apiGroup))) {
      return fail(
        "ingress.istio.install is existing, but the cluster has no Istio: Istio's CRDs are missing",
        'Install Istio first, or set ingress.istio.install to istioctl or manifest.',
      );
    }
    const others = istiods.length === 0 ? await findIstiods(snapshot, istio.namespace) : [];
    if (others.length > 0) {
      return fail(
        `the cluster has no istiod of the revision or tag ${istio.revision}`,
        `Set ingress.istio.revision to one that it has: ${others.map(revisionOf).join(', ')}.`,
      );
    }
    if (!istiods.some(isServing)) {
      return warn(
        `Istio's CRDs are there, but no istiod ${istiods.length > 0 ? 'is Ready' : 'runs in the cluster'}`,
        'Install or mend Istio, unless its control plane runs outside the cluster.',
      );
    }
    const versions = istiods.flatMap((istiod) => istioVersionOf(istiod) ?? []);
    if (versions.length === 0) return skip("istiod's image and labels do not show its version");
    const tested = `net-istio ${settings.ingress.version} is tested with ${istio.version}`;
    return versions.some((version) => Math.abs(minorDistance(version, istio.version)) <= 1)
      ? pass(`Istio is ${listed(versions)}; ${tested}`)
      : warn(
          `Istio is ${listed(versions)}, but ${tested}`,
          `Move Istio towards ${istio.version}, or choose the Knative release that was tested with yours (\`cdk8s-knative versions\`).`,
        );
  },
};

const istioGateway: PlannedCheck = {
  id: 'istio-gateway',
  about: "An `existing` Istio has the gateway's Service, and pods with the gateway's selector.",
  async run({ snapshot, settings }) {
    const istio = existingIstio(settings);
    const { service, selector } = istio.gateway;
    const live = named(await liveIn(snapshot, istio.namespace, 'Service'), service);
    const hasPods = (await gatewayWorkloads(snapshot, istio)).length > 0;
    if (live && hasPods) return pass(`the gateway ${istio.namespace}/${service} is there`);

    const others = await snapshot.list('Service', { labelSelector: 'istio,istio!=pilot' });
    // Where the Service agrees with the selector, something other than a Deployment may run the pods.
    return (hasLabels(live?.spec?.selector, selector) ? warn : fail)(
      live
        ? `no gateway pod in ${istio.namespace} has the labels ${formatLabels(selector)}, so knative-local-gateway would have no endpoints`
        : `the gateway's Service ${istio.namespace}/${service} does not exist`,
      gatewayRemedy(others),
      {
        evidence: others.map(
          (other) => `Service ${qualified(other)} selects ${formatLabels(other.spec?.selector)}`,
        ),
      },
    );
  },
};

const istioDomain: PlannedCheck = {
  id: 'istio-cluster-domain',
  about: "An `existing` Istio uses the cluster's domain.",
  async run({ snapshot, settings }) {
    const istio = existingIstio(settings);
    const workloads = [await istiodsInUse(snapshot, istio), await gatewayWorkloads(snapshot, istio)];
    return judgeIstioDomain(snapshot, workloads.flat());
  },
};

export const ISTIO_CHECKS = [istioctl, istioOwner, istioVersion, istioGateway, istioDomain, istioInjection];

function existingIstio({ istio }: ResolvedSettings): IstioSettings {
  if (istio?.install === 'existing') return istio;
  throw new NotApplicable('this install uses no existing Istio');
}

function istiodsInUse(
  snapshot: Snapshot,
  { revision, namespace }: IstioSettings,
): Promise<Typed<'Deployment'>[]> {
  return revision ? istiodsOfRevision(snapshot, revision) : findIstiods(snapshot, namespace);
}

/** Istio's Helm chart names a gateway after its release, and puts it in any namespace. */
function gatewayRemedy(services: readonly Typed<'Service'>[]): string {
  const [only, ...more] = services.filter(
    ({ spec }) => spec?.selector?.istio && !/egress|eastwest/.test(spec.selector.istio),
  );
  if (!only || more.length > 0)
    return "Set ingress.istio.namespace, gateway.service and gateway.selector to those of your Istio's ingress gateway.";
  const { name, namespace } = only.metadata;
  return `For the cluster's one ingress gateway, set ingress.istio.namespace: ${namespace}, gateway.service: ${name} and gateway.selector: {istio: ${only.spec?.selector?.istio}}.`;
}

function describeIstiod(istiod: Typed<'Deployment'>): string {
  return [qualified(istiod), istioVersionOf(istiod)].filter(Boolean).join(' ');
}
