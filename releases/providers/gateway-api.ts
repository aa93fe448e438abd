import { ISTIO_NAMESPACE } from '../third-parties/istio.js';
import type { ProviderDescriptor } from './descriptor.js';
import { NET_ISTIO } from './istio.js';

export const GATEWAY_API_GROUP = 'gateway.networking.k8s.io';

export const NET_GATEWAY_API = {
  component: 'net-gateway-api',
  configKey: 'gatewayApi',
  ingressClass: 'gateway-api.ingress.networking.knative.dev',
  controller: 'net-gateway-api-controller',
  configMap: 'config-gateway',
  // Its controller assumes Istio for a side that its ConfigMap leaves out.
  services: NET_ISTIO.services,
  gatewayObjects: {
    className: 'istio',
    external: { namespace: ISTIO_NAMESPACE, name: 'knative-gateway' },
    local: { namespace: ISTIO_NAMESPACE, name: 'knative-local-gateway' },
  },
} as const satisfies ProviderDescriptor;
