import { listed } from '../../core/text.js';
import { groupBy } from '../kube/lists.js';

const MOST_SUBJECTS = 6;

/** A problem whose cause is known, and may be that of many others. */
export interface Explained {
  /** Such as `cannot pull from registry.example.com: not found`. */
  readonly cause: string;
  /** What it affects, such as an image. */
  readonly subject: string;
  /** Who needs that. */
  readonly owner: string;
  /** Waiting will not help. */
  readonly isLasting: boolean;
  readonly remedy: string;
}

/** Something that a wait is waiting for. */
export type Problem = string | Explained;

export const isExplained = (problem: Problem): problem is Explained => typeof problem !== 'string';

/** A text for each cause, with what it affects below it, and then the other problems. */
export function describeProblems(problems: readonly Problem[]): string[] {
  const causes = [...groupBy(problems.filter(isExplained), ({ cause }) => cause)].map(([cause, same]) => {
    const subjects = [...groupBy(same, ({ subject }) => subject)];
    const lines = subjects
      .slice(0, MOST_SUBJECTS)
      .map(([subject, all]) => `${subject} (${listed(all.map(({ owner }) => owner))})`);
    if (subjects.length > lines.length) lines.push(`and ${subjects.length - lines.length} more`);
    return [cause, ...lines].join('\n  ');
  });
  return [...causes, ...problems.filter((problem) => typeof problem === 'string')];
}
