import { CannotRun } from '../../core/errors.js';
import { isRecord } from '../../core/manifest.js';
import { isUnusualNumber } from '../../core/yaml-read.js';

/**
 * cdk8s writes text such as `0X1F` without quotes, and Kubernetes then reads a number. Its writer, the library `yaml`,
 * asks an object for `toJSON()`, and keeps the style of any node that it finds there. To others the object stays plain.
 */
export function withQuotedText<Data extends object>(object: Data): Data {
  if (!needsQuotes(object)) return object;
  // JSON.stringify passes a key, and the writer does not.
  const toJSON = (key?: string): unknown => (key === undefined ? quoted(object) : { ...object });
  return Object.defineProperty(object, 'toJSON', { value: toJSON });
}

function needsQuotes(value: unknown): boolean {
  if (typeof value === 'string') return isUnusualNumber(value);
  if (Array.isArray(value)) return value.some(needsQuotes);
  return isRecord(value) && Object.keys(value).some((key) => isUnusualNumber(key) || needsQuotes(value[key]));
}

function quoted(value: unknown): unknown {
  if (!needsQuotes(value)) return value;
  if (Array.isArray(value)) return value.map(quoted);
  if (isRecord(value)) {
    const key = Object.keys(value).find(isUnusualNumber);
    if (key) throw new CannotRun(`cdk8s writes the key ${key} as a number\n  Rename it, or use synthFolder.`);
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, quoted(each)]));
  }
  return { [Symbol.for('yaml.node.type')]: Symbol.for('yaml.scalar'), type: 'QUOTE_DOUBLE', value };
}
