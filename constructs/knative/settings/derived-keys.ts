import type { KnativeConfig } from '../../../config/types.js';
import { DOCKER_HUB, parseRegistryPrefix } from '../../../core/image.js';
import { MAGIC_DOMAIN, type ResolvedSettings } from '../../../core/settings.js';
import { toYaml } from '../../../core/yaml.js';
import { atLeast } from '../../../releases/version.js';
import { mergeResources } from '../../base/edit/resources.js';
import { QUEUE_PROXY_DEFAULTS } from '../../policy/guardrails/defaults.js';

/** A ConfigMap key that follows from a setting. */
export interface DerivedKey {
  readonly configMap: string;
  readonly key: string;
  /** Absent when a component writes the value itself. */
  readonly value?: string;
  /** The setting that it follows from. */
  readonly from: string;
}

// Knative's own default, which the key would otherwise replace.
const LOCAL_REGISTRIES = ['kind.local', 'ko.local', 'dev.local'];

export function derivedKeys(config: KnativeConfig, settings: ResolvedSettings): DerivedKey[] {
  const buckets = config.leaderElection?.buckets;
  return [
    { configMap: 'config-network', key: 'ingress-class', from: 'ingress.provider' },
    { configMap: 'config-deployment', key: 'queue-sidecar-image', from: 'registry.images.queue-proxy' },
    ...(buckets
      ? [
          {
            configMap: 'config-leader-election',
            key: 'buckets',
            value: String(buckets),
            from: 'leaderElection.buckets',
          },
        ]
      : []),
    ...domainKeys(config, settings),
    ...tlsKeys(config, settings),
    ...tagResolvingKeys(config),
    ...queueProxyKeys(config),
  ];
}

function domainKeys({ domains = {} }: KnativeConfig, { domain }: ResolvedSettings): DerivedKey[] {
  const configMap = 'config-domain';
  const selected = Object.entries(domains).map(([key, { selector }]) => ({
    configMap,
    key,
    value: toYaml({ selector }),
    from: 'domains',
  }));
  // Bare sslip.io is written by apply, which learns the address.
  return domain && domain !== MAGIC_DOMAIN
    ? [{ configMap, key: domain, value: '', from: 'domain' }, ...selected]
    : selected;
}

function tlsKeys({ tls }: KnativeConfig, settings: ResolvedSettings): DerivedKey[] {
  if (!settings.tls) return [];
  const network = (key: string, value: string, from: string): DerivedKey => ({
    configMap: 'config-network',
    key,
    value,
    from,
  });
  const issuerRef = toYaml({ kind: 'ClusterIssuer', name: settings.tls.issuer });
  return [
    network(atLeast(settings.version, '1.12') ? 'external-domain-tls' : 'auto-tls', 'Enabled', 'tls'),
    ...(tls?.redirect ? [network('http-protocol', 'Redirected', 'tls.redirect')] : []),
    settings.tls.provider === 'http01'
      ? network('certificate-class', 'net-http01.certificate.networking.knative.dev', 'tls.provider')
      : { configMap: 'config-certmanager', key: 'issuerRef', value: issuerRef, from: 'tls.issuer' },
  ];
}

function tagResolvingKeys({ registry }: KnativeConfig): DerivedKey[] {
  if (!registry?.skipTagResolving?.length) return [];
  const hosts = registry.skipTagResolving
    .map((host) => parseRegistryPrefix(host) ?? host)
    // The controller compares with this spelling of Docker Hub.
    .map((host) => (host === DOCKER_HUB ? 'index.docker.io' : host));
  const value = [...new Set([...hosts, ...LOCAL_REGISTRIES])].join(',');
  return [
    {
      configMap: 'config-deployment',
      key: 'registries-skipping-tag-resolving',
      value,
      from: 'registry.skipTagResolving',
    },
  ];
}

function queueProxyKeys({ guardrails }: KnativeConfig): DerivedKey[] {
  if (!guardrails) return [];
  const { requests = {}, limits = {} } = mergeResources(QUEUE_PROXY_DEFAULTS, guardrails.queueProxy);
  return Object.entries({ request: requests, limit: limits }).flatMap(([side, amounts]) =>
    Object.entries(amounts).map(([resource, value]) => ({
      configMap: 'config-deployment',
      key: `queue-sidecar-${resource}-${side}`,
      value,
      from: 'guardrails.queueProxy',
    })),
  );
}
