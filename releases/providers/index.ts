import { NET_CONTOUR } from './contour.js';
import type { ProviderDescriptor } from './descriptor.js';
import { NET_GATEWAY_API } from './gateway-api.js';
import { NET_ISTIO } from './istio.js';
import { NET_KOURIER } from './kourier.js';

const DESCRIPTORS = {
  istio: NET_ISTIO,
  kourier: NET_KOURIER,
  contour: NET_CONTOUR,
  'gateway-api': NET_GATEWAY_API,
} as const;

export type Provider = keyof typeof DESCRIPTORS;
export type ProviderComponent = (typeof DESCRIPTORS)[Provider]['component'];

export const PROVIDERS: typeof DESCRIPTORS & Record<Provider, ProviderDescriptor> = DESCRIPTORS;
export const PROVIDER_NAMES = Object.keys(DESCRIPTORS) as Provider[];

/** Ours when a configuration names none, and Knative's when `config-network` names no class. */
export const DEFAULT_PROVIDER = 'istio' satisfies Provider;
