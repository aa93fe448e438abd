import { redact } from '../../core/disclosure/redact.js';
import { ExplainedError, messageOf } from '../../core/errors.js';
import { printable } from '../../core/text.js';
import {
  NoEvidence,
  notApplicable,
  NotApplicable,
  skip,
  warn,
  type Check,
  type Outcome,
  type Status,
} from '../engine/check.js';
import { ApiError } from '../kube/api-error.js';

/** What a check found. The first four keys are a public contract. */
export interface CheckResult {
  readonly id: string;
  readonly status: Status;
  readonly message: string;
  /** Empty when there is nothing to do. */
  readonly remedy: string;
  /** What the cluster showed. */
  readonly evidence?: readonly string[];
  /** The id of the finding that this one is a symptom of. */
  readonly causedBy?: string;
  /** False for a check that was skipped because it does not concern this install. */
  readonly applies?: false;
}

/** Runs a check. One that cannot read what it needs is skipped, one that throws is a warning, and neither stops the others. */
export async function outcomeOf<Context>(check: Check<Context>, context: Context): Promise<Outcome> {
  try {
    return await check.run(context);
  } catch (error) {
    if (error instanceof ApiError) return { ...skip(error.message), remedy: error.remedy };
    if (error instanceof NotApplicable) return notApplicable(error.message);
    if (error instanceof NoEvidence) return skip(error.message);
    // An interrupt, or a connection that is gone.
    if (error instanceof ExplainedError) throw error;
    return warn(
      `this check broke off, so nothing is known of what it tests: ${redact(messageOf(error))}`,
      'This is a fault in cdk8s-knative. Please report it, and look by hand at what the check is about.',
    );
  }
}

/** An outcome that is safe to print. A check masks what it quotes, so only control characters are left to remove. */
export function resultOf(
  id: string,
  { status, message, remedy = '', evidence = [], applies }: Outcome,
): CheckResult {
  return {
    id,
    status,
    message: printable(message),
    remedy: printable(remedy),
    ...(applies === false && { applies }),
    ...(evidence.length > 0 && { evidence: [...new Set(evidence.map(printable))] }),
  };
}

/** True for a check that the cluster kept from running, as it does when a right is missing. */
export const couldNotRun = ({ status, remedy }: CheckResult): boolean => status === 'skip' && remedy !== '';
