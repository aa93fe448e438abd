import type { Construct } from 'constructs';
import type { NamespacedName } from '../../../core/settings.js';
import { configureGatewayService } from '../../base/edit/gateway-service.js';
import {
  requireService,
  ThirdPartyComponent,
  type GatewayProps,
  type ThirdParty,
  type ThirdPartyProps,
} from '../../base/third-party/index.js';

export interface ContourProps extends ThirdPartyProps, GatewayProps {}

/** The Service that takes outside traffic. Its twin in `contour-internal` serves the cluster only. */
export const CONTOUR_GATEWAY: NamespacedName = { namespace: 'contour-external', name: 'envoy' };

const CONTOUR: ThirdParty = {
  name: 'contour',
  namespace: CONTOUR_GATEWAY.namespace,
  path: ['ingress', 'contour', 'manifest'],
};

/** Contour and its Envoys, from net-contour's `contour.yaml`. */
export class Contour extends ThirdPartyComponent {
  constructor(scope: Construct, id: string, props: ContourProps) {
    super(scope, id, CONTOUR, props, (objects) => {
      if (props.service) {
        configureGatewayService(
          requireService(objects, CONTOUR_GATEWAY, ['ingress', 'service']),
          props.service,
        );
      }
      return objects;
    });
  }
}
