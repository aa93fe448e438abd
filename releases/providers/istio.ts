import { ISTIO, ISTIO_GATEWAY, ISTIO_NAMESPACE } from '../third-parties/istio.js';
import type { ProviderDescriptor } from './descriptor.js';

export const NET_ISTIO = {
  component: 'net-istio',
  configKey: 'istio',
  ingressClass: 'istio.ingress.networking.knative.dev',
  controller: 'net-istio-controller',
  configMap: 'config-istio',
  services: {
    external: { namespace: ISTIO_NAMESPACE, name: ISTIO_GATEWAY },
    local: { namespace: ISTIO_NAMESPACE, name: 'knative-local-gateway' },
  },
  thirdParty: ISTIO,
} as const satisfies ProviderDescriptor;
