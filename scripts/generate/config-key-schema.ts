import type { JsonSchema } from '../../config/json-schema.js';
import { expectation } from '../../core/config-keys/expectation.js';
import { DURATION_PATTERN, NUMBER_PATTERN } from '../../core/config-keys/numbers.js';
import { FALSE_WORDS, isSwitch, TRUE_WORDS } from '../../core/config-keys/values.js';
import {
  CONFIG_MAPS,
  isOpenEnded,
  type ConfigKey,
  type ValueType,
} from '../../releases/config-keys/index.js';

interface KeySchema extends JsonSchema {
  anyOf?: KeySchema[];
  pattern?: string;
  patternProperties?: Record<string, KeySchema>;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  const?: number;
}

/** The schema of `config`, with the keys of every release, for editors to complete. */
export function configKeySchema(): JsonSchema {
  const properties = [...CONFIG_MAPS].flatMap(([name, keys]): [string, KeySchema][] => [
    [name, configMapSchema(name, keys)],
    [`config-${name}`, configMapSchema(name, keys)],
  ]);
  return {
    type: ['object', 'null'],
    properties: Object.fromEntries(properties),
    additionalProperties: false,
  };
}

function configMapSchema(configMap: string, keys: readonly ConfigKey[]): KeySchema {
  const schemaOf = (name: string): KeySchema => keySchema(keys.filter((key) => key.name === name));
  const named = keys.filter((key) => !isOpenEnded(key));
  const aliases = named.flatMap(({ name, alias }): [string, KeySchema][] =>
    alias ? [[alias, { ...schemaOf(name), description: `An older spelling of ${name}.` }]] : [],
  );
  const patterns = keys
    .filter(isOpenEnded)
    .map(({ name }): [string, KeySchema] => [
      `^${name.replaceAll('.', '\\.').replace('*', '.+')}$`,
      schemaOf(name),
    ]);
  return {
    description: `Keys of the ConfigMap config-${configMap}.`,
    type: ['object', 'null'],
    properties: Object.fromEntries([...named.map(({ name }) => [name, schemaOf(name)] as const), ...aliases]),
    ...(patterns.length > 0 && { patternProperties: Object.fromEntries(patterns) }),
    additionalProperties: false,
  };
}

/** Null is allowed because it removes a key that `extends` brought. */
function keySchema(spans: readonly ConfigKey[]): KeySchema {
  const forms = [...spans.flatMap(({ type }) => [...kindForms(type), ...wordForms(type)]), { type: 'null' }];
  return {
    description: spans.map((span) => `${releasesOf(span)}: ${expectation(span.type)}.`).join(' '),
    anyOf: [...new Map(forms.map((form) => [JSON.stringify(form), form])).values()],
  };
}

function releasesOf({ since, removed }: ConfigKey): string {
  if (since) return removed ? `From ${since}, before ${removed}` : `From ${since}`;
  return removed ? `Before ${removed}` : 'Every release';
}

function kindForms(type: ValueType): KeySchema[] {
  const booleans = [{ type: 'boolean' }, inAnyCase([...TRUE_WORDS, ...FALSE_WORDS])];
  switch (type.kind) {
    case 'boolean':
      return booleans;
    case 'choice':
      return isSwitch(type) ? booleans : [];
    case 'integer':
    case 'number':
      return [
        { type: type.kind, ...boundsOf(type) },
        { type: 'string', pattern: NUMBER_PATTERN.source },
      ];
    case 'duration':
      return [
        { type: 'string', pattern: DURATION_PATTERN.source },
        ...(type.min === 0 ? [{ const: 0 }] : []),
      ];
    default:
      return [{ type: ['string', 'number', 'boolean'] }];
  }
}

function boundsOf({ min, above, max }: ValueType): KeySchema {
  return {
    ...(min !== undefined && { minimum: min }),
    ...(above !== undefined && { exclusiveMinimum: above }),
    ...(max !== undefined && { maximum: max }),
  };
}

function wordForms({ words = [] }: ValueType): KeySchema[] {
  const lettered = words.filter((word) => /[a-z]/.test(word));
  return [
    ...(words.length > 0 ? [{ enum: [...words] }] : []),
    ...(lettered.length > 0 ? [inAnyCase(lettered)] : []),
    ...words.filter((word) => NUMBER_PATTERN.test(word)).map((word) => ({ const: Number(word) })),
  ];
}

/** JSON Schema's patterns take no flags. */
function inAnyCase(words: readonly string[]): KeySchema {
  const either = (letter: string): string => `[${letter.toLowerCase()}${letter.toUpperCase()}]`;
  return { type: 'string', pattern: `^(${words.join('|').replace(/[a-z]/gi, either)})$` };
}
