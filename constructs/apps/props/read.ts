import { Lazy, type Duration } from 'cdk8s';
import { copyOf, isPlain, problemOf, takeOutInvalid, type Issue } from '../../../config/schema/validate.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { suggest } from '../../../core/suggest.js';
import { appProps } from './schema.js';
import type { KnativeAppProps } from './types.js';

/** The props without their bad values, so that the rest can be checked too. */
export function readProps(given: KnativeAppProps): { props: KnativeAppProps; problems: Problem[] } {
  const data = copyOf({ ...given }) as object;
  const { value = appProps.parse({ image: '', ...data }), issues } = takeOutInvalid(appProps, data);
  return { props: value as KnativeAppProps, problems: issues.map(propProblem) };
}

/** `readProps` has made a number of each time. */
export function secondsOf(time: Duration | number | undefined): number | undefined {
  return time as number | undefined;
}

export function holdsLazy(value: unknown): boolean {
  return value instanceof Lazy || (isPlain(value) && Object.values(value).some(holdsLazy));
}

function propProblem(issue: Issue): Problem {
  const known: unknown = issue.code === 'custom' && issue.params?.known;
  if (!Array.isArray(known)) return problemOf(issue, issue.message);
  const path = issue.path as KeyPath;
  return { path, message: 'there is no such prop', remedy: suggest(String(path.at(-1)), known as string[]) };
}
