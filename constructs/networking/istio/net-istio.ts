import type { Construct } from 'constructs';
import type { IstioGatewayConfig, TlsConfig } from '../../../config/types.js';
import {
  PeerAuthentication,
  PeerAuthenticationSpecPortLevelMtlsMode as MtlsMode,
} from '../../../imports/security.istio.io.js';
import { NET_ISTIO } from '../../../releases/providers/istio.js';
import { ISTIO_NAMESPACE } from '../../../releases/third-parties/istio.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import {
  healthEndpoints,
  metricsDomain,
  resources,
  RESTRICTED,
  SYSTEM_ENV,
  WATCH_ALL_SECRETS,
  withoutSidecar,
} from '../../base/model/container.js';
import { certificateSecret, ROUTING_CERTS, routingCertificate } from '../../base/model/internal-tls.js';
import { ingressProviderLabel, modelOf, type Part } from '../../base/model/part.js';
import { allow, clusterRole, FOR_CONTROLLER, MANAGE } from '../../base/model/rbac.js';
import { netWebhook, WEBHOOK_PORT, webhookProbes } from '../../base/model/webhook.js';
import { Workload } from '../../base/model/workload.js';
import { addGateways, useGateway } from './gateways.js';
import { gatewayOf } from './manifest/gateway.js';

export interface NetIstioProps extends ComponentProps {
  /**
   * The namespace of Istio's ingress gateway.
   * @default istio-system
   */
  readonly istioNamespace?: string;
  /**
   * The ingress gateway that Knative's traffic goes through.
   * @default the Service `istio-ingressgateway`, whose pods have the label `istio: ingressgateway`
   */
  readonly gateway?: IstioGatewayConfig;
  /**
   * `secret` is the gateway's own certificate, in its namespace. With that, `redirect` is read too.
   * @default none
   */
  readonly tls?: Pick<TlsConfig, 'secret' | 'redirect'>;
}

/** Knative's networking layer for Istio. It does not install Istio. */
export class NetIstio extends Component {
  constructor(scope: Construct, id: string, props: NetIstioProps) {
    const gateway = gatewayOf(props.istioNamespace, props.gateway);
    const model = modelOf('net-istio', props, {
      define,
      moves: [{ from: ISTIO_NAMESPACE, to: gateway.namespace, path: ['ingress', 'istio', 'namespace'] }],
      adapt(part) {
        useGateway(part, gateway, props);
        // Serving has a certificate of the same name, which then serves both.
        const { objects } = part.model;
        const index = objects.findIndex(({ metadata }) => metadata.name === ROUTING_CERTS);
        if (index >= 0 && gateway.namespace === part.namespace) objects.splice(index, 1);
      },
    });
    super(scope, id, 'net-istio', props, model);
  }
}

function define(part: Part): void {
  const istio = part.component('net-istio').labelled(ingressProviderLabel('istio'));
  clusterRole(istio.labelled(FOR_CONTROLLER), 'knative-serving-istio', [
    allow(MANAGE, 'networking.istio.io', 'virtualservices', 'gateways', 'destinationrules'),
  ]);
  addGateways(istio);
  addGatewayCertificate(istio);
  addController(istio);
  addWebhook(istio);
}

function addController(istio: Part): void {
  new Workload(istio, {
    name: NET_ISTIO.controller,
    program: 'controller',
    podMetadata: withoutSidecar(istio.release),
    container: {
      resources: resources([30, 40], [300, 400]),
      env: [...SYSTEM_ENV, WATCH_ALL_SECRETS, metricsDomain('net-istio')],
      ...healthEndpoints(),
    },
  });
}

function addWebhook(istio: Part): void {
  const { release } = istio;
  netWebhook(istio, 'istio', {
    securityContext: { ...RESTRICTED, readOnlyRootFilesystem: undefined },
    ...webhookProbes(release, { patient: release.since('1.15'), readinessFailures: 3 }),
  }).mutate('webhook.istio.networking.internal.knative.dev', {
    objectSelector: { matchExpressions: [{ key: 'serving.knative.dev/configuration', operator: 'Exists' }] },
  });
  // The API server is outside the mesh, so it must reach both webhooks without mutual TLS.
  for (const app of ['webhook', 'net-istio-webhook']) {
    istio.add(PeerAuthentication, app, {
      spec: {
        selector: { matchLabels: { app } },
        portLevelMtls: { [WEBHOOK_PORT]: { mode: MtlsMode.PERMISSIVE } },
      },
    });
  }
}

/** From 1.12 to 1.14 the gateway has a routing certificate of its own. */
function addGatewayCertificate(istio: Part): void {
  const { release } = istio;
  if (release.before('1.12') || release.since('1.15')) return;
  const gateway = istio.in(ISTIO_NAMESPACE);
  if (release.before('1.13')) {
    certificateSecret(gateway, ROUTING_CERTS, 'data-plane-routing');
    return;
  }
  const labelled = release.since('1.14.1') ? gateway : gateway.labelledOnly({});
  routingCertificate(labelled.labelled({ 'knative.dev/install-knative-certificate': 'true' }));
}
