import type { KnativeConfig } from '../../../config/types.js';
import { equivalentKeys } from '../../../core/config-keys/index.js';
import { formatPath, type Problem } from '../../../core/problem.js';
import type { Provider, ResolvedSettings } from '../../../core/settings.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { derivedKeys, givenKeys, type GivenKey } from '../settings/config-data.js';
import { NETWORKING } from '../settings/features.js';

const GATEWAY_KEY = /^((local-)?gateway\..*|(external|local)-gateways|visibility)$/;

/** A key that another setting derives, or that is given twice, is a conflict and never an override. */
export function* configConflicts(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  const given = givenKeys(config);
  const derived = [...derivedKeys(config, settings)];
  for (const entry of given) {
    const { configMap, key, path } = entry;
    const spellings = [key, ...equivalentKeys(configMap, key)];
    const from =
      derived.find((other) => other.configMap === configMap && spellings.includes(other.key))?.from ??
      ownerOf(entry, config, settings.ingress.provider);
    const first = given.find((other) => other.configMap === configMap && other.key === key);
    if (from)
      yield {
        path,
        message: `this conflicts with "${from}", from which the key is derived`,
        remedy: `remove it here, and use "${from}"`,
      };
    else if (first && first.path[0] !== path[0])
      yield {
        path,
        message: `this is set at ${formatPath(first.path)} too`,
        remedy: 'remove one of the two',
      };
  }
}

/** The setting that writes keys of this sort, under names of its own. */
function ownerOf(
  { configMap, key, value }: GivenKey,
  config: KnativeConfig,
  provider: Provider,
): string | undefined {
  if (configMap === 'config-domain' && config.domain && !value.includes('selector')) return 'domain';
  const namesGateway = configMap === PROVIDERS[provider].configMap && GATEWAY_KEY.test(key);
  return namesGateway ? NETWORKING[provider].gatewaySetting?.(config) : undefined;
}
