import type { KnativeConfig } from '../../../config/types.js';
import { DOCKER_HUB, parseRegistryPrefix } from '../../../core/image.js';
import { MAGIC_DOMAIN, type ResolvedSettings } from '../../../core/settings.js';
import { toYaml } from '../../../core/yaml.js';
import type { DerivedKey } from '../../base/feature.js';
import { featuresOf } from './features.js';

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
    ...tagResolvingKeys(config),
    ...featuresOf(settings).flatMap((feature) => feature.derivedKeys?.(config, settings) ?? []),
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
