import type { KnativeConfig, TlsConfig } from '../../config/types.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { WILDCARD_SELECTOR } from '../../core/tls-switches.js';
import { toYaml } from '../../core/yaml.js';
import { atLeast } from '../../releases/version.js';
import type { DerivedKey } from '../base/feature.js';
import { issuerNameOf } from './issuer.js';
import { givenDomainTemplate, INTERNAL_SWITCHES, issuesForDomains, networkValue } from './modes.js';

/** A wildcard covers one label, and Knative's own template has two. */
const ONE_LABEL_TEMPLATE = '{{.Name}}-{{.Namespace}}.{{.Domain}}';

const network = (key: string, value: string, from: string): DerivedKey => ({
  configMap: 'config-network',
  key,
  value,
  from,
});

export function* tlsKeys(config: KnativeConfig, settings: ResolvedSettings): Iterable<DerivedKey> {
  const { tls } = config;
  if (!tls) return;
  if (issuesForDomains(config)) yield* issuerKeys(tls, settings);
  if (tls.wildcard && !networkValue(config, WILDCARD_SELECTOR))
    yield network(WILDCARD_SELECTOR, toYaml(userNamespaces(settings)), 'tls.wildcard');
  if (tls.secret) {
    // Knative knows nothing of the gateway's own certificate, and would report http:// addresses.
    yield network('default-external-scheme', 'https', 'tls.secret');
    if (!givenDomainTemplate(config)) yield network('domain-template', ONE_LABEL_TEMPLATE, 'tls.secret');
  }
  // There the Gateway redirects: this key would take every Service off the Gateway that has the certificate.
  if (tls.secret && settings.istio) yield network('http-protocol', 'Enabled', 'tls.redirect');
  else if (tls.redirect) yield network('http-protocol', 'Redirected', 'tls.redirect');
  if (tls.internal)
    yield* Object.keys(INTERNAL_SWITCHES).map((key) => network(key, 'Enabled', 'tls.internal'));
}

function issuerKeys(tls: TlsConfig, { version }: ResolvedSettings): DerivedKey[] {
  const issuerRef = toYaml({ kind: 'ClusterIssuer', name: issuerNameOf(tls) });
  return [
    network(atLeast(version, '1.12') ? 'external-domain-tls' : 'auto-tls', 'Enabled', 'tls'),
    tls.provider === 'http01'
      ? network('certificate-class', 'net-http01.certificate.networking.knative.dev', 'tls.provider')
      : { configMap: 'config-certmanager', key: 'issuerRef', value: issuerRef, from: 'tls.issuer' },
  ];
}

/** Knative orders a certificate for each namespace that matches, used or not, and ACME servers count them. */
function userNamespaces({ namespace, ingress }: ResolvedSettings): object {
  const system = [
    'kube-system',
    'kube-public',
    'kube-node-lease',
    'cert-manager',
    namespace,
    ingress.gateway?.namespace,
  ];
  return {
    matchExpressions: [
      { key: 'networking.knative.dev/disableWildcardCert', operator: 'NotIn', values: ['true'] },
      { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: [...new Set(system)].filter(Boolean) },
    ],
  };
}
