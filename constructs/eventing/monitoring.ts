import type { KnativeConfig } from '../../config/types.js';
import { InvalidConfiguration, type Problem } from '../../core/problem.js';
import { configMapName } from '../base/edit/config-maps.js';

type Keys = NonNullable<KnativeConfig['config']>;

/** Of the keys that each setting of `monitoring` decides for Serving, at any release, those that Eventing reads too. */
const SHARED_KEYS = {
  prometheus: {
    'config-observability': ['metrics-protocol', 'metrics-endpoint', 'metrics.backend-destination'],
  },
  tracing: {
    'config-observability': ['tracing-protocol', 'tracing-endpoint', 'tracing-sampling-rate'],
    'config-tracing': ['backend', 'zipkin-endpoint', 'sample-rate'],
  },
};

/** Eventing's keys, with those that `monitoring` has given Serving. */
export function withMonitoring(
  own: Keys = {},
  { monitoring = {} }: KnativeConfig,
  ofServing: Keys = {},
): Keys {
  const nameIn = (keys: Keys, configMap: string): string =>
    Object.keys(keys).find((name) => configMapName(name) === configMap) ?? configMap;
  const all = { ...own };
  const problems: Problem[] = [];
  for (const setting of (['prometheus', 'tracing'] as const).filter((each) => monitoring[each])) {
    for (const [configMap, keys] of Object.entries(SHARED_KEYS[setting])) {
      const name = nameIn(own, configMap);
      for (const key of keys) {
        const [given, value] = [own[name]?.[key], ofServing[nameIn(ofServing, configMap)]?.[key]];
        if (given !== undefined && String(given) !== String(value)) {
          const message = `this key follows from monitoring.${setting}`;
          problems.push({
            path: ['eventing', 'config', name, key],
            message,
            remedy: 'remove one of the two',
          });
        }
        if (value !== undefined) all[name] = { ...all[name], [key]: value };
      }
    }
  }
  if (problems.length > 0) throw new InvalidConfiguration(problems);
  return all;
}
