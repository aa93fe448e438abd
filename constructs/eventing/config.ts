import type { EventingConfig } from '../../config/types.js';
import { configProblems, configText, withOwnKeys } from '../../core/config-keys/index.js';
import { ofKind, type Manifest } from '../../core/manifest.js';
import type { Problem } from '../../core/problem.js';
import { EVENTING_KEYS, shortName, type Catalog } from '../../releases/config-keys/index.js';

/** Sets the keys in the release's ConfigMaps, in place, or returns what is wrong with them. */
export function configure(
  objects: readonly Manifest[],
  version: string,
  config: EventingConfig['config'] = {},
): Problem[] {
  const catalog = eventingKeys(objects, version);
  const problems = configProblems(config, version, catalog);
  if (problems.length > 0) return problems;
  for (const [name, keys] of Object.entries(config)) {
    const configMap = ofKind(objects, 'ConfigMap').find(
      ({ metadata }) => shortName(metadata.name) === shortName(name),
    );
    for (const [key, value] of Object.entries(keys).sort(([a], [b]) => (a < b ? -1 : 1)))
      if (configMap) (configMap.data ??= {})[key] = configText(name, key, value, catalog);
  }
  return [];
}

/** The keys of the ConfigMaps that these files hold, and of no others. */
export function eventingKeys(objects: readonly Manifest[], version: string): Catalog {
  const names = ofKind(objects, 'ConfigMap').map(({ metadata }) => shortName(metadata.name));
  const catalog = withOwnKeys(EVENTING_KEYS, objects, version);
  return {
    ...catalog,
    configMaps: new Map([...catalog.configMaps].filter(([name]) => names.includes(name))),
  };
}
