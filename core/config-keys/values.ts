import { isDeepStrictEqual } from 'node:util';
import {
  findKeys,
  SERVING_KEYS,
  shortName,
  type Catalog,
  type Range,
  type ValueType,
} from '../../releases/config-keys/index.js';
import { yamlIn } from '../embedded-yaml.js';
import { isRecord } from '../manifest.js';
import { FORMATS } from './formats.js';
import { durationSeconds, NUMBER_PATTERN, plainDecimal } from './numbers.js';

export type Value = string | number | boolean;
export type Keys = Readonly<Record<string, Value>>;
/** By the name of the ConfigMap. */
export type Config = Readonly<Record<string, Keys>>;

/** A problem that has no path yet. */
export interface Complaint {
  readonly message: string;
  readonly remedy: string;
}

/** The keys that one release reads. */
export interface Release {
  readonly catalog: Catalog;
  readonly version: string;
}

export const TRUE_WORDS = ['true', 'yes', 'on'];
export const FALSE_WORDS = ['false', 'no', 'off'];

/** The name that Knative expects for a key. DNS ignores case and a final dot, and Knative does not. */
export function configKey(configMap: string, key: string): string {
  return shortName(configMap) === 'domain' ? key.toLowerCase().replace(/\.$/, '') : key;
}

/** The text that Knative expects for a value. One that we do not know, or would refuse, is passed as it is. */
export function configText(configMap: string, key: string, value: Value, catalog = SERVING_KEYS): string {
  const texts = findKeys(configMap, key, undefined, catalog).map(({ type }) => readValue(type, value));
  return texts.find((text) => text !== undefined) ?? String(value);
}

/** The text that Knative expects for a value, or undefined when the type does not allow it. */
export function readValue(type: ValueType, value: Value): string | undefined {
  const text = typeof value === 'number' ? plainDecimal(value) : String(value);
  const trimmed = text.trim();
  const word = type.words?.find((each) => each.toLowerCase() === trimmed.toLowerCase());
  if (word !== undefined) return type.anyCase ? trimmed : word;
  switch (type.kind) {
    case 'boolean':
      return readBoolean(trimmed);
    case 'choice':
      return isSwitch(type) ? readSwitch(trimmed) : undefined;
    case 'integer':
    case 'number':
      return readNumber(type, trimmed);
    case 'duration':
      return isDuration(type, trimmed) ? trimmed : undefined;
    default:
      return FORMATS[type.kind].accepts(text) ? text : undefined;
  }
}

/** A choice in which true and false can stand for two of the words. */
export const isSwitch = ({ words = [] }: ValueType): boolean => words.includes('enabled');

function readSwitch(text: string): string | undefined {
  if (TRUE_WORDS.includes(text.toLowerCase())) return 'enabled';
  return FALSE_WORDS.includes(text.toLowerCase()) ? 'disabled' : undefined;
}

// Go also reads a first letter or a digit.
function readBoolean(text: string): string | undefined {
  if ([...TRUE_WORDS, 't', '1'].includes(text.toLowerCase())) return 'true';
  return [...FALSE_WORDS, 'f', '0'].includes(text.toLowerCase()) ? 'false' : undefined;
}

function readNumber(type: ValueType, text: string): string | undefined {
  const amount = NUMBER_PATTERN.test(text) ? Number(text) : NaN;
  if (!Number.isFinite(amount)) return undefined;
  if (!isWithin(type, amount) && !type.words?.includes(String(amount))) return undefined;
  if (type.kind === 'integer') return Number.isSafeInteger(amount) ? String(amount) : undefined;
  return /e/i.test(text) ? plainDecimal(amount) : text;
}

function isDuration(type: ValueType, text: string): boolean {
  const seconds = durationSeconds(text);
  return isWithin(type, seconds) && (!type.wholeSeconds || Number.isInteger(seconds));
}

function isWithin({ min = -Infinity, above = -Infinity, max = Infinity }: Range, amount: number): boolean {
  return amount >= min && amount > above && amount <= max;
}

/** True when Knative reads two texts of a key alike. */
export function meansTheSame(configMap: string, key: string, left: string, right: string): boolean {
  const type = findKeys(configMap, key)[0]?.type;
  const meaningOf = (given: string): unknown => {
    const text = configText(configMap, key, given).trim();
    if (type?.anyCase) return text.toLowerCase();
    if (type?.kind === 'number' && !Number.isNaN(Number(text))) return Number(text);
    if (type?.kind === 'duration' && !Number.isNaN(durationSeconds(text))) return durationSeconds(text);
    const structure = yamlIn(text);
    return isRecord(structure) || Array.isArray(structure) ? structure : text;
  };
  return isDeepStrictEqual(meaningOf(left), meaningOf(right));
}
