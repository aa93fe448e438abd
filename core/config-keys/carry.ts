import {
  counterpartsOf,
  findKeys,
  isOpenEnded,
  SERVING_KEYS,
  shortName,
  type Counterpart,
} from '../../releases/config-keys/index.js';
import { listedIn } from './gateways.js';
import { durationSeconds } from './numbers.js';

/** The other keys of the same ConfigMap that set the same thing: older spellings, and names in other releases. */
export function equivalentKeys(configMap: string, key: string): string[] {
  const renamed = counterpartsOf(configMap, key)
    .filter(({ name }) => name[0] === shortName(configMap))
    .map(({ name }) => name[1]);
  const spellings = [key, ...renamed]
    .flatMap((each) => findKeys(configMap, each))
    .filter((entry) => !isOpenEnded(entry))
    .flatMap(({ name, alias }) => (alias ? [name, alias] : [name]));
  return [...new Set(spellings)].filter((each) => each !== key);
}

/** A key's counterparts that a release has. */
export function counterpartsIn(
  configMap: string,
  key: string,
  version: string,
  catalog = SERVING_KEYS,
): Counterpart[] {
  return counterpartsOf(configMap, key).filter(({ name }) => findKeys(...name, version, catalog).length > 0);
}

/** The value that means the same under the counterpart's name, if there is one. */
export function carriedText({ carry, isSuccessor }: Counterpart, text: string): string | undefined {
  if (carry === undefined) return undefined;
  if (carry === 'same') return text;
  if (carry === 'seconds') {
    if (isSuccessor) return `${text || 0}s`;
    return Number.isInteger(durationSeconds(text)) ? String(durationSeconds(text)) : undefined;
  }
  const [from, to] = isSuccessor ? [0, 1] : [1, 0];
  return carry.find((pair) => pair[from] === text.toLowerCase())?.[to];
}

/** The keys that say the same under the counterpart's name; none when the value does not carry over. */
export function carriedKeys(counterpart: Counterpart, text: string): [key: string, text: string][] {
  const [, name] = counterpart.name;
  if (isOpenEnded({ name })) return gatewayKeys(name.slice(0, -1), text);
  const carried = carriedText(counterpart, text);
  return carried === undefined ? [] : [[name, carried]];
}

/** config-istio's list of gateways in its older form, a key each, which has no room for a selector. */
function gatewayKeys(prefix: string, text: string): [string, string][] {
  const gateways = listedIn(text);
  if (gateways.some(({ labelSelector }) => labelSelector)) return [];
  return gateways.map(({ namespace, name, service }) => [
    `${prefix}${String(namespace)}.${String(name)}`,
    String(service),
  ]);
}
