import type { Status } from 'kubernetes-types/meta/v1.js';
import { CannotRun, orError } from '../../core/errors.js';

/** The Status of a request that got no answer before its deadline. */
export const NO_ANSWER: Status = { reason: 'NoAnswer', message: 'the cluster did not answer in time' };

/** The reason of a request that did not get to the API server. */
export const UNREACHABLE = 'Unreachable';

/** The reason of a request for a kind that the API server does not serve, or not yet. */
export const NOT_SERVED = 'NotServed';

const TRANSIENT_REASONS = [
  NO_ANSWER.reason,
  UNREACHABLE,
  NOT_SERVED,
  'Conflict',
  'InternalError',
  'ServerTimeout',
];
const TRANSIENT_CODES = [429, 502, 503, 504];
const TRANSIENT_MESSAGES = /etcdserver:|being terminated|is terminating|is being deleted/;

/** A request that failed. `status` is the API server's, or one of the three above where it gave none. */
export class ApiError extends CannotRun {
  /** `action` is such as "read deployments". `others` failed in the same batch. */
  constructor(
    readonly action: string,
    readonly status: Status,
    readonly others: readonly ApiError[] = [],
    remedy?: string,
  ) {
    super(
      [`cannot ${action}: ${status.message}`, ...others.map(({ message }) => message)].join('\n'),
      remedy ??
        (status.code === 403
          ? `Run this as a user who may ${action.split(' ')[0]} it.`
          : status.reason === NOT_SERVED
            ? 'Install the CRD of that kind first, or correct the apiVersion and the kind.'
            : 'Check the connection and your rights with `cdk8s-knative check`.'),
    );
  }

  /** Such as `NotFound` or `Forbidden`. */
  get reason(): string {
    return this.status.reason ?? '';
  }

  /** What the API server said. */
  get detail(): string {
    return this.status.message ?? '';
  }

  get timedOut(): boolean {
    return this.reason === NO_ANSWER.reason;
  }

  /** True when the API server is away or busy, or something that the request needs is on its way in or out. */
  get isTransient(): boolean {
    return (
      TRANSIENT_REASONS.includes(this.reason) ||
      TRANSIENT_CODES.includes(this.status.code ?? 0) ||
      TRANSIENT_MESSAGES.test(this.detail)
    );
  }

  /** True when an admission webhook refused the request, or could not be asked. */
  get isFromWebhook(): boolean {
    return /failed calling webhook|denied the request/.test(this.detail);
  }
}

/** The error of a request, or undefined when it succeeds. */
export function failureOf(request: Promise<unknown>): Promise<ApiError | undefined> {
  const succeeded = request.then(() => undefined);
  return orError(ApiError, succeeded);
}

/** False for a lost connection. An aggregated API that is down answers 503 in plain text, which looks like one. */
export function isAnswer({ reason, status }: ApiError): boolean {
  return reason !== UNREACHABLE || status.code === 503;
}

/** For what a user may lack the right to read. */
export const FORBIDDEN: readonly string[] = ['Forbidden'];

/** For what only explains or tidies up, or has a safe fallback. */
export const ANY_FAILURE = 'any failure';

/** Undefined in place of a failure that has one of `reasons`. */
export async function ignoring<Value>(
  reasons: readonly string[] | typeof ANY_FAILURE,
  request: Promise<Value>,
): Promise<Value | undefined> {
  const failure = await failureOf(request);
  return failure && (reasons === ANY_FAILURE || reasons.includes(failure.reason)) ? undefined : request;
}

/** A missing right. An admission rule that refuses an object answers with the same code. */
export const isForbidden = ({ detail }: ApiError): boolean => /is forbidden: User "/.test(detail);
