import { groupOf, ofKind } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { listed } from '../../../core/text.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { CERT_MANAGER } from '../../../releases/third-parties/cert-manager.js';
import { CONTOUR } from '../../../releases/third-parties/contour.js';
import { fail, notApplicable, pass, warn } from '../../engine/check.js';
import { groupPath, named } from '../../kube/resources.js';
import { liveIn } from '../../knative/discover.js';
import { bothOf, contourServices, gatewayApiTargets, slashName } from '../../knative/gateways.js';
import { judgeGatewayApi } from '../shared/gateway-api.js';
import { certManagerKey, hasBuiltInCertManager } from '../shared/release.js';
import { finishedConfig, type PreflightCheck } from './context.js';

const MONITORING_GROUP = 'monitoring.coreos.com';

export const contour: PreflightCheck = {
  id: 'contour',
  about: 'An `existing` Contour has its CRDs, and the Envoy Services that `config-contour` names.',
  async run({ snapshot, settings, objects }) {
    if (settings.contour?.install !== 'existing')
      return notApplicable('this install uses no existing Contour');
    if (!(await snapshot.serves(CONTOUR.apiGroup))) {
      return fail(
        "ingress.contour.install is existing, but Contour's CRDs (projectcontour.io) are missing",
        'Install Contour first, or set ingress.contour.install: manifest.',
      );
    }
    const wanted = bothOf(contourServices(ofKind(objects, 'ConfigMap')));
    const found = await Promise.all(
      wanted.map(async ({ namespace, name }) => named(await liveIn(snapshot, namespace, 'Service'), name)),
    );
    const missing = wanted.filter((_, index) => !found[index]).map(slashName);
    if (missing.length === 0) return pass(`Contour's Services ${listed(wanted.map(slashName))} are there`);
    return warn(
      `Contour has no Envoy Service ${listed(missing)}, so no Knative Service would get Ready`,
      "Name your Contour's classes and Services in config.contour.visibility, or set ingress.contour.install: manifest.",
    );
  },
};

export const gatewayApi: PreflightCheck = {
  id: 'gateway-api',
  about: "With `provider: gateway-api`, Gateway API's CRDs and both Gateways are there.",
  async run({ snapshot, settings, objects }) {
    if (!PROVIDERS[settings.ingress.provider].gatewayObjects)
      return notApplicable('this install does not use Gateway API');
    const targets = gatewayApiTargets(ofKind(objects, 'ConfigMap'), 'gateway');
    return judgeGatewayApi(snapshot, bothOf(targets), warn);
  },
};

export const certManager: PreflightCheck = {
  id: 'cert-manager',
  about: "Where `config-network` turns TLS on, cert-manager's CRDs are there or come with the install.",
  async run(context) {
    const { snapshot, settings, objects } = context;
    const key = certManagerKey(finishedConfig(context, 'config-network'), settings.version);
    const isUsed = objects.some((object) => groupOf(object) === CERT_MANAGER.apiGroup);
    // Before it was built in, only the add-on called cert-manager.
    const isCalled = hasBuiltInCertManager(settings.version)
      ? key
      : objects.some((object) => componentOf(object) === 'net-certmanager');
    if (!isCalled && !isUsed) return notApplicable('this install does not use cert-manager');
    if (ofKind(objects, 'CustomResourceDefinition').some(({ spec }) => spec.group === CERT_MANAGER.apiGroup))
      return notApplicable('this install brings its own cert-manager');
    return (await snapshot.serves(CERT_MANAGER.apiGroup))
      ? pass("cert-manager's CRDs are there")
      : fail(
          isCalled
            ? `cert-manager's CRDs are missing, and with ${key ?? 'TLS'} Knative's controller exits without them`
            : "cert-manager's CRDs are missing, and the install has objects of its kinds",
          'Install cert-manager first, or set tls.certManager.install: manifest.',
        );
  },
};

export const prometheusOperator: PreflightCheck = {
  id: 'prometheus-operator',
  about: "With `monitoring.prometheus`, the Prometheus Operator's CRDs are there or come with the install.",
  async run({ snapshot, settings, objects }) {
    const ours = objects.filter(
      (object) => componentOf(object) === 'monitoring' && groupOf(object) === MONITORING_GROUP,
    );
    if (!ours[0]) return notApplicable('this install has no monitors');
    const api = await snapshot.get<{ resources: { kind: string }[] }>(groupPath(ours[0].apiVersion));
    const brought = ofKind(objects, 'CustomResourceDefinition').filter(
      ({ spec }) => spec.group === MONITORING_GROUP,
    );
    const known = [...(api?.resources ?? []), ...brought.map(({ spec }) => spec.names)].map(
      ({ kind }) => kind,
    );
    const missing = ours.map(({ kind }) => kind).filter((kind) => !known.includes(kind));
    if (missing.length > 0) {
      return fail(
        `the cluster lacks the Prometheus Operator's ${listed(missing)} (${MONITORING_GROUP})`,
        'Install the Prometheus Operator first, or remove monitoring.prometheus.',
      );
    }
    return settings.istio?.sidecarInjection && settings.istio.mtls === 'STRICT'
      ? warn(
          "with STRICT mutual TLS, Knative's pods refuse a Prometheus that has no certificate of the mesh, and the alerts will call them down",
          "Set ingress.istio.mtls: PERMISSIVE, or patch the PodMonitors' scheme and tlsConfig to use Istio's certificates.",
        )
      : pass("the Prometheus Operator's CRDs are there");
  },
};
