import type { KnativeConfig } from '../../../config/types.js';
import { equivalentKeys } from '../../../core/config-keys/index.js';
import { findNamed, type Manifest } from '../../../core/manifest.js';

export interface KeyName {
  readonly configMap: string;
  readonly key: string;
}

export const QUEUE_IMAGE_KEY: KeyName = { configMap: 'config-deployment', key: 'queue-sidecar-image' };

/** True under any spelling that Knative reads. */
export function isSameKey({ configMap, key }: KeyName, other: KeyName): boolean {
  return configMap === other.configMap && [key, ...equivalentKeys(configMap, key)].includes(other.key);
}

/** `config-network` for both `network` and `config-network`. */
export function configMapName(name: string): string {
  return name.startsWith('config-') ? name : `config-${name}`;
}

/** Adds keys to those of the objects' ConfigMaps that `config` names. */
export function setConfigKeys(objects: readonly Manifest[], config: KnativeConfig['config'] = {}): void {
  for (const [name, keys] of Object.entries(config)) {
    const configMap = findNamed(objects, 'ConfigMap', configMapName(name));
    if (!configMap) continue;
    for (const key of Object.keys(keys).sort()) (configMap.data ??= {})[key] = String(keys[key]);
  }
}

/** The value that a user gave to a key of a ConfigMap, checked or not. */
export function givenValue(
  { config, uncheckedConfig }: Pick<KnativeConfig, 'config' | 'uncheckedConfig'>,
  configMap: string,
  key: string,
): string | undefined {
  return [...Object.entries(config ?? {}), ...Object.entries(uncheckedConfig ?? {})]
    .filter(([name]) => configMapName(name) === configMap)
    .flatMap(([, { [key]: value }]) => (value === undefined ? [] : String(value)))
    .at(-1);
}
