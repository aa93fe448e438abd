import type { KnativeConfig } from '../../../config/types.js';
import { meansTheSame } from '../../../core/config-keys/index.js';
import { parseImage } from '../../../core/image.js';
import { formatPath, type Problem } from '../../../core/problem.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import type { DerivedKey } from '../../base/feature.js';
import { isSameKey, QUEUE_IMAGE_KEY } from '../../base/edit/config-maps.js';
import {
  derivedKeys,
  givenKeys,
  LOCAL_REGISTRIES,
  TAG_RESOLVING_KEY,
  type GivenKey,
} from '../settings/config-data.js';
import { gatewayKeyProblem } from './gateway-keys.js';

/** A key may repeat what a setting says, and never overrides it. Nor may it be given twice. */
export function* configConflicts(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  const given = givenKeys(config);
  const derived = [...derivedKeys(config, settings)];
  for (const entry of given) {
    const rival = derived.find((other) => isSameKey(entry, other));
    const problem =
      repetition(entry, given) ??
      imageProblem(entry) ??
      (rival
        ? disagreement(entry, rival)
        : (secondDefaultDomain(entry, config) ?? gatewayKeyProblem(entry, config, settings)));
    if (problem) yield problem;
  }
}

function repetition({ configMap, key, path }: GivenKey, given: readonly GivenKey[]): Problem | undefined {
  const first = given.find((other) => other.configMap === configMap && other.key === key);
  // A ConfigMap given both with and without `config-` is reported by `configProblems`.
  if (!first || (first.path[0] === path[0] && first.path[2] === path[2])) return undefined;
  return { path, message: `this is set at ${formatPath(first.path)} too`, remedy: 'remove one of the two' };
}

function imageProblem(entry: GivenKey): Problem | undefined {
  if (!isSameKey(entry, QUEUE_IMAGE_KEY) || parseImage(entry.value.trim())) return undefined;
  const remedy = 'write an image reference, such as registry.example.com/team/name:tag';
  return { path: entry.path, message: 'this is not an image', remedy };
}

function disagreement({ path, value }: GivenKey, rival: DerivedKey): Problem | undefined {
  const { configMap, key, from } = rival;
  const agrees =
    rival.value !== undefined &&
    (isSameKey(rival, TAG_RESOLVING_KEY)
      ? hostsIn(value) === hostsIn(rival.value)
      : meansTheSame(configMap, key, value, rival.value));
  if (agrees) return undefined;
  const [provider] = Object.entries(PROVIDERS).find(([, facts]) => facts.ingressClass === value.trim()) ?? [];
  return {
    path,
    message: `this conflicts with "${from}", which gives ${key} another value`,
    remedy: `remove it here, and ${provider ? `write "${from}: ${provider}"` : `use "${from}"`}`,
  };
}

function hostsIn(list: string): string {
  const hosts = list.split(',').map((host) => host.trim());
  return [...new Set([...hosts, ...LOCAL_REGISTRIES])].filter(Boolean).sort().join();
}

function secondDefaultDomain(
  { configMap, value, path }: GivenKey,
  { domain }: KnativeConfig,
): Problem | undefined {
  if (configMap !== 'config-domain' || !domain || value.includes('selector')) return undefined;
  return {
    path,
    message: 'this conflicts with "domain": only one domain can be the default',
    remedy: 'remove one of the two, or give this one a selector',
  };
}
