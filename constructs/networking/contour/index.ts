import type { Construct } from 'constructs';
import { NET_CONTOUR } from '../../../releases/providers/contour.js';
import { CONTOUR } from '../../../releases/third-parties/contour.js';
import { configureGatewayService, foreignGatewayFields } from '../../base/edit/gateway-service.js';
import type { Networking } from '../../base/feature.js';
import {
  requireService,
  ThirdPartyComponent,
  type GatewayProps,
  type ThirdPartyProps,
} from '../../base/third-party/index.js';
import { defaultSecretKey, NetContour } from './net-contour.js';

const GATEWAY = NET_CONTOUR.services.external;

export interface ContourProps extends ThirdPartyProps, GatewayProps {}

/** Contour and its Envoys, from net-contour's `contour.yaml`. */
export class Contour extends ThirdPartyComponent {
  constructor(scope: Construct, id: string, props: ContourProps) {
    const { service } = props;
    super(scope, id, CONTOUR, props, {
      adapt(objects) {
        if (service)
          configureGatewayService(requireService(objects, GATEWAY, ['ingress', 'service']), service);
        return objects;
      },
    });
  }
}

export const contour: Networking = {
  settings: ({ ingress }) => ({ contour: { install: ingress?.contour?.install ?? 'manifest' } }),
  gateway: () => GATEWAY,
  derivedKeys: ({ tls }) => (tls?.secret ? [{ ...defaultSecretKey(tls.secret), from: 'tls.secret' }] : []),
  add(scope, { config, settings, thirdParty: { contour: objects }, props }) {
    if (objects) new Contour(scope, 'contour', { ...props, objects, service: config.ingress?.service });
    new NetContour(scope, 'net-contour', {
      ...props,
      version: settings.ingress.version,
      tlsSecret: settings.tlsSecret,
    });
  },
  external: ({ config, settings }) =>
    settings.contour?.install === 'existing'
      ? { foreignFields: foreignGatewayFields(GATEWAY, config.ingress?.service) }
      : {},
};
