import { groupOf, ofKind } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { listed } from '../../../core/text.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { fail, notApplicable, pass, warn } from '../../engine/check.js';
import { groupPath } from '../../kube/resources.js';
import { bothOf, gatewayApiTargets } from '../../knative/gateways.js';
import { judgeGatewayApi } from '../shared/gateway-api.js';
import type { PreflightCheck } from './context.js';

const MONITORING_GROUP = 'monitoring.coreos.com';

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
