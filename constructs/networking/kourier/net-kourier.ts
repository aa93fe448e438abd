import type { Construct } from 'constructs';
import type { GatewayServiceConfig } from '../../../config/types.js';
import { ofKind, type Manifest } from '../../../core/manifest.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import { configureGatewayService } from '../../base/edit/gateway-service.js';
import { k8s } from '../../base/model/k8s.js';
import { ingressProviderLabel, modelOf } from '../../base/model/part.js';
import { addController } from './controller.js';
import { addGateway, GATEWAY_SERVICE } from './gateway.js';

export const DEFAULT_KOURIER_NAMESPACE = 'kourier-system';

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
}

/** Kourier, Knative's own networking layer: a controller and an Envoy gateway. */
export class NetKourier extends Component {
  constructor(scope: Construct, id: string, props: NetKourierProps) {
    super(scope, id, 'net-kourier', props, objectsOf(props));
  }
}

function objectsOf(props: NetKourierProps): Manifest[] {
  const { gatewayNamespace = DEFAULT_KOURIER_NAMESPACE, service } = props;
  const objects = modelOf('net-kourier', props, (part) => {
    const kourier = part.component('net-kourier').labelled(ingressProviderLabel('kourier'));
    if (gatewayNamespace !== kourier.namespace) {
      kourier.addClusterScoped(k8s.KubeNamespace, gatewayNamespace, {});
    }
    addController(kourier, gatewayNamespace);
    addGateway(kourier.in(gatewayNamespace), kourier.namespace);
  });
  const external = ofKind(objects, 'Service').find(({ metadata }) => metadata.name === GATEWAY_SERVICE);
  if (external && service) configureGatewayService(external, service);
  return objects;
}
