import { CONTOUR } from '../third-parties/contour.js';
import type { ProviderDescriptor } from './descriptor.js';

export const NET_CONTOUR = {
  component: 'net-contour',
  configKey: 'contour',
  ingressClass: 'contour.ingress.networking.knative.dev',
  controller: 'net-contour-controller',
  configMap: 'config-contour',
  services: {
    external: { namespace: CONTOUR.namespaces[0], name: 'envoy' },
    local: { namespace: CONTOUR.namespaces[1], name: 'envoy' },
  },
  thirdParty: CONTOUR,
  internalTlsSince: '1.15',
} as const satisfies ProviderDescriptor;
