import {
  findKeys,
  isOpenEnded,
  keysOf,
  shortName,
  type ConfigKey,
  type KeyName,
} from '../../releases/config-keys/index.js';
import { atLeast } from '../../releases/version.js';
import { nearestWord } from '../suggest.js';
import { counterpartsIn } from './carry.js';
import { expectation, listed } from './expectation.js';
import { isDomain } from './formats.js';
import { configKey, type Complaint, type Release } from './values.js';

export function unknownConfigMap(name: string, { catalog }: Release): Complaint {
  const message = `${catalog.title} has no ConfigMap config-${shortName(name)}`;
  if (shortName(name) === 'activator') {
    return {
      message,
      remedy: "set the activator's probes in workloads.activator.probes, and its size in workloads.activator",
    };
  }
  const names = [...catalog.configMaps.keys()].sort();
  const nearest = nearestWord(shortName(name), names);
  const prefix = name === shortName(name) ? '' : 'config-';
  return {
    message,
    remedy: nearest ? `did you mean "${prefix}${nearest}"?` : `use one of: ${names.join(', ')}`,
  };
}

/** What is wrong with a key's name in this release, if anything. */
export function nameComplaint(configMap: string, key: string, release: Release): Complaint | undefined {
  const { catalog, version } = release;
  if (key === '_example') {
    return {
      message: 'Knative reads nothing inside _example',
      remedy: `remove it, and write the keys that you want directly under ${configMap}`,
    };
  }
  const [entry] = findKeys(configMap, key, version, catalog);
  if (entry) return isOpenEnded(entry) ? chosenNameComplaint(configMap, key) : undefined;
  const [inOthers] = findKeys(configMap, key, undefined, catalog);
  return inOthers ? inOtherReleases(configMap, inOthers, release) : unknownKey(configMap, key, release);
}

function chosenNameComplaint(configMap: string, key: string): Complaint | undefined {
  if (shortName(configMap) === 'domain' && !isDomain(configKey(configMap, key))) {
    return {
      message: 'not a domain',
      remedy: 'write it with no scheme, port or "*.": example.com',
    };
  }
  if (shortName(configMap) === 'kreference-mapping' && !/^\w+\.v\d/.test(key)) {
    return {
      message: 'not a kind with its version',
      remedy: 'write KIND.VERSION.GROUP, or KIND.v1 for the core group',
    };
  }
  if (/^[\w.-]{1,253}$/.test(key)) return undefined;
  return { message: 'not a valid ConfigMap key', remedy: 'use only letters, digits, "-", "_" and "."' };
}

/** Says when a key came or went: `Knative 1.11.6 lacks this key, which came in 1.12`. */
export function absence({ since, removed }: ConfigKey, version: string, title = 'Knative'): string {
  const event = removed && atLeast(version, removed) ? `was removed in ${removed}` : `came in ${since}`;
  return `${title} ${version} lacks this key, which ${event}`;
}

function inOtherReleases(configMap: string, entry: ConfigKey, { catalog, version }: Release): Complaint {
  const message = absence(entry, version, catalog.title);
  const counterparts = counterpartsIn(configMap, entry.name, version, catalog);
  const [first] = counterparts.flatMap(({ name }) => findKeys(...name, version, catalog));
  if (first) {
    const names = listed(counterparts.map(({ name }) => quoted(name, configMap)));
    return {
      message,
      remedy: `in this release use ${names}; "${first.name}" takes ${expectation(first.type)}`,
    };
  }
  const isNewer = entry.since && !atLeast(version, entry.since);
  return { message, remedy: isNewer ? `remove it, or use version ${entry.since} or later` : 'remove it' };
}

function unknownKey(configMap: string, key: string, release: Release): Complaint {
  const message = `${fullName(configMap)} has no such key`;
  return { message, remedy: `${likelyKey(configMap, key, release)} ${release.catalog.unchecked}` };
}

function likelyKey(configMap: string, key: string, release: Release): string {
  const { catalog, version } = release;
  // Never suggest a ConfigMap that takes any key, as config-domain does.
  const others = [...catalog.configMaps]
    .filter(([name, keys]) => name !== shortName(configMap) && !keys.some((entry) => entry.name === '*'))
    .map(([name]) => name);
  const owner = others.find((name) => findKeys(name, key, version, catalog).length > 0);
  if (owner) return `it belongs to ${fullName(owner)}: move it under ${owner}.`;
  for (const name of [shortName(configMap), ...others]) {
    const nearest = nearestWord(key, candidates(name, key, release));
    if (nearest) return `did you mean ${quoted([name, nearest], configMap)}?`;
  }
  const names = keysOf(configMap, version, catalog).map(({ name }) => name);
  return names.length > 0
    ? `use one of: ${names.join(', ')}.`
    : `remove it: ${version} reads nothing from this ConfigMap.`;
}

/** A ConfigMap's keys, with the open-ended ones completed by the end of the key that was written. */
function candidates(configMap: string, key: string, { catalog, version }: Release): string[] {
  const chosen = key.slice(key.indexOf('.') + 1);
  return keysOf(configMap, version, catalog).map(({ name }) => name.replace('*', () => chosen));
}

/** A few of Eventing's ConfigMaps have no prefix. */
function fullName(configMap: string): string {
  return /^(config-|default-ch-webhook$|eventing-)/.test(configMap) ? configMap : `config-${configMap}`;
}

function quoted([configMap, key]: KeyName, here: string): string {
  return configMap === shortName(here) ? `"${key}"` : `"${key}" under ${configMap}`;
}
