import { findKeys, shortName } from '../../releases/config-keys/index.js';
import { isKnown, resolveVersion } from '../../releases/index.js';
import type { Problem } from '../problem.js';
import { carriedKeys, counterpartsIn } from './carry.js';
import { expectation, listed } from './expectation.js';
import { absence } from './names.js';
import { differ } from './problems.js';
import { configText, readValue, type Complaint, type Config, type Value } from './values.js';

export interface Translation {
  /** Without the keys that `problems` name. */
  readonly config: Config;
  readonly problems: Problem[];
}

type Entry = readonly [configMap: string, key: string, value: Value];

/** Translates the keys written for one release into those of another. */
export function translateConfig(
  config: Config | undefined,
  fromVersion: string,
  toVersion: string,
): Translation {
  const from = resolveVersion('serving', fromVersion) ?? fromVersion;
  const to = resolveVersion('serving', toVersion) ?? toVersion;
  const names = Object.keys(config ?? {});
  const translated = new Map<string, Map<string, Value>>();
  const problems: Problem[] = [];

  function add([configMap, key, value]: Entry): Complaint | undefined {
    const name = names.find((each) => shortName(each) === shortName(configMap)) ?? configMap;
    const keys = translated.get(name) ?? new Map<string, Value>();
    const earlier = keys.get(key) ?? value;
    if (differ(configText(name, key, earlier), configText(name, key, value))) {
      return {
        message: `in Knative ${to} two keys become "${key}", with different values`,
        remedy: 'keep one of them',
      };
    }
    translated.set(name, keys.set(key, earlier));
    return undefined;
  }

  for (const [configMap, keys] of Object.entries(config ?? {})) {
    for (const [key, value] of Object.entries(keys)) {
      const result = translateKey([configMap, key, value], from, to);
      const complaints = Array.isArray(result) ? result.flatMap((entry) => add(entry) ?? []) : [result];
      problems.push(...complaints.map((complaint) => ({ path: ['config', configMap, key], ...complaint })));
    }
  }
  return {
    config: Object.fromEntries([...translated].map(([name, keys]) => [name, Object.fromEntries(keys)])),
    problems,
  };
}

function translateKey(entry: Entry, from: string, to: string): Entry[] | Complaint {
  const [configMap, key, value] = entry;
  const [source] = findKeys(configMap, key, from);
  const text = source && readValue(source.type, value);
  const remedy = `leave it out until the upgrade has passed ${to}, then put it back and apply`;
  const [target] = findKeys(configMap, key, to);
  // It came with a release that we do not know.
  if (!source && !target && !isKnown('serving', from) && isKnown('serving', to))
    return { message: `Knative ${to} does not have this key`, remedy };
  // What is wrong in its own release is for `configProblems` to report.
  if (!source || text === undefined) return [entry];

  if (target) {
    if (readValue(target.type, value) !== undefined) return [entry];
    return { message: `Knative ${to} takes only ${expectation(target.type)}`, remedy };
  }

  const counterparts = counterpartsIn(configMap, key, to);
  for (const counterpart of counterparts) {
    const carried = carriedKeys(counterpart, text);
    if (carried.length > 0) return carried.map((pair) => [counterpart.name[0], ...pair]);
  }
  const names = listed(counterparts.map(({ name }) => `"${name[1]}"`));
  return {
    message: absence(source, to) + (names && `, and its value does not carry over to ${names}`),
    remedy,
  };
}
