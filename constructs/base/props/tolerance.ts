// What a program may pass although a file may not: props that work must never begin to fail.
import { instanceOn, type Issue } from '../../../config/schema/validate.js';
import type { KeyPath } from '../../../core/problem.js';

/** Text that Flux, Helm or envsubst fills in later. */
const PLACEHOLDER = /\$\{.+\}|\{\{.+\}\}/;

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === 'string';
const matching =
  (form: RegExp): Test =>
  (value) =>
    form.test(String(value));

/** By dotted path, the values that work, and that the schema refuses only as likely mistakes. */
const WORKING_VALUES: readonly (readonly [RegExp, Test])[] = [
  [/^highAvailability\.replicas$/, matching(/^\d+$/)],
  [/\.tolerationSeconds$/, Number.isInteger],
  [/\.rollout\.maxSurge$/, matching(/^\d+%$/)],
  [/^kubernetes\.(version|minVersion)$|^ingress\.istio\.version$/, matching(/^v?\d+\.\d+/)],
  [/^registry\.images\./, matching(/^ko:\/\//)],
  [/^guardrails\.namespaces$/, (value) => Array.isArray(value)],
  [/(^|\.)nodePorts\.|\.probes\.|^guardrails\.shares\.|\.buckets$/, (value) => value === 0],
  [/^registry\.(proxy|skipTagResolving)\./, isText],
  [/^gitops\.path$|\.manifest\.(source|sha256)$/, isText],
];

/** Resources that a device plugin or the kernel offers. */
const EXTENDED_RESOURCE = /\.(requests|limits)\.(.+\/|hugepages-)/;

export function isTolerated(issue: Issue, props: object): boolean {
  const path = issue.path as KeyPath;
  if (instanceOn(path, props)) return true;
  if (issue.code === 'unrecognized_keys') return EXTENDED_RESOURCE.test(path.join('.'));
  // Kubernetes 1.32 and later take almost any name for a variable.
  if (issue.code === 'invalid_key') return PLACEHOLDER.test(String(path.at(-1))) || path.at(-2) === 'env';
  const { input } = issue;
  // A choice, such as the provider, decides which objects there are.
  if (typeof input === 'string' && PLACEHOLDER.test(input)) return issue.code !== 'invalid_value';
  return WORKING_VALUES.some(([where, works]) => where.test(path.join('.')) && works(input));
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
