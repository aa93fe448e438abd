import { findKeys } from '../../releases/config-keys/index.js';
import { EVENTING_CONFIG_MAPS, EVENTING_NAMESPACE } from '../../releases/third-parties/eventing.js';
import { readValue } from '../config-keys/values.js';
import { valueAt, type FieldPath } from '../field-path.js';
import { groupOf, isRecord, type ObjectRef } from '../manifest.js';
import { isCustomResource } from '../markers.js';
import * as known from './known.js';

/** A text in parts. Those at odd positions are withheld, so a text of one part is harmless. */
export type Parts = readonly string[];

const shown = (text: string): Parts => [text];
const withheld = (text: string): Parts => ['', text];

const FREE_FORMATS = ['text', 'nonEmptyText', 'json', 'template'];

/** The one rule: which parts of the text at `path` of an object are known to be harmless. */
export function partsOf(object: ObjectRef, path: FieldPath, text: string): Parts {
  if (text === '') return shown(text);
  const fields = path.filter((step) => typeof step === 'string');
  const [top] = fields;
  const [parent, field = ''] = [fields.at(-2), fields.at(-1)];
  const group = groupOf(object);

  if (object.kind === 'CustomResourceDefinition' && top === 'spec') return shown(text);
  if (parent === 'annotations') return known.PLAIN_ANNOTATION.test(field) ? plain(text) : withheld(text);
  if (top === 'metadata' || top === 'apiVersion' || top === 'kind') return shown(text);
  if (!known.KNOWN_GROUP.test(group)) return withheld(text);
  // Controllers write a status, but a container writes its own last message.
  if (top === 'status') return parent === 'terminated' && field === 'message' ? withheld(text) : shown(text);
  if (object.kind === 'ConfigMap' && top === 'data')
    return isEventingSetting(object, text) ? shown(text) : setting(object.metadata.name, field, text);
  if (field === 'caBundle') return withheld(text);
  if (field === 'url' || (field === 'path' && text.includes('?'))) return address(text);
  if (known.PLAIN_KINDS.has(object.kind) && !isCustomResource({ ...object })) return shown(text);
  if (fields.slice(0, -1).some((name) => known.PLAIN_SECTIONS.has(name)) && !isInFreeMap(fields))
    return plain(text);
  if (field === 'args' || field === 'command') return argument(text);
  if (field === 'value') return namedValue(parent, String(valueAt(path.at(-2), ['name'])), text);
  const isPlain = known.PLAIN_FIELDS.has(field) || known.PLAIN_SECTIONS.has(field);
  return isPlain && !isInFreeMap(fields) ? plain(text) : withheld(text);
}

function isInFreeMap(fields: readonly string[]): boolean {
  return fields.some((name) => known.FREE_MAPS.has(name));
}

function plain(text: string): Parts {
  return text.includes('://') && /[@?#]/.test(text) ? address(text) : shown(text);
}

/** A URL, a host with a port, or a path: all but the user part and the query. */
function address(text: string): Parts {
  const [, scheme = '', user, place = '', query] =
    /^([a-z][a-z\d+.-]*:\/\/)?(?:([^?#]*)@)?([\w.:[\]/%~${}-]*)(?:[?#]([^@]*))?$/i.exec(text) ?? [];
  if (!place || !(scheme || /^\/|:\d+(\/|$)/.test(place))) return withheld(text);
  const parts = user === undefined ? [scheme + place] : [scheme, user, `@${place}`];
  return query === undefined ? parts : [...parts.slice(0, -1), `${parts.at(-1)}?`, query];
}

/** A flag's name is shown, and its value is not. */
function argument(text: string): Parts {
  if (known.PLAIN_ARGUMENTS.has(text) || /^--[a-z]+([-_][a-z]+)*$/.test(text)) return shown(text);
  const [, flag, value] = /^(--[a-z][a-zA-Z_-]*[= ])(.+)$/s.exec(text) ?? [];
  return flag && value ? [flag, value] : withheld(text);
}

function namedValue(list: string | undefined, name: string, text: string): Parts {
  if (list === 'env' && known.URL_VARIABLE.test(name)) return address(text);
  const isPlain =
    list === 'env'
      ? known.PLAIN_VARIABLES.has(name)
      : list === 'httpHeaders' && known.PLAIN_HEADER.test(`${name}: ${text}`);
  return isPlain ? plain(text) : withheld(text);
}

function isEventingSetting({ metadata: { name, namespace } }: ObjectRef, text: string): boolean {
  return (
    namespace === EVENTING_NAMESPACE &&
    Object.hasOwn(EVENTING_CONFIG_MAPS, name) &&
    !!EVENTING_CONFIG_MAPS[name]?.test(text)
  );
}

/** A key of Knative's, where its value is of a type that has no room for a credential. */
function setting(configMap: string, key: string, text: string): Parts {
  const entries = configMap.startsWith('config-') ? findKeys(configMap, key) : [];
  if (entries.some(({ name }) => known.URL_KEY.test(name))) return address(text);
  const isPlain = entries.some(({ name, type }) =>
    FREE_FORMATS.includes(type.kind) ? known.NAMING_KEYS.has(name) : readValue(type, text) !== undefined,
  );
  // A comment in embedded YAML is free text.
  return isPlain && !text.includes('#') ? plain(text) : withheld(text);
}

/** A copy of the value at `path`, with each text as `map` returns it. `steps` leads to the text from `value`. */
export function mapTexts(
  value: unknown,
  path: FieldPath,
  map: (text: string, path: FieldPath, steps: readonly (string | number)[]) => string,
  steps: readonly (string | number)[] = [],
): unknown {
  if (typeof value === 'string') return map(value, path, steps);
  if (Array.isArray(value)) {
    return value.map((item, index) =>
      mapTexts(item, [...path, { name: valueAt(item, ['name']) }], map, [...steps, index]),
    );
  }
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, mapTexts(inner, [...path, key], map, [...steps, key])]),
  );
}

export function joined(parts: Parts, mask: string): string {
  return parts.map((part, index) => (index % 2 === 0 ? part : mask)).join('');
}

/** The value at `path` of an object, with `mask` in place of all that is withheld. */
export function disclosed(object: ObjectRef, path: FieldPath, value: unknown, mask: string): unknown {
  return mapTexts(value, path, (text, at) => joined(partsOf(object, at, text), mask));
}

export function isHarmless(object: ObjectRef, path: FieldPath, value: unknown): boolean {
  return JSON.stringify(disclosed(object, path, value, '')) === JSON.stringify(value);
}
