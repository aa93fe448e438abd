import type { KeyPath } from '../../../../core/problem.js';
import { ISTIO, ISTIO_GATEWAY, ISTIO_GATEWAY_SELECTOR } from '../../../../releases/third-parties/istio.js';

export const INJECTION_LABELS = { 'istio-injection': 'enabled' } as const;

/** Where Istio's settings stand in a configuration. */
export const istioPath = (...keys: KeyPath): KeyPath => [...ISTIO.configKey, ...keys];

export const GATEWAY_LABELS = { app: ISTIO_GATEWAY, ...ISTIO_GATEWAY_SELECTOR } as const;

/** What Istio's charts give a sidecar, and a gateway too. */
export const PROXY_RESOURCES = {
  requests: { cpu: '100m', memory: '128Mi' },
  limits: { cpu: '2000m', memory: '1024Mi' },
} as const;
