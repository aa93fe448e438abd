import type * as z from 'zod';
import { unknownKeyRemedy } from '../../../config/schema/hints.js';
import {
  copyOf,
  isPlain,
  keysAt,
  parse,
  problemOf,
  remedyOf,
  remove,
  takeOutInvalid,
  type Issue,
} from '../../../config/schema/validate.js';
import { valueAt } from '../../../core/field-path.js';
import { isRecord } from '../../../core/manifest.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { nearestWord, suggest } from '../../../core/suggest.js';
import { isFilledInLater, meansUnset, retyped } from './program-values.js';

export interface CheckedProps<Props> {
  /** Without the bad values, so that the rest can be checked too. */
  readonly props: Props;
  readonly problems: readonly Problem[];
  /** Where a value is missing for that reason. */
  readonly leftOut: readonly KeyPath[];
}

/** Checks props against a part of the file's schema, and finds every problem. It changes a copy, never `given`. */
export function checkProps<Props extends object>(given: Props, schema: z.ZodType): CheckedProps<Props> {
  const props = copyOf({ ...given }) as Props;
  const select = (found: readonly Issue[]): Issue[] =>
    found
      .flatMap(oneKeyEach)
      .filter((issue) => !isFilledInLater(issue, props))
      .filter(
        (issue, index, all) => all.findIndex(({ path }) => path.join() === issue.path.join()) === index,
      );

  for (const issue of select(parse(schema, props).issues).toReversed()) normalize(props, issue, schema);
  const { issues } = takeOutInvalid(schema, props, select);
  return {
    props,
    problems: issues.map((issue) => propProblem(issue, schema)),
    leftOut: issues.map((issue) => meantPath(issue, schema)),
  };
}

/** The schema reports a section's unknown keys as one issue. */
function oneKeyEach(issue: Issue): Issue[] {
  if (issue.code !== 'unrecognized_keys') return [issue];
  return issue.keys.map((key) => ({ ...issue, path: [...issue.path, key] }));
}

/** Takes out a value that means "not set", and gives a number or the like the type of its key, as a file does. */
function normalize(props: object, issue: Issue, schema: z.ZodType): void {
  const path = issue.path as KeyPath;
  const parent = valueAt(props, path.slice(0, -1));
  const key = path.at(-1) ?? '';
  if (!isPlain(parent) || !Object.hasOwn(parent, key)) return;
  const value = valueAt(props, path);
  const isOurKey = keysAt(schema, path.slice(0, -1)).includes(String(key)) && !Array.isArray(parent);
  const typed = retyped(issue);
  const isAbsent = isOurKey ? meansUnset(value, String(key)) : value === undefined && !Array.isArray(parent);
  if (isAbsent) remove(props, path);
  else if (typed !== undefined && (!isOurKey || value !== true)) Object.assign(parent, { [key]: typed });
}

/** For a misspelt key, the one that was meant. */
function meantPath(issue: Issue, schema: z.ZodType): KeyPath {
  const path = issue.path as KeyPath;
  if (issue.code !== 'unrecognized_keys') return path;
  const section = path.slice(0, -1);
  const nearest = nearestWord(String(path.at(-1)), keysAt(schema, section));
  return nearest ? [...section, nearest] : path;
}

function propProblem(issue: Issue, schema: z.ZodType): Problem {
  if (issue.code !== 'unrecognized_keys') return problemOf(issue, valueRemedy(issue));
  const path = issue.path as KeyPath;
  return { path, message: 'unknown key', remedy: unknownKeyRemedy(schema, path) };
}

function valueRemedy(issue: Issue): string {
  if (issue.code === 'invalid_value' && !isRecord(issue.input))
    return suggest(String(issue.input), issue.values.map(String));
  const expected = issue.code === 'invalid_type' ? issue.expected : undefined;
  if (expected === 'array') return 'write an array';
  return expected === 'object' || expected === 'record' ? 'write an object' : remedyOf(issue);
}
