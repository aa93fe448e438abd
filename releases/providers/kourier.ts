import type { ProviderDescriptor } from './descriptor.js';

export const KOURIER_NAMESPACE = 'kourier-system';
/** The gateway's Deployment. */
export const KOURIER_GATEWAY = '3scale-kourier-gateway';
/** The ConfigMap that tells the gateway where its controller is. */
export const KOURIER_BOOTSTRAP = 'kourier-bootstrap';
/** The variable that tells the controller where its gateway is. */
export const KOURIER_NAMESPACE_VARIABLE = 'KOURIER_GATEWAY_NAMESPACE';

export const NET_KOURIER = {
  component: 'net-kourier',
  configKey: 'kourier',
  ingressClass: 'kourier.ingress.networking.knative.dev',
  controller: 'net-kourier-controller',
  configMap: 'config-kourier',
  services: {
    external: { namespace: KOURIER_NAMESPACE, name: 'kourier' },
    local: { namespace: KOURIER_NAMESPACE, name: 'kourier-internal' },
  },
} as const satisfies ProviderDescriptor;
