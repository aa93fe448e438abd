import * as z from 'zod';
import { valueAt } from '../../core/field-path.js';
import { isRecord } from '../../core/manifest.js';
import type { KeyPath, Problem } from '../../core/problem.js';

export type Issue = z.core.$ZodIssue;

const TYPE_REMEDIES: Readonly<Record<string, string>> = {
  string: 'write one value',
  boolean: 'write true or false',
  object: 'write keys and values, indented on the lines below',
  record: 'write keys and values, indented on the lines below',
};

/** The result of checking data against a schema. */
interface Parsed<Value> {
  /** Undefined while anything is wrong, or missing. */
  readonly value: Value | undefined;
  readonly issues: readonly Issue[];
}

export function parse<Value>(schema: z.ZodType<Value>, data: unknown): Parsed<Value> {
  const { data: value, error } = schema.safeParse(data, { reportInput: true, jitless: true });
  return { value, issues: error?.issues.flatMap(withinSection) ?? [] };
}

/**
 * Takes the bad values out of `data`, so that the rest can be checked too. Gives the value of that rest, and the issues
 * that `data` had at first. `select` picks those that count.
 */
export function takeOutInvalid<Value>(
  schema: z.ZodType<Value>,
  data: object,
  select = (issues: readonly Issue[]) => issues,
): Parsed<Value> {
  let first: readonly Issue[] | undefined;
  // Taking a value out may leave its section without a key that it needs, which is no new problem.
  for (;;) {
    const { value, issues: all } = parse(schema, data);
    const issues = select(all);
    first ??= issues;
    const paths = issues.map(({ path }) => path as KeyPath);
    if (!paths.some((path) => path.length > 1 || Object.hasOwn(data, path[0] ?? '')))
      return { value, issues: first };
    // Last first, so that the indexes of earlier list items hold.
    for (const path of paths.toReversed()) remove(data, instanceOn(path, data) ?? path);
  }
}

/** The part of `path` that leads to a class's instance. An instance belongs to the caller, so we never edit it. */
export function instanceOn(path: KeyPath, data: object): KeyPath | undefined {
  const isInstance = (value: unknown): boolean => typeof value === 'object' && !!value && !isPlain(value);
  return path.map((_, index) => path.slice(0, index + 1)).find((part) => isInstance(valueAt(data, part)));
}

/** For a key that takes a boolean or a section and was given a section, reports the issues inside that section. */
function withinSection(issue: Issue): Issue[] {
  const inner =
    issue.code === 'invalid_union' &&
    issue.errors.find((all) =>
      all.every(({ path, code }) => path.length > 0 || code === 'unrecognized_keys'),
    );
  if (!inner) return [issue];
  return inner.flatMap((each) => withinSection({ ...each, path: [...issue.path, ...each.path] }));
}

export function problemOf(issue: Issue, remedy = remedyOf(issue)): Problem {
  const path = issue.path as KeyPath;
  if (issue.code === 'invalid_key')
    return { path, message: 'this is not a valid key', remedy: remedyOf(issue) };
  if (issue.input === undefined)
    return { path, message: 'this key is required', remedy: `add "${path.at(-1)}"` };
  return { path, message: `${describe(issue.input)} is not valid here`, remedy };
}

export function remedyOf(issue: Issue): string {
  if (issue.code === 'invalid_key') return issue.issues[0]?.message ?? issue.message;
  if (issue.code === 'invalid_value') return `use one of: ${issue.values.map(String).join(', ')}`;
  return (issue.code === 'invalid_type' && TYPE_REMEDIES[issue.expected]) || issue.message;
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (isRecord(value)) return 'a map';
  if (typeof value !== 'string') return typeof value === 'function' ? 'a function' : String(value);
  const shown = JSON.stringify(value).replace(/[^/"@]*:[^/"]*@(?!sha\d)/, '***@');
  return shown.length > 80 ? `${shown.slice(0, 77)}...` : shown;
}

/** Removes the value at `path`; where a required one is missing, the section that needs it. */
export function remove(data: unknown, path: KeyPath): void {
  const parentPath = path.slice(0, -1);
  const parent = valueAt(data, parentPath);
  const key = path.at(-1) ?? '';
  if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else if (isRecord(parent) && Object.hasOwn(parent, key)) delete parent[key];
  else if (isRecord(parent) && parentPath.length > 0) remove(data, parentPath);
}

export function unwrap(schema: z.core.$ZodType): z.core.$ZodType {
  return schema instanceof z.ZodOptional ? schema.unwrap() : schema;
}

/** The section that a schema is, or may be in place of a switch. */
export function sectionIn(schema: z.core.$ZodType): z.ZodObject | undefined {
  const options = schema instanceof z.ZodUnion ? schema.options : [schema];
  return options.find((option) => option instanceof z.ZodObject);
}

/** The paths at which the schema has a key of this name. */
export function placesOf(name: string, schema: z.core.$ZodType, path: readonly string[] = []): string[] {
  const inner = unwrap(schema);
  if (inner instanceof z.ZodRecord) return placesOf(name, inner.valueType, [...path, '<name>']);
  return Object.entries<z.core.$ZodType>(sectionIn(inner)?.shape ?? {}).flatMap(([key, child]) =>
    key === name ? [[...path, key].join('.')] : placesOf(name, child, [...path, key]),
  );
}

/** The keys of the section at `path`. */
export function keysAt(schema: z.core.$ZodType | undefined, path: KeyPath): string[] {
  const inner = schema && unwrap(schema);
  const [step, ...rest] = path;
  if (inner instanceof z.ZodUnion) return inner.options.flatMap((option) => keysAt(option, path));
  if (inner instanceof z.ZodArray) return keysAt(inner.element, rest);
  if (inner instanceof z.ZodRecord) return keysAt(inner.valueType, rest);
  if (!(inner instanceof z.ZodObject)) return [];
  return step === undefined ? Object.keys(inner.shape) : keysAt(inner.shape[step] as z.ZodType, rest);
}

/** False for a class's instance, such as a `Lazy` value. It also holds for data from another realm, as under Jest. */
export function isPlain(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return Array.isArray(value) || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A copy of plain data, which shares the instances in it. */
export function copyOf(value: unknown): unknown {
  if (!isPlain(value)) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copyOf(member)]));
}
