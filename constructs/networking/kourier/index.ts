import type { Construct } from 'constructs';
import type { GatewayServiceConfig } from '../../../config/types.js';
import { findNamed } from '../../../core/manifest.js';
import {
  KOURIER_NAMESPACE,
  KOURIER_NAMESPACE_VARIABLE,
  NET_KOURIER,
} from '../../../releases/providers/kourier.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import { configureGatewayService } from '../../base/edit/gateway-service.js';
import type { Networking } from '../../base/feature.js';
import { k8s } from '../../base/k8s.js';
import { ingressProviderLabel, modelOf, type Part } from '../../base/model/part.js';
import { addController, tellController } from './controller.js';
import { addGateway } from './gateway.js';

const NAMESPACE_PATH = ['ingress', 'kourier', 'namespace'];

export interface NetKourierProps extends ComponentProps {
  /**
   * The namespace of Kourier's gateway. It is created, unless it is Knative's own.
   * @default kourier-system
   */
  readonly gatewayNamespace?: string;
  /**
   * Settings of the Service `kourier`, which takes outside traffic.
   * @default a LoadBalancer
   */
  readonly service?: GatewayServiceConfig;
  /**
   * A TLS Secret in the gateway's namespace, for every name that has no certificate of its own.
   * @default none
   */
  readonly tlsSecret?: string;
}

/** Kourier, Knative's own networking layer: a controller and an Envoy gateway. */
export class NetKourier extends Component {
  constructor(scope: Construct, id: string, props: NetKourierProps) {
    const { gatewayNamespace: to = KOURIER_NAMESPACE } = props;
    const moves = [{ from: KOURIER_NAMESPACE, to, path: NAMESPACE_PATH }];
    const model = modelOf('net-kourier', props, { define, moves, adapt: (part) => adapt(part, props) });
    super(scope, id, 'net-kourier', props, model);
  }
}

export const kourier: Networking = {
  gateway: ({ ingress }) => ({
    namespace: ingress?.kourier?.namespace ?? KOURIER_NAMESPACE,
    name: NET_KOURIER.services.external.name,
  }),
  // From 1.19 these keys would outrank the controller's variables.
  derivedKeys: ({ tls }) =>
    (tls?.secret ? ['certs-secret-name', 'certs-secret-namespace'] : []).map((key) => ({
      configMap: NET_KOURIER.configMap,
      key,
      from: 'tls.secret',
    })),
  add(scope, { config: { ingress }, settings, props }) {
    new NetKourier(scope, 'net-kourier', {
      ...props,
      version: settings.ingress.version,
      gatewayNamespace: ingress?.kourier?.namespace,
      service: ingress?.service,
      tlsSecret: settings.tlsSecret,
    });
  },
};

function define(part: Part): void {
  const own = part.component('net-kourier').labelled(ingressProviderLabel('kourier'));
  own.addClusterScoped(k8s.KubeNamespace, KOURIER_NAMESPACE, {});
  addController(own);
  addGateway(own.in(KOURIER_NAMESPACE), own.namespace);
}

function adapt(
  { model: { objects }, namespace }: Part,
  { gatewayNamespace = KOURIER_NAMESPACE, service, tlsSecret }: NetKourierProps,
): void {
  const repeated = findNamed(objects, 'Namespace', namespace);
  if (repeated) objects.splice(objects.indexOf(repeated), 1);
  const external = findNamed(objects, 'Service', NET_KOURIER.services.external.name);
  if (external && service) configureGatewayService(external, service);
  if (gatewayNamespace !== KOURIER_NAMESPACE)
    tellController(objects, { [KOURIER_NAMESPACE_VARIABLE]: gatewayNamespace }, NAMESPACE_PATH);
  if (tlsSecret) {
    const variables = { CERTS_SECRET_NAMESPACE: gatewayNamespace, CERTS_SECRET_NAME: tlsSecret };
    tellController(objects, variables, ['tls', 'secret']);
  }
}
