import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { messageOf, Refused } from '../../../core/errors.js';
import { printable } from '../../../core/text.js';
import type { Cluster } from '../../kube/cluster.js';
import { LOOPBACK, withPortForward } from '../../kube/port-forward.js';
import { Deadline, pause } from '../../kube/retry.js';
import { slashName } from '../../knative/gateways.js';
import {
  gatewayFor,
  portOf,
  publicEndpoint,
  requirePublic,
  type Endpoint,
  type SmokeContext,
} from './route.js';

// A gateway may learn a route a moment after it is Ready. An error that lasts longer is a real one.
const RETRY_MS = 15_000;
// Long enough for a cold start.
const REQUEST_TIMEOUT_MS = 90_000;
const SHORTEST_TRY_MS = 5000;

export interface CallOptions {
  /** Calls the public address, and not a forwarded port. */
  readonly external?: boolean;
  /** The public address, when neither DNS nor the gateway's Service has the right one. */
  readonly address?: { readonly host: string; readonly port?: number };
}

export interface Call {
  /** How the request got to the gateway. */
  readonly via: string;
  readonly status: number;
  readonly body: string;
}

/** Calls a URL through the gateway, until it answers with success. */
export async function call(
  url: URL,
  { external, address }: CallOptions,
  context: SmokeContext,
  deadline: Deadline,
): Promise<Call> {
  if (external || address) {
    requirePublic(url);
    const endpoint = address
      ? { host: address.host, port: address.port ?? portOf(url) }
      : await publicEndpoint(url, context);
    const host = endpoint.host.includes(':') ? `[${endpoint.host}]` : endpoint.host;
    return getWithRetry(url, endpoint, `${host}:${endpoint.port}`, context, deadline);
  }
  const gateway = await gatewayFor(url, context);
  const target = { ...gateway, port: portOf(url), timeoutMs: timeFor(deadline) };
  return withPortForward(context.snapshot.cluster, target, (port) =>
    getWithRetry(url, { host: LOOPBACK, port }, `a port-forward to ${slashName(gateway)}`, context, deadline),
  );
}

/** Sends one request, in the time that `deadline` allows. */
export async function send(
  url: URL,
  endpoint: Endpoint,
  { options: { signal: interrupt } }: Cluster,
  deadline: Deadline,
  message?: Message,
): Promise<Answer> {
  // Not AbortSignal.timeout: inside AbortSignal.any, Node 20 may collect it before it fires.
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), timeFor(deadline));
  const answer = await ask(
    url,
    endpoint,
    AbortSignal.any([limit.signal, interrupt ?? limit.signal]),
    message,
  );
  clearTimeout(timer);
  interrupt?.throwIfAborted();
  return answer;
}

export function timeFor(deadline: Deadline): number {
  return Math.min(REQUEST_TIMEOUT_MS, Math.max(deadline.remaining, SHORTEST_TRY_MS));
}

async function getWithRetry(
  url: URL,
  endpoint: Endpoint,
  via: string,
  { snapshot: { cluster }, progress }: SmokeContext,
  deadline: Deadline,
): Promise<Call> {
  const retrying = new Deadline(Math.min(RETRY_MS, deadline.remaining));
  for (let attempt = 0; ; attempt++) {
    const answer = await send(url, endpoint, cluster, deadline);
    const { status = 0, text, distrust } = answer;
    if (status >= 200 && status < 300) {
      if (distrust) progress.warn(`clients may not trust the certificate of ${url.hostname}: ${distrust}`);
      return { via, status, body: text };
    }
    if (retrying.hasPassed) {
      throw new Refused(`${url.origin}, called through ${via}, ${describeAnswer(answer)}`, remedyFor(answer));
    }
    await pause(cluster.options.signal, attempt);
  }
}

export function describeAnswer({ status, text }: Answer): string {
  return status ? `answered ${status}${text && `: ${text}`}` : `did not answer: ${text}`;
}

function remedyFor({ status }: Answer): string {
  if (!status) return 'Check the route to the gateway: its address, firewalls and its pods.';
  if (status === 404)
    return 'The gateway has no route for this name. Check that it is the gateway that Knative uses.';
  if (status === 401 || status === 403) return 'An authorization policy refuses the request.';
  return 'The gateway cannot reach the activator or the pod. Check NetworkPolicies, mTLS and the cluster domain.';
}

const LONGEST_BODY = 200;

export interface Answer {
  /** Absent when no answer came. */
  readonly status?: number;
  /** The start of the body, or why no answer came. */
  readonly text: string;
  /** Why a client would not trust the certificate. */
  readonly distrust?: string;
}

/** What a POST carries. */
export interface Message {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

/** Asks `endpoint` for `url`, as if the URL's name led there. It follows no redirect and uses no proxy. */
function ask(url: URL, endpoint: Endpoint, signal: AbortSignal, message?: Message): Promise<Answer> {
  const headers = { ...message?.headers, host: url.host };
  const method = message ? 'POST' : 'GET';
  const options = { ...endpoint, method, path: url.pathname, headers, signal, agent: false };
  // Nothing secret is sent, and a private or pending certificate is worth a warning, not a failure.
  const tls = { rejectUnauthorized: false, servername: isIP(url.hostname) ? undefined : url.hostname };
  return new Promise((resolve) => {
    const request = url.protocol === 'https:' ? httpsRequest({ ...options, ...tls }) : httpRequest(options);
    request.on('error', (error) =>
      resolve({ text: signal.aborted ? 'no answer in time' : messageOf(error) }),
    );
    request.on('response', (response) => {
      const distrust = (response.socket as Partial<TLSSocket>).authorizationError?.toString();
      let body = '';
      response.setEncoding('utf8').on('data', (chunk: string) => {
        body += chunk;
        if (body.length > LONGEST_BODY) response.destroy();
      });
      response.on('close', () =>
        resolve({ status: response.statusCode, text: printable(body.slice(0, LONGEST_BODY)), distrust }),
      );
    });
    request.end(message?.body);
  });
}
