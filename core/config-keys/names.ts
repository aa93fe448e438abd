import {
  CONFIG_MAPS,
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
import { configKey, type Complaint } from './values.js';

export const OR_UNCHECKED = 'A key that we do not know can go under uncheckedConfig.';

export function unknownConfigMap(name: string): Complaint {
  const message = `Knative has no ConfigMap config-${shortName(name)}`;
  if (shortName(name) === 'activator') {
    return {
      message,
      remedy: "set the activator's probes in workloads.activator.probes, and its size in workloads.activator",
    };
  }
  const names = [...CONFIG_MAPS.keys()];
  const nearest = nearestWord(shortName(name), names);
  const prefix = name === shortName(name) ? '' : 'config-';
  return {
    message,
    remedy: nearest ? `did you mean "${prefix}${nearest}"?` : `use one of: ${names.join(', ')}`,
  };
}

/** What is wrong with a key's name in this release, if anything. */
export function nameComplaint(configMap: string, key: string, version: string): Complaint | undefined {
  if (key === '_example') {
    return {
      message: 'Knative reads nothing inside _example',
      remedy: `remove it, and write the keys that you want directly under ${configMap}`,
    };
  }
  const [entry] = findKeys(configMap, key, version);
  if (entry) return isOpenEnded(entry) ? chosenNameComplaint(configMap, key) : undefined;
  const [elsewhen] = findKeys(configMap, key);
  return elsewhen ? inOtherReleases(configMap, elsewhen, version) : unknownKey(configMap, key, version);
}

function chosenNameComplaint(configMap: string, key: string): Complaint | undefined {
  if (shortName(configMap) === 'domain' && !isDomain(configKey(configMap, key))) {
    return {
      message: 'not a domain',
      remedy: 'write it with no scheme, port or "*.": example.com',
    };
  }
  if (/^[\w.-]{1,253}$/.test(key)) return undefined;
  return { message: 'not a valid ConfigMap key', remedy: 'use only letters, digits, "-", "_" and "."' };
}

/** Says when a key came or went: `Knative 1.11.6 lacks this key, which came in 1.12`. */
export function absence({ since, removed }: ConfigKey, version: string): string {
  const event = removed && atLeast(version, removed) ? `was removed in ${removed}` : `came in ${since}`;
  return `Knative ${version} lacks this key, which ${event}`;
}

function inOtherReleases(configMap: string, entry: ConfigKey, version: string): Complaint {
  const message = absence(entry, version);
  const counterparts = counterpartsIn(configMap, entry.name, version);
  const [first] = counterparts.flatMap(({ name }) => findKeys(...name, version));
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

function unknownKey(configMap: string, key: string, version: string): Complaint {
  const message = `config-${shortName(configMap)} has no such key`;
  return { message, remedy: `${likelyKey(configMap, key, version)} ${OR_UNCHECKED}` };
}

function likelyKey(configMap: string, key: string, version: string): string {
  // Any name could be a domain, so that ConfigMap is never the guess.
  const others = [...CONFIG_MAPS.keys()].filter((name) => name !== shortName(configMap) && name !== 'domain');
  const owner = others.find((name) => findKeys(name, key, version).length > 0);
  if (owner) return `it belongs to config-${owner}: move it under ${owner}.`;
  for (const name of [shortName(configMap), ...others]) {
    const nearest = nearestWord(key, candidates(name, key, version));
    if (nearest) return `did you mean ${quoted([name, nearest], configMap)}?`;
  }
  const names = keysOf(configMap, version).map(({ name }) => name);
  return names.length > 0
    ? `use one of: ${names.join(', ')}.`
    : `remove it: ${version} reads nothing from this ConfigMap.`;
}

/** A ConfigMap's keys, with the open-ended ones completed by the end of the key that was written. */
function candidates(configMap: string, key: string, version: string): string[] {
  const chosen = key.slice(key.indexOf('.') + 1);
  return keysOf(configMap, version).map(({ name }) => name.replace('*', () => chosen));
}

function quoted([configMap, key]: KeyName, here: string): string {
  return configMap === shortName(here) ? `"${key}"` : `"${key}" under ${configMap}`;
}
