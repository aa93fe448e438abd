import type { KnativeConfig } from '../../../config/types.js';
import { configKey, configText } from '../../../core/config-keys/index.js';
import { DOCKER_HUB, parseRegistryPrefix } from '../../../core/image.js';
import type { KeyPath } from '../../../core/problem.js';
import { MAGIC_DOMAIN, type ResolvedSettings } from '../../../core/settings.js';
import { toYaml } from '../../../core/yaml.js';
import type { Catalog } from '../../../releases/config-keys/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { configMapName, isSameKey, QUEUE_IMAGE_KEY, type KeyName } from '../../base/edit/config-maps.js';
import type { DerivedKey } from '../../base/feature.js';
import { featuresOf } from './features.js';

/** A ConfigMap key that a user wrote. */
export interface GivenKey extends KeyName {
  readonly value: string;
  readonly path: KeyPath;
}

export const TAG_RESOLVING_KEY: KeyName = {
  configMap: 'config-deployment',
  key: 'registries-skipping-tag-resolving',
};

export function givenKeys(config: KnativeConfig, catalog?: Catalog): GivenKey[] {
  return (['config', 'uncheckedConfig'] as const).flatMap((section) =>
    Object.entries(config[section] ?? {}).flatMap(([name, keys]) =>
      Object.entries(keys).map(([key, value]) => {
        const given = {
          configMap: configMapName(name),
          key,
          value: String(value),
          path: [section, name, key],
        };
        return section === 'config'
          ? normalized({ ...given, value: configText(name, key, value, catalog) })
          : given;
      }),
    ),
  );
}

/** As the setting that writes the same key would spell it. */
function normalized(given: GivenKey): GivenKey {
  const value = isSameKey(given, TAG_RESOLVING_KEY)
    ? given.value.replace(/[^\s,]+/g, resolverHost)
    : given.value;
  return { ...given, key: configKey(given.configMap, given.key), value };
}

/** Every key to write, given or derived, by ConfigMap. */
export function configData(
  config: KnativeConfig,
  settings: ResolvedSettings,
  catalog?: Catalog,
): Record<string, Record<string, string>> {
  const data: Record<string, Record<string, string>> = {};
  const derived = [...derivedKeys(config, settings)];
  const given = givenKeys(config, catalog).filter(
    (entry) => !derived.some((other) => isSameKey(entry, other)),
  );
  for (const { configMap, key, value } of [...given, ...derived]) {
    if (value !== undefined) (data[configMap] ??= {})[key] = value;
  }
  return data;
}

export function hasDomain(config: KnativeConfig): boolean {
  const hasOwnKey = givenKeys(config).some(({ configMap }) => configMap === 'config-domain');
  return config.domain !== undefined || Object.keys(config.domains ?? {}).length > 0 || hasOwnKey;
}

// Knative's own default, which the key would otherwise replace.
export const LOCAL_REGISTRIES = ['kind.local', 'ko.local', 'dev.local'];

export function* derivedKeys(config: KnativeConfig, settings: ResolvedSettings): Iterable<DerivedKey> {
  const { leaderElection, domains = {}, registry } = config;
  const { ingressClass } = PROVIDERS[settings.ingress.provider];
  yield { configMap: 'config-network', key: 'ingress-class', value: ingressClass, from: 'ingress.provider' };
  // The ConfigMap key, given alone, has the same effect as `registry.images.queue-proxy`.
  const queueImage =
    registry?.images?.['queue-proxy'] ??
    givenKeys(config)
      .find((entry) => isSameKey(entry, QUEUE_IMAGE_KEY))
      ?.value.trim();
  if (queueImage) yield { ...QUEUE_IMAGE_KEY, value: queueImage, from: 'registry.images.queue-proxy' };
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
  const value = [...new Set([...skipped.map(resolverHost), ...LOCAL_REGISTRIES])].join(',');
  return { ...TAG_RESOLVING_KEY, value, from: 'registry.skipTagResolving' };
}

/** A registry as the controller spells it when it compares. */
function resolverHost(written: string): string {
  const host = parseRegistryPrefix(written) ?? written;
  return host === DOCKER_HUB ? 'index.docker.io' : host;
}
