import type { KnativeConfig } from '../../../config/types.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import type { KeyPath } from '../../../core/problem.js';
import { configText } from '../../../core/config-keys/index.js';
import { configMapName } from '../../base/edit/config-maps.js';
import { derivedKeys } from './derived-keys.js';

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
