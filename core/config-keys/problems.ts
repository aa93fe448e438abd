import {
  findKeys,
  isOpenEnded,
  SERVING_KEYS,
  shortName,
  type ConfigKey,
  type ValueType,
} from '../../releases/config-keys/index.js';
import { resolveVersion } from '../../releases/index.js';
import type { Problem } from '../problem.js';
import { carriedText, counterpartsIn } from './carry.js';
import { expectation } from './expectation.js';
import { nameComplaint, unknownConfigMap } from './names.js';
import { violations, type Settings } from './rules.js';
import { readValue, type Complaint, type Config, type Keys, type Release, type Value } from './values.js';

/** A key that the release has. */
interface Setting {
  /** As the user spelt it. */
  readonly key: string;
  /** Its current spelling. */
  readonly name: string;
  /** Undefined when the value is refused. */
  readonly text: string | undefined;
}

type KeyComplaint = Complaint & { readonly key: string };

/** Everything that is wrong with `config` for a release. */
export function configProblems(
  config: Config | undefined,
  version: string,
  catalog = SERVING_KEYS,
): Problem[] {
  const release = { catalog, version: resolveVersion('serving', version) ?? version };
  return Object.entries(config ?? {}).flatMap(([name, keys]): Problem[] => {
    const path = [...catalog.path, name];
    if (!catalog.configMaps.has(shortName(name))) return [{ path, ...unknownConfigMap(name, release) }];
    const problems = keyComplaints(name, keys, release).map(({ key, ...complaint }) => ({
      path: [...path, key],
      ...complaint,
    }));
    if (name === shortName(name) || !config?.[shortName(name)]) return problems;
    const message = `the same ConfigMap as "${shortName(name)}"`;
    return [{ path, message, remedy: 'put all its keys under one of the two names' }, ...problems];
  });
}

export function valueComplaint({ type }: ConfigKey, value: Value): Complaint {
  const isShort = /^.{0,60}$/.test(String(value));
  return {
    message: `${isShort ? `"${value}"` : 'this value'} is not allowed`,
    remedy: `use ${expectation(type)}`,
  };
}

function keyComplaints(configMap: string, keys: Keys, release: Release): KeyComplaint[] {
  const complaints: KeyComplaint[] = [];
  const settings: Setting[] = [];
  for (const [key, value] of Object.entries(keys)) {
    const complaint = nameComplaint(configMap, key, release);
    const [entry] = findKeys(configMap, key, release.version, release.catalog);
    if (complaint) complaints.push({ key, ...complaint });
    if (complaint || !entry) continue;
    const text = readValue(entry.type, value);
    if (text === undefined) complaints.push({ key, ...valueComplaint(entry, value) });
    settings.push({ key, name: isOpenEnded(entry) ? key : entry.name, text });
  }
  return [
    ...complaints,
    ...contradictions(configMap, settings, release),
    ...brokenRules(configMap, settings, release),
  ];
}

/** Where a release reads two names for one setting, it lets one of them win in silence. */
function contradictions(
  configMap: string,
  settings: readonly Setting[],
  { catalog, version }: Release,
): KeyComplaint[] {
  return settings.flatMap(({ key, name, text }) => {
    if (text === undefined) return [];
    const implied = counterpartsIn(configMap, key, version, catalog)
      .filter(({ isSuccessor }) => isSuccessor)
      .map((successor) => ({ name: successor.name[1], text: carriedText(successor, text) }));
    const rival = settings.find((other) =>
      [{ name, text }, ...implied].some((it) => it.name === other.key && differ(it.text, other.text)),
    );
    if (!rival) return [];
    return [
      {
        key,
        message: `an older name of "${rival.key}", which has another value`,
        remedy: `keep only "${rival.key}"`,
      },
    ];
  });
}

export function differ(left: string | undefined, right: string | undefined): boolean {
  return left !== undefined && right !== undefined && left.toLowerCase() !== right.toLowerCase();
}

function brokenRules(
  configMap: string,
  settings: readonly Setting[],
  { catalog, version }: Release,
): KeyComplaint[] {
  const find = (name: string): Setting | undefined => settings.find((setting) => setting.name === name);
  const view: Settings = {
    given: settings.map(({ name }) => name),
    text: (name) =>
      find(name) ? find(name)?.text : findKeys(configMap, name, version, catalog)[0]?.byDefault,
  };
  return violations(shortName(configMap), view).flatMap(({ keys, ...complaint }) => {
    const involved = keys.flatMap((name) => find(name) ?? []);
    const [blamed] = involved;
    // A refused value has a complaint of its own.
    return blamed && involved.every(({ text }) => text !== undefined)
      ? [{ key: blamed.key, ...complaint }]
      : [];
  });
}

/** The keys of a live ConfigMap that a release ignores or cannot read. No value is repeated. */
export function liveKeyComplaints(
  configMap: string,
  data: Readonly<Record<string, string>>,
  version: string,
  catalog = SERVING_KEYS,
): KeyComplaint[] {
  const settings = Object.entries(data).flatMap(([key, value]): Setting[] => {
    const [entry] = findKeys(configMap, key, version, catalog);
    return entry
      ? [{ key, name: isOpenEnded(entry) ? key : entry.name, text: readValue(entry.type, value) }]
      : [];
  });
  const overridden = contradictions(configMap, settings, { catalog, version });
  return Object.entries(data).flatMap(([key, value]) => {
    if (key === '_example') return [];
    const complaint = nameComplaint(configMap, key, { catalog, version });
    if (complaint)
      return [{ key, ...complaint, remedy: complaint.remedy.replace(` ${catalog.unchecked}`, '') }];
    const [entry] = findKeys(configMap, key, version, catalog);
    return !entry || isReadable(entry.type, value)
      ? overridden.filter((complaint) => complaint.key === key)
      : [{ key, message: 'its value is not allowed', remedy: `use ${expectation(entry.type)}` }];
  });
}

/** A configuration file may say `true` for `enabled`, and `yes` for `true`. Knative knows neither. */
function isReadable(type: ValueType, value: string): boolean {
  const text = readValue(type, value);
  if (text === undefined) return false;
  const word = value.trim().toLowerCase();
  if (type.kind === 'choice') return text.toLowerCase() === word;
  return type.kind !== 'boolean' || !/^(yes|no|on|off)$/.test(word);
}
