import {
  boolYaml11Tag,
  CORE_SCHEMA,
  defineScalarTag,
  dump,
  DUMP_SCHEMA,
  intYaml11Tag,
  loadAll,
  mergeTag,
  NOT_RESOLVED,
  YAMLException,
} from 'js-yaml';
import { CannotRun } from './errors.js';
import { isManifest, isRecord, type Manifest } from './manifest.js';

// As kubectl reads YAML: `yes` is true, `0644` is octal, and a date or `12:30` stays text.
// Go's own spellings of numbers, such as `0X1F`, stay text too: cdk8s writes such text without quotes.
const KUBERNETES_SCHEMA = CORE_SCHEMA.withTags(mergeTag, boolYaml11Tag, {
  ...intYaml11Tag,
  resolve: (text, ...rest) => (text.includes(':') ? NOT_RESOLVED : intYaml11Tag.resolve(text, ...rest)),
});

// What kubectl's parser, go-yaml, takes for a number once it has dropped every underscore.
const GO_NUMBER = /^[-+]?(0x[\da-f]+|0o[0-7]+|0b[-+]?[01]+|(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?)$/i;

// js-yaml quotes any text that a tag of its schema would claim.
const QUOTING_SCHEMA = DUMP_SCHEMA.withTags(
  defineScalarTag('!go-number', {
    implicit: true,
    implicitFirstChars: [...'+-.0123456789'],
    checkPattern: (text) => GO_NUMBER.test(text.replaceAll('_', '')),
    resolve: () => NOT_RESOLVED,
    identify: () => false,
  }),
);

const STYLE = {
  schema: QUOTING_SCHEMA,
  lineWidth: -1,
  noRefs: true,
  skipInvalid: true,
  quoteStyle: 'double',
} as const;
const LEADING_KEYS = ['apiVersion', 'kind', 'metadata', 'name'];
const MOST_REPAIRS = 50;

/**
 * Runs a js-yaml parser, allowing what kubectl allows: a closing bracket, or any line inside brackets or
 * quotes, that is not indented past its key. Indenting such a line changes no value and no line number.
 */
export function parseLeniently<Result>(text: string, parse: (yaml: string) => Result): Result {
  let firstError: unknown;
  for (let yaml = text, repairs = 0; ; repairs++) {
    try {
      return parse(yaml);
    } catch (error) {
      const mark = error instanceof YAMLException && error.reason === 'deficient indentation' && error.mark;
      const start = mark ? yaml.lastIndexOf('\n', mark.position - 1) + 1 : 0;
      // Past a closing bracket the text is sound, so a later error is a fault of its own.
      if (!mark || !/^ *[\]}]/.test(yaml.slice(start))) firstError ??= error;
      if (!mark || repairs === MOST_REPAIRS) throw firstError ?? error;
      yaml = `${yaml.slice(0, start)}${' '.repeat(80)}${yaml.slice(start)}`;
    }
  }
}

/** The value that kubectl gives to unquoted text. */
export function plainValue(text: string): unknown {
  return KUBERNETES_SCHEMA.resolveImplicitScalarTag(text).value;
}

/** Every document of a YAML stream. Of a repeated key the last value wins, as in kubectl. */
export function parseYaml(text: string, source: string): unknown[] {
  try {
    return parseLeniently(text, (yaml) =>
      loadAll(yaml, { schema: KUBERNETES_SCHEMA, json: true, maxDepth: 200 }),
    );
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new CannotRun(
      `${source}:${(error.mark?.line ?? 0) + 1}: not valid YAML: ${error.reason}`,
      'Correct the file, or get a fresh copy of it.',
    );
  }
}

/** The Kubernetes objects of a YAML stream, with Lists flattened and empty documents left out. */
export function parseManifests(text: string, source: string): Manifest[] {
  return parseYaml(text, source)
    .filter((document) => document !== null && document !== undefined)
    .flatMap(documentsOf)
    .map((document, index) => {
      if (isManifest(document)) return document;
      throw new CannotRun(
        `${source}: document ${index + 1} is not a Kubernetes object`,
        'Each document needs apiVersion, kind and metadata.name.',
      );
    });
}

/** The items of a List, or else the document itself. */
export function documentsOf(document: unknown): unknown[] {
  return isList(document) ? document.items : [document];
}

export function toYaml(value: unknown): string {
  return dump(value, STYLE);
}

/** With sorted keys, so that the bytes depend on the objects alone and not on how they were put together. */
export function toYamlStream(documents: readonly unknown[]): string {
  return documents.map((document) => dump(document, { ...STYLE, sortKeys: compareKeys })).join('---\n');
}

function compareKeys(left: string, right: string): number {
  return rankOf(left) - rankOf(right) || (left < right ? -1 : 1);
}

function rankOf(key: string): number {
  const index = LEADING_KEYS.indexOf(key);
  return index < 0 ? LEADING_KEYS.length : index;
}

function isList(document: unknown): document is { items: unknown[] } {
  return isRecord(document) && String(document.kind).endsWith('List') && Array.isArray(document.items);
}
