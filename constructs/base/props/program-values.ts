// What only a program has: values that are filled in later, and values of another type than their key's.
import { instanceOn, type Issue } from '../../../config/schema/validate.js';
import type { KeyPath } from '../../../core/problem.js';

/** Text that Flux, Helm or envsubst fills in later. */
const PLACEHOLDER = /\$\{.+\}|\{\{.+\}\}/;

/** True where the value is not known yet, so that the schema cannot judge it. */
export function isFilledInLater(issue: Issue, props: object): boolean {
  const path = issue.path as KeyPath;
  if (instanceOn(path, props)) return true;
  if (issue.code === 'invalid_key') return PLACEHOLDER.test(String(path.at(-1)));
  // A choice, such as the provider, decides which objects there are.
  return typeof issue.input === 'string' && PLACEHOLDER.test(issue.input) && issue.code !== 'invalid_value';
}

/** What `condition && value` and an unset variable give. An empty name must not fall back to the default one. */
export function meansUnset(value: unknown, key: string): boolean {
  if (value === '') return !['namespace', 'clusterDomain', 'provider'].includes(key);
  return value === undefined || value === null || value === false;
}

/** The value in the type that its key has, where only that differs: `1.22` for `'1.22'`, or `'2'` for `2`. */
export function retyped(issue: Issue): string | number | boolean | undefined {
  if (issue.code === 'invalid_union') {
    const readings = issue.errors.flat().map((each) => retyped({ ...each, input: issue.input } as Issue));
    return readings.find((reading) => reading !== undefined);
  }
  if (issue.code !== 'invalid_type') return undefined;
  const { expected, input } = issue;
  if (expected === 'string')
    return typeof input === 'number' || typeof input === 'boolean' ? String(input) : undefined;
  if (typeof input !== 'string') return undefined;
  if (expected === 'number' && /^-?\d+$/.test(input)) return Number(input);
  return expected === 'boolean' && /^(true|false)$/.test(input) ? input === 'true' : undefined;
}
