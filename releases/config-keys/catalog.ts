import { atLeast } from '../version.js';
import { AUTOSCALER } from './autoscaler.js';
import { FEATURES } from './features.js';
import { LEADER_ELECTION } from './leader-election.js';
import { CERTMANAGER, DOMAIN, NETWORK } from './network.js';
import { LOGGING, OBSERVABILITY, TRACING } from './observability.js';
import { CONTOUR, GATEWAY, ISTIO, KOURIER } from './providers.js';
import { DEFAULTS, DEPLOYMENT, GC } from './revisions.js';
import type { Catalog, ConfigKey } from './types.js';

/** Every key, by its ConfigMap's short name. A net-* component's keys go by the minor that it shares with Serving. */
export const CONFIG_MAPS: ReadonlyMap<string, readonly ConfigKey[]> = new Map([
  ['autoscaler', AUTOSCALER],
  ['certmanager', CERTMANAGER],
  ['contour', CONTOUR],
  ['defaults', DEFAULTS],
  ['deployment', DEPLOYMENT],
  ['domain', DOMAIN],
  ['features', FEATURES],
  ['gateway', GATEWAY],
  ['gc', GC],
  ['istio', ISTIO],
  ['kourier', KOURIER],
  ['leader-election', LEADER_ELECTION],
  ['logging', LOGGING],
  ['network', NETWORK],
  ['observability', OBSERVABILITY],
  ['tracing', TRACING],
]);

export const SERVING_KEYS: Catalog = {
  title: 'Knative',
  path: ['config'],
  unchecked: 'A key that we do not know can go under uncheckedConfig.',
  configMaps: CONFIG_MAPS,
};

/** `network` for `config-network`. Every function here takes either. */
export const shortName = (configMap: string): string => configMap.replace(/^config-/, '');

export const isOpenEnded = ({ name }: Pick<ConfigKey, 'name'>): boolean => name.endsWith('*');

/** A ConfigMap's keys in one release, or else in any. */
export function keysOf(configMap: string, version?: string, catalog = SERVING_KEYS): ConfigKey[] {
  return (catalog.configMaps.get(shortName(configMap)) ?? []).filter(
    ({ since, removed }) =>
      !version || ((!since || atLeast(version, since)) && !(removed && atLeast(version, removed))),
  );
}

/** The entries that a key, as someone wrote it, falls under: at most one in a given release. */
export function findKeys(
  configMap: string,
  key: string,
  version?: string,
  catalog = SERVING_KEYS,
): ConfigKey[] {
  const keys = keysOf(configMap, version, catalog);
  const named = keys.filter((entry) => !isOpenEnded(entry) && (entry.name === key || entry.alias === key));
  if (named.length > 0) return named;
  return keys.filter(
    (entry) =>
      isOpenEnded(entry) && key.startsWith(entry.name.slice(0, -1)) && key.length >= entry.name.length,
  );
}

/** The Deployments that see a change of this key only after a restart. An install need not have them all. */
export function restartedBy(configMap: string, key: string, version: string): string[] {
  return findKeys(configMap, key, version).flatMap((entry) => entry.readAtStartBy?.(version) ?? []);
}

/** Whether a change of this key makes Knative replace the pods of users' Revisions, in this release or else in any. */
export function rollsUserPods(configMap: string, key: string, version?: string): boolean {
  return findKeys(configMap, key, version).some((entry) => entry.rollsUserPods);
}
