import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from 'kubernetes-types/meta/v1.js';
import { ExplainedError, messageOf } from '../../core/errors.js';
import { isRecord } from '../../core/manifest.js';
import { MANAGER } from '../../core/markers.js';
import { parseJson } from '../../core/text.js';
import { ApiError, NO_ANSWER, NOT_SERVED, UNREACHABLE } from './api-error.js';
import type { KubectlProxy } from './proxy.js';

export interface ApiRequest {
  /** For an error, such as "read deployments". */
  readonly action: string;
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly path: string;
  readonly query?: Readonly<Record<string, string | undefined>>;
  readonly body?: object;
  readonly contentType?: string;
  readonly accept?: string;
}

export interface Limits {
  readonly timeoutMs: number;
  /** Stops the request, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Sends a request, and has `read` take its answer, all within the time limit. A failure is an ApiError. */
export async function send<Answer>(
  proxy: KubectlProxy,
  request: ApiRequest,
  { timeoutMs, signal }: Limits,
  read: (response: IncomingMessage) => Promise<Answer>,
): Promise<Answer> {
  signal?.throwIfAborted();
  const limit = new AbortController();
  const stop = (): void => limit.abort();
  const timer = setTimeout(stop, timeoutMs);
  signal?.addEventListener('abort', stop);
  try {
    for (;;) {
      const response = await proxy.send(
        { ...httpOf(request), signal: limit.signal },
        JSON.stringify(request.body),
      );
      const code = response.statusCode ?? 0;
      if (code < 300) return await read(response);
      const status = statusOf(code, await text(response));
      // The server has turned the request away unread, as it does while a new kind's cache fills.
      if (code !== 429) throw new ApiError(request.action, status);
      await sleep(1000 * (Number(response.headers['retry-after']) || 1), undefined, limit);
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof ExplainedError) throw error;
    const status = limit.signal.aborted ? NO_ANSWER : { reason: UNREACHABLE, message: messageOf(error) };
    throw new ApiError(request.action, status);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
}

export async function readJson<Answer>(response: IncomingMessage): Promise<Answer> {
  const answer = parseJson(await text(response));
  if (answer === undefined) throw new Error('the answer is not JSON');
  return answer as Answer;
}

function httpOf({ method, path, query = {}, body, contentType, accept }: ApiRequest): object {
  const given = Object.entries(query).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return {
    method,
    path: given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path,
    headers: {
      accept: accept ?? 'application/json, */*',
      'user-agent': MANAGER,
      // Without a length, Node sends the body of a DELETE unframed.
      ...(body && { 'content-type': contentType ?? 'application/json', 'transfer-encoding': 'chunked' }),
    },
  };
}

function statusOf(code: number, answer: string): Status {
  const parsed = parseJson(answer);
  const status: Status =
    isRecord(parsed) && parsed.kind === 'Status' ? parsed : plainStatus(code, answer.trim());
  const isUnknownPath = code === 404 && !status.details?.name;
  const message = status.message ?? `HTTP ${code}`;
  return { ...status, code, message, ...(isUnknownPath && { reason: NOT_SERVED }) };
}

/** kubectl's own failures come as text, as do those of a load balancer. A failed login is not tried again. */
function plainStatus(code: number, message: string): Status {
  if (message.includes('getting credentials')) return { reason: 'Unauthorized', message };
  return { reason: code >= 500 ? UNREACHABLE : undefined, message: message || undefined };
}
