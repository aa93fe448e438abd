import type * as z from 'zod';
import { CannotRun, ExplainedError } from '../../core/errors.js';
import { valueAt } from '../../core/field-path.js';
import { isRecord } from '../../core/manifest.js';
import { formatPath, InvalidConfiguration, type KeyPath } from '../../core/problem.js';
import { parseYaml } from '../../core/yaml.js';
import { readTextFile } from '../../io/text-file.js';
import { UNUSED_FIELD } from './api.js';

export type OperatorKind = 'KnativeServing' | 'KnativeEventing';

export interface OperatorObject<Spec> {
  readonly kind: OperatorKind;
  readonly spec: Spec;
  readonly namespace: string | undefined;
  /** The release that the Operator installed, where the object was read from a cluster. */
  readonly installed: string | undefined;
  /** The fields that were not read, each with the reason. */
  readonly unread: readonly string[];
}

/** A file's documents, with Lists flattened. Those of other kinds need not be valid objects. */
export function readDocuments(file: string): unknown[] {
  let text: string;
  try {
    text = readTextFile(file);
  } catch (error) {
    if (!(error instanceof ExplainedError)) throw error;
    throw new CannotRun(`${file}: ${error.message}`, 'Name a file that holds your KnativeServing.');
  }
  return parseYaml(text, file).flatMap((document) =>
    isRecord(document) && Array.isArray(document.items) ? (document.items as unknown[]) : [document],
  );
}

/** The one object of a kind, if there is any. */
export function findObject<Spec>(
  documents: readonly unknown[],
  kind: OperatorKind,
  schema: z.ZodType<Spec>,
  file: string,
): OperatorObject<Spec> | undefined {
  const [object, second] = documents.filter((document) => valueAt(document, ['kind']) === kind);
  if (second) throw new CannotRun(`${file} holds more than one ${kind}`, 'Put each in a file of its own.');
  if (!object) return undefined;
  const textAt = (...path: string[]): string | undefined => {
    const value = valueAt(object, path);
    return typeof value === 'string' && value ? value : undefined;
  };
  const spec = withoutNulls(valueAt(object, ['spec']) ?? {});
  const unread = Object.keys(object)
    .filter((key) => !['apiVersion', 'kind', 'metadata', 'spec', 'status'].includes(key))
    .map((key) => `${kind} ${formatPath([key])}: the Operator reads only what is under spec`);
  for (const issue of schema.safeParse(spec).error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys') continue;
    for (const key of issue.keys) {
      const path = [...issue.path, key] as KeyPath;
      const reason = UNUSED_FIELD.test(path.join('.'))
        ? 'the Operator does not use it'
        : 'not a field that we know';
      unread.push(`${kind} ${formatPath(['spec', ...path])}: ${reason}`);
      delete (valueAt(spec, path.slice(0, -1)) as Record<string, unknown>)[key];
    }
  }
  const result = schema.safeParse(spec);
  if (result.success) {
    const [namespace, installed] = [textAt('metadata', 'namespace'), textAt('status', 'version')];
    return { kind, spec: result.data, namespace, installed, unread };
  }
  throw new InvalidConfiguration(
    result.error.issues.map(({ path, message }) => ({
      location: file,
      path: ['spec', ...(path as KeyPath)],
      message: message.replace(/^Invalid (input|option): /, ''),
      remedy: `correct this field of the ${kind}`,
    })),
  );
}

/** The API server drops a null. A domain with nothing after its colon is meant as the default one, though. */
function withoutNulls(value: unknown, key = ''): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== null).map((item) => withoutNulls(item));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(
    ([, inner]) => inner !== null || /^(config-)?domain$/.test(key),
  );
  return Object.fromEntries(entries.map(([name, inner]) => [name, withoutNulls(inner ?? '', name)]));
}
