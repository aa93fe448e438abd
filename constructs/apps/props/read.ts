import type { Duration } from 'cdk8s';
import type * as z from 'zod';
import { isRecord } from '../../../core/manifest.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { suggest } from '../../../core/suggest.js';
import { appProps } from './schema.js';
import type { KnativeAppProps } from './types.js';

/** The props without their bad values, so that the rest can be checked too. */
export function readProps(given: unknown): { props: KnativeAppProps; problems: Problem[] } {
  const problems: Problem[] = [];
  let data = isRecord(given) ? given : {};
  for (;;) {
    const { data: props, error } = appProps.safeParse(data, { reportInput: true, jitless: true });
    if (!error) return { props: props as KnativeAppProps, problems };
    // Taking a value out can leave its section incomplete, which is no new problem.
    if (problems.length === 0) problems.push(...error.issues.map(problemOf));
    data = { image: '', ...(without(data, error.issues[0]?.path as KeyPath) as typeof data) };
  }
}

/** `readProps` has made a number of each time. */
export function secondsOf(time: Duration | number | undefined): number | undefined {
  return time as number | undefined;
}

function problemOf(issue: z.core.$ZodIssue): Problem {
  const path = issue.path as KeyPath;
  const known: unknown = issue.code === 'custom' && issue.params?.known;
  if (Array.isArray(known)) {
    return {
      path,
      message: 'there is no such prop',
      remedy: suggest(String(path.at(-1)), known as string[]),
    };
  }
  if (issue.code === 'invalid_key') {
    return { path, message: 'this is not a valid key', remedy: issue.issues[0]?.message ?? issue.message };
  }
  const message = issue.input === undefined ? 'a value is required' : 'this value is not valid';
  return { path, message, remedy: issue.message };
}

/** A copy that lacks the value at `path`; where a required one is missing, the section that needs it. */
function without(data: unknown, [key, ...rest]: KeyPath, isTop = true): unknown {
  if (key === undefined) return undefined;
  if (Array.isArray(data)) {
    const item = without(data[Number(key)], rest, false);
    return data.toSpliced(Number(key), 1, ...(item === undefined ? [] : [item]));
  }
  if (!isRecord(data) || !(key in data)) return isTop ? data : undefined;
  const { [key]: value, ...others } = data;
  const kept = without(value, rest, false);
  return kept === undefined ? others : { ...data, [key]: kept };
}
