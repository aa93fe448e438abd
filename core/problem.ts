import { CannotRun } from './errors.js';

/** Where a value stands in a configuration, such as `['ingress', 'service', 'externalIPs', 0]`. */
export type KeyPath = readonly (string | number)[];

/** Something wrong with one value of a configuration. */
export interface Problem {
  readonly path: KeyPath;
  readonly message: string;
  readonly remedy: string;
  /** `file:line`, when the value came from a file. */
  readonly location?: string;
}

export class InvalidConfiguration extends CannotRun {
  constructor(readonly problems: readonly Problem[]) {
    super(problems.map(formatProblem).join('\n'));
  }
}

/** The error for a single problem. */
export function invalidAt(path: KeyPath, message: string, remedy: string): InvalidConfiguration {
  return new InvalidConfiguration([{ path, message, remedy }]);
}

export function formatProblem({ location, path, message, remedy }: Problem): string {
  const heading = [location, formatPath(path), message].filter(Boolean).join(': ');
  return `${heading}\n  ${remedy}`;
}

export function formatPath(path: KeyPath): string {
  return path
    .map((key, index) => {
      if (typeof key === 'number') return `[${key}]`;
      if (!/^[\w-]+$/.test(key)) return `[${JSON.stringify(key)}]`;
      return index === 0 ? key : `.${key}`;
    })
    .join('');
}

/** In the order of their files and lines, each once. */
export function sortProblems(problems: readonly Problem[]): Problem[] {
  const distinct = new Map(problems.map((problem) => [formatProblem(problem), problem]));
  return [...distinct.values()].sort((a, b) =>
    (a.location ?? '').localeCompare(b.location ?? '', 'en', { numeric: true }),
  );
}
