/** The ClusterIssuer that Knative asks where `config-certmanager` names none. */
export const INTERNAL_ISSUER = 'knative-selfsigned-issuer';

/** The Secret of that issuer's CA. A ClusterIssuer reads it from cert-manager's own namespace. */
export const INTERNAL_CA = { namespace: 'cert-manager', name: 'knative-selfsigned-ca' } as const;

/** Knative trusts every certificate in a ConfigMap of its namespace that has this label. */
export const TRUST_BUNDLE_LABEL = 'networking.knative.dev/trust-bundle';

/** The ClusterIssuer that Eventing asks for the certificates of the pods that it starts. No key names another. */
export const EVENTING_ISSUER = 'knative-eventing-ca-issuer';

/** By the name of its Service, the Secret from which each of Eventing's servers reads its certificate. */
export const EVENTING_SERVER_SECRETS: Readonly<Record<string, string>> = {
  'broker-filter': 'mt-broker-filter-server-tls',
  'broker-ingress': 'mt-broker-ingress-server-tls',
  'imc-dispatcher': 'imc-dispatcher-server-tls',
  'job-sink': 'job-sink-server-tls',
  'request-reply': 'request-reply-server-tls',
};
