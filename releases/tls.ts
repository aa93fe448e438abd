import type { Provider } from './providers/index.js';

/** The ClusterIssuer that Knative asks where `config-certmanager` names none. */
export const INTERNAL_ISSUER = 'knative-selfsigned-issuer';

/** The Secret of that issuer's CA. A ClusterIssuer reads it from cert-manager's own namespace. */
export const INTERNAL_CA = { namespace: 'cert-manager', name: 'knative-selfsigned-ca' } as const;

/** Knative trusts every certificate in a ConfigMap of its namespace that has this label. */
export const TRUST_BUNDLE_LABEL = 'networking.knative.dev/trust-bundle';

/**
 * The first release whose networking layer speaks TLS to Knative's pods and serves it for cluster-local names.
 * net-istio did the former only until 1.14, and net-gateway-api does neither.
 */
export const INTERNAL_TLS_SINCE: Partial<Record<Provider, string>> = { kourier: '1.14', contour: '1.15' };
