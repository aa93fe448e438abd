import type * as z from 'zod';
import { valueAt } from '../core/field-path.js';
import { isRecord } from '../core/manifest.js';
import type { KeyPath, Problem } from '../core/problem.js';
import { configFile } from './schema/index.js';

type Issue = z.core.$ZodIssue;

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
function withinSection(issue: Issue): Issue[] {
  const inner =
    issue.code === 'invalid_union' && issue.errors.find((all) => all.every(({ path }) => path.length > 0));
  if (!inner) return [issue];
  return inner.flatMap((each) => withinSection({ ...each, path: [...issue.path, ...each.path] }));
}

function problemOf(issue: Issue): Problem {
  const path = issue.path as KeyPath;
  if (issue.code === 'invalid_key') {
    return { path, message: 'this is not a valid key', remedy: issue.issues[0]?.message ?? issue.message };
  }
  if (issue.input === undefined) {
    const remedy = path.join() === 'version' ? 'add a line such as "version: 1.22"' : `add "${path.at(-1)}"`;
    return { path, message: 'this key is required', remedy };
  }
  return { path, message: `${describe(issue.input)} is not valid here`, remedy: remedyOf(issue) };
}

function remedyOf(issue: Issue): string {
  if (issue.code === 'invalid_value') return `use one of: ${issue.values.map(String).join(', ')}`;
  return (issue.code === 'invalid_type' && TYPE_REMEDIES[issue.expected]) || issue.message;
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (isRecord(value)) return 'a map';
  const shown = JSON.stringify(value).replace(/[^/"@]*:[^/"]*@(?!sha\d)/, '***@');
  return shown.length > 80 ? `${shown.slice(0, 77)}...` : shown;
}

/** Removes the value at `path`; where a required one is missing, the section that needs it. */
function remove(data: unknown, path: KeyPath): void {
  const parentPath = path.slice(0, -1);
  const parent = valueAt(data, parentPath);
  const key = path.at(-1) ?? '';
  if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else if (isRecord(parent) && Object.hasOwn(parent, key)) delete parent[key];
  else if (isRecord(parent) && parentPath.length > 0) remove(data, parentPath);
}
