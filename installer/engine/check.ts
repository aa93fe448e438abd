export type Status = 'pass' | 'warn' | 'fail' | 'skip';

export interface Outcome {
  readonly status: Status;
  readonly message: string;
  /** What the cluster showed. */
  readonly evidence?: readonly string[];
  /** False for a check that was skipped because it does not concern this install. */
  readonly applies?: false;
  readonly remedy?: string;
  /** The workloads that a fault concerns, as `namespace/name`. They tie a symptom to its cause. */
  readonly workloads?: readonly string[];
  /** The workloads whose trouble leads to this fault, where those are not the ones that it concerns. */
  readonly because?: readonly string[];
}

export interface Check<Context> {
  /** Stable: users waive checks and match output by it. */
  readonly id: string;
  /** What holds when it passes, for the table in the docs. */
  readonly about: string;
  /** The checks whose failure can explain this one's. */
  readonly symptomOf?: readonly string[];
  run(context: Context): Outcome | Promise<Outcome>;
}

type Details = Pick<Outcome, 'evidence' | 'workloads'>;

export const pass = (message: string): Outcome => ({ status: 'pass', message });
export const skip = (message: string): Outcome => ({ status: 'skip', message });

export const notApplicable = (message: string): Outcome => ({ ...skip(message), applies: false });

export function warn(message: string, remedy: string, details?: Details): Outcome {
  return { status: 'warn', message, remedy, ...details };
}

export function fail(message: string, remedy: string, details?: Details): Outcome {
  return { status: 'fail', message, remedy, ...details };
}

export const isFault = ({ status }: { status: Status }): boolean => status === 'fail' || status === 'warn';

/** Thrown where a check finds that it has nothing to judge by. The check is then skipped. */
export class NoEvidence extends Error {}

/** Thrown where a check finds that it does not concern this install. */
export class NotApplicable extends Error {}
