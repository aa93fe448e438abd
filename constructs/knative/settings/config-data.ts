import type { KnativeConfig } from '../../../config/types.js';
import { configText } from '../../../core/config-keys/index.js';
import { DOCKER_HUB, parseRegistryPrefix } from '../../../core/image.js';
import type { KeyPath } from '../../../core/problem.js';
import { MAGIC_DOMAIN, type ResolvedSettings } from '../../../core/settings.js';
import { toYaml } from '../../../core/yaml.js';
import { configMapName } from '../../base/edit/config-maps.js';
import type { DerivedKey } from '../../base/feature.js';
import { featuresOf } from './features.js';

/** A ConfigMap key that a user wrote. */
export interface GivenKey {
  readonly configMap: string;
  readonly key: string;
  readonly value: string;
  readonly path: KeyPath;
}

export function givenKeys(config: KnativeConfig): GivenKey[] {
  return (['config', 'uncheckedConfig'] as const).flatMap((section) =>
    Object.entries(config[section] ?? {}).flatMap(([name, keys]) =>
      Object.entries(keys).map(([key, value]) => ({
        configMap: configMapName(name),
        key,
        value: section === 'config' ? configText(name, key, value) : String(value),
        path: [section, name, key],
      })),
    ),
  );
}

/** Every key to write, given or derived, by ConfigMap. */
export function configData(
  config: KnativeConfig,
  settings: ResolvedSettings,
): Record<string, Record<string, string>> {
  const data: Record<string, Record<string, string>> = {};
  for (const { configMap, key, value } of [...givenKeys(config), ...derivedKeys(config, settings)]) {
    if (value !== undefined) (data[configMap] ??= {})[key] = value;
  }
  return data;
}

export function hasDomain(config: KnativeConfig): boolean {
  const hasOwnKey = givenKeys(config).some(({ configMap }) => configMap === 'config-domain');
  return config.domain !== undefined || Object.keys(config.domains ?? {}).length > 0 || hasOwnKey;
}

// Knative's own default, which the key would otherwise replace.
const LOCAL_REGISTRIES = ['kind.local', 'ko.local', 'dev.local'];

export function* derivedKeys(config: KnativeConfig, settings: ResolvedSettings): Iterable<DerivedKey> {
  yield { configMap: 'config-network', key: 'ingress-class', from: 'ingress.provider' };
  yield { configMap: 'config-deployment', key: 'queue-sidecar-image', from: 'registry.images.queue-proxy' };
  const { leaderElection, domains = {}, registry } = config;
  if (leaderElection?.buckets) {
    const value = String(leaderElection.buckets);
    yield { configMap: 'config-leader-election', key: 'buckets', value, from: 'leaderElection.buckets' };
  }
  // Bare sslip.io is written by apply, which learns the address.
  if (settings.domain && settings.domain !== MAGIC_DOMAIN) {
    yield { configMap: 'config-domain', key: settings.domain, value: '', from: 'domain' };
  }
  for (const [key, { selector }] of Object.entries(domains)) {
    yield { configMap: 'config-domain', key, value: toYaml({ selector }), from: 'domains' };
  }
  if (registry?.skipTagResolving?.length) yield tagResolvingKey(registry.skipTagResolving);
  for (const feature of featuresOf(settings)) yield* feature.derivedKeys?.(config, settings) ?? [];
}

function tagResolvingKey(skipped: readonly string[]): DerivedKey {
  const hosts = skipped
    .map((host) => parseRegistryPrefix(host) ?? host)
    // The controller compares with this spelling of Docker Hub.
    .map((host) => (host === DOCKER_HUB ? 'index.docker.io' : host));
  return {
    configMap: 'config-deployment',
    key: 'registries-skipping-tag-resolving',
    value: [...new Set([...hosts, ...LOCAL_REGISTRIES])].join(','),
    from: 'registry.skipTagResolving',
  };
}
