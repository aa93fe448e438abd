import { defineScalarTag, dump, DUMP_SCHEMA, NOT_RESOLVED } from 'js-yaml';
import { CannotRun } from './errors.js';
import { isManifest, isRecord, nameOf, type Manifest } from './manifest.js';
import { isGoNumber, isUnusualNumber, loadDocuments, plainValue, schemaOf } from './yaml-read.js';

const AS_KUBECTL = schemaOf(plainValue);
const AS_CDK8S = schemaOf((text) => (isUnusualNumber(text) ? text : plainValue(text)));

// js-yaml quotes any text that a tag of its schema would claim.
const QUOTING_SCHEMA = DUMP_SCHEMA.withTags(
  defineScalarTag('!go-number', {
    implicit: true,
    implicitFirstChars: [...'+-.0123456789'],
    checkPattern: isGoNumber,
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

/** Every document of a YAML stream, as kubectl reads it. In a file that cdk8s wrote, its unquoted text stays text. */
export function parseYaml(text: string, source: string): unknown[] {
  const schema = source.endsWith('.k8s.yaml') ? AS_CDK8S : AS_KUBECTL;
  // A copy, so that a change to one place does not reach its aliases.
  return JSON.parse(JSON.stringify(loadDocuments(text, source, { schema }))) as unknown[];
}

/** The Kubernetes objects of a YAML stream, with Lists flattened and empty documents left out. */
export function parseManifests(text: string, source: string): Manifest[] {
  return parseYaml(text, source)
    .filter((document) => document !== null && document !== undefined)
    .flatMap(documentsOf)
    .map((document, index) => {
      if (isManifest(document)) return withExactNumbers(document, source);
      throw new CannotRun(
        `${source}: document ${index + 1} is not a Kubernetes object`,
        'Each document needs apiVersion, kind and metadata.name.',
      );
    });
}

/** JavaScript rounds a whole number past 2^53, and Kubernetes does not. A schema's bounds are rounded there too. */
function withExactNumbers(object: Manifest, source: string): Manifest {
  if (object.kind === 'CustomResourceDefinition') return object;
  JSON.stringify(object, (key, value: unknown) => {
    if (!Number.isInteger(value) || Number.isSafeInteger(value)) return value;
    throw new CannotRun(
      `${source}: "${key}" of ${nameOf(object)} is a number too large to be kept exactly`,
      `Put quotes around it if it is text, or else use at most ${Number.MAX_SAFE_INTEGER}.`,
    );
  });
  return object;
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
