import type { Provider, ResolvedSettings } from '../../../core/settings.js';
import type { Feature, Networking } from '../../base/feature.js';
import { eventing } from '../../eventing/index.js';
import { ownManifests } from '../../manifests/index.js';
import { monitoring } from '../../monitoring/index.js';
import { contour } from '../../networking/contour/index.js';
import { gatewayApi } from '../../networking/gateway-api/index.js';
import { istio } from '../../networking/istio/index.js';
import { kourier } from '../../networking/kourier/index.js';
import { resourceGuardrails } from '../../policy/guardrails/index.js';
import { networkPolicies } from '../../policy/network/index.js';
import { certificates } from '../../tls/index.js';
import { missingNamespaces } from './namespaces.js';

export const NETWORKING: Readonly<Record<Provider, Networking>> = {
  istio,
  kourier,
  contour,
  'gateway-api': gatewayApi,
};

/** In the order of their objects within a phase. The last three read the objects of those before them. */
export const FEATURES: readonly Feature[] = [
  certificates,
  eventing,
  resourceGuardrails,
  ownManifests,
  missingNamespaces,
  networkPolicies,
  monitoring,
];

/** What an install may have beside Serving: its networking layer, and every feature. */
export function featuresOf({ ingress }: ResolvedSettings): Omit<Feature, 'settings'>[] {
  return [NETWORKING[ingress.provider], ...FEATURES];
}
