/** The ClusterIssuer that Knative asks where `config-certmanager` names none. */
export const INTERNAL_ISSUER = 'knative-selfsigned-issuer';

/** The Secret of that issuer's CA. A ClusterIssuer reads it from cert-manager's own namespace. */
export const INTERNAL_CA = { namespace: 'cert-manager', name: 'knative-selfsigned-ca' } as const;

/** Knative trusts every certificate in a ConfigMap of its namespace that has this label. */
export const TRUST_BUNDLE_LABEL = 'networking.knative.dev/trust-bundle';
