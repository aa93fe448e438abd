import * as z from 'zod';
import { valueAt } from '../../core/field-path.js';
import { isRecord } from '../../core/manifest.js';
import type { KeyPath, Problem } from '../../core/problem.js';
import { configFile } from './index.js';

export type Issue = z.core.$ZodIssue;

const TYPE_REMEDIES: Readonly<Record<string, string>> = {
  string: 'write one value',
  boolean: 'write true or false',
  object: 'write keys and values, indented on the lines below',
  record: 'write keys and values, indented on the lines below',
};

export interface Validated {
  /** What is left without the bad values, so that the rest can be checked too. Undefined without a version. */
  readonly value: z.output<typeof configFile> | undefined;
  readonly problems: readonly Problem[];
}

/** Checks data against the schema. It takes the bad values out of `data`. */
export function validate(data: unknown): Validated {
  let problems: Problem[] | undefined;
  for (;;) {
    const { data: value, error } = configFile.safeParse(data, { reportInput: true, jitless: true });
    const issues = error?.issues.flatMap(withinSection) ?? [];
    problems ??= issues.map(problemOf);
    const paths = issues.map((issue) => issue.path as KeyPath);
    if (value || paths.some(([top]) => top === undefined || top === 'version')) return { value, problems };
    // Last first, so that the indexes of earlier list items hold.
    for (const path of paths.toReversed()) remove(data, path);
  }
}

/** Where a switch or a section may stand and a section does, its own keys are at fault. */
export function withinSection(issue: Issue): Issue[] {
  const inner =
    issue.code === 'invalid_union' &&
    issue.errors.find((all) =>
      all.every(({ path, code }) => path.length > 0 || code === 'unrecognized_keys'),
    );
  if (!inner) return [issue];
  return inner.flatMap((each) => withinSection({ ...each, path: [...issue.path, ...each.path] }));
}

function problemOf(issue: Issue): Problem {
  const path = issue.path as KeyPath;
  if (issue.code === 'invalid_key')
    return { path, message: 'this is not a valid key', remedy: remedyOf(issue) };
  if (issue.input === undefined) {
    const remedy = path.join() === 'version' ? 'add a line such as "version: 1.22"' : `add "${path.at(-1)}"`;
    return { path, message: 'this key is required', remedy };
  }
  return { path, message: `${describe(issue.input)} is not valid here`, remedy: remedyOf(issue) };
}

export function remedyOf(issue: Issue): string {
  if (issue.code === 'invalid_key') return issue.issues[0]?.message ?? issue.message;
  if (issue.code === 'invalid_value') return `use one of: ${issue.values.map(String).join(', ')}`;
  return (issue.code === 'invalid_type' && TYPE_REMEDIES[issue.expected]) || issue.message;
}

export function describe(value: unknown): string {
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
