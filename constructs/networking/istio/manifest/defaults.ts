import type { KeyPath } from '../../../../core/problem.js';

export const ISTIO_NAMESPACE = 'istio-system';
export const ISTIOD = 'istiod';
export const ISTIO_GATEWAY = 'istio-ingressgateway';
export const INJECTION_LABELS = { 'istio-injection': 'enabled' } as const;

/** Where Istio's settings stand in a configuration. */
export const istioPath = (...keys: KeyPath): KeyPath => ['ingress', 'istio', ...keys];

export const GATEWAY_LABELS = { app: ISTIO_GATEWAY, istio: 'ingressgateway' } as const;

/** What Istio's charts give a sidecar, and a gateway too. */
export const PROXY_RESOURCES = {
  requests: { cpu: '100m', memory: '128Mi' },
  limits: { cpu: '2000m', memory: '1024Mi' },
} as const;
