import { createWriteStream } from 'node:fs';
import { unescape } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import type { Dispatcher } from 'undici';
import { CannotRun, codeOf, messageOf } from '../../core/errors.js';
import { writeAtomically } from '../atomic.js';
import { sha256OfFile } from '../checksum.js';
import { proxyOptions } from './proxy.js';

export interface DownloadOptions {
  /** Stops the download, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** How long the server may stay silent. */
  readonly stallMs?: number;
  /** Gets a status line, such as `12.0 of 24.5 MB`. */
  readonly detail?: (text: string) => void;
}

const LARGEST_IN_MEMORY = 64 * 2 ** 20;

/** Streams `url` to `file`, which appears whole or not at all. Returns the SHA-256 of its bytes. */
export async function download(url: string, file: string, options: DownloadOptions = {}): Promise<string> {
  await writeAtomically(file, (partial) => pipeline(chunksOf(url, options), createWriteStream(partial)));
  return sha256OfFile(file, options.signal);
}

/** The bytes of a small file, such as a manifest or a list of checksums. */
export async function downloadBytes(url: string, options: DownloadOptions = {}): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunksOf(url, options)) {
    size += chunk.length;
    if (size > LARGEST_IN_MEMORY) throw new DownloadFailed(url, 'it is larger than 64 MiB', 'Check the URL.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** `12.0 of 24.5 MB`, or `12.0 MB` when the total is not known. */
export function formatMegabytes(done: number, total?: number): string {
  return `${[done, ...(total ? [total] : [])].map((bytes) => (bytes / 1e6).toFixed(1)).join(' of ')} MB`;
}

async function* chunksOf(url: string, options: DownloadOptions): AsyncGenerator<Buffer> {
  if (!isUrl(url) || !URL.canParse(url)) {
    const remedy =
      'Start it with http:// or https://, and percent-encode any special character of a password.';
    throw new DownloadFailed(url, 'it is not a valid URL', remedy);
  }
  const agent = await agentFor(new URL(url), options);
  let [received, size] = [0, 0];
  try {
    const { headers, body } = await get(url, agent, options);
    size = Number(headers['content-length']) || 0;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      received += chunk.length;
      options.detail?.(formatMegabytes(received, size));
      yield chunk;
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof DownloadFailed) throw error;
    throw explain(url, error, received ? `after ${received}${size ? ` of ${size}` : ''} bytes` : '');
  } finally {
    await agent.destroy();
  }
}

const STALL_MS = 30_000;
const MOST_REDIRECTS = 10;

/** It takes the environment's proxy, follows redirects, and tries again after a cut or a server's error. */
async function agentFor(url: URL, { stallMs = STALL_MS }: DownloadOptions): Promise<Dispatcher> {
  // Loaded here, because most runs download nothing.
  const { EnvHttpProxyAgent, interceptors, Pool } = (await import('undici')).default;
  const timeouts = { headersTimeout: stallMs, bodyTimeout: stallMs };
  return new EnvHttpProxyAgent({
    ...timeouts,
    ...proxyOptions(url),
    // Proxies commonly allow CONNECT to port 443 alone.
    proxyTunnel: false,
    clientFactory: (origin, options) => new Pool(origin, { ...options, ...timeouts }),
  }).compose(
    interceptors.retry({
      maxRetries: 2,
      minTimeout: 200,
      errorCodes: ['ECONNRESET', 'UND_ERR_SOCKET'],
      throwOnError: false,
    }),
    interceptors.redirect({ maxRedirections: MOST_REDIRECTS }),
  );
}

/** The URL's user and password go to its own origin only. */
async function get(
  url: string,
  agent: Dispatcher,
  { signal }: DownloadOptions,
): Promise<Dispatcher.ResponseData> {
  const { origin, pathname, search, username, password } = new URL(url);
  const login = (username || password) && Buffer.from(unescape(`${username}:${password}`)).toString('base64');
  const headers = { 'user-agent': 'cdk8s-knative', ...(login && { authorization: `Basic ${login}` }) };
  const response = await agent.request({ method: 'GET', origin, path: pathname + search, headers, signal });
  // Closing a body that nobody reads raises an error on it.
  response.body.on('error', () => undefined);
  const { statusCode, context } = response;
  const protocols = (context as { history: URL[] }).history.map(({ protocol }) => protocol);
  if (protocols.join('').includes('https:http:'))
    throw new DownloadFailed(
      url,
      'it redirects from HTTPS to plain HTTP',
      'Name the final URL, if you trust it.',
    );
  if (statusCode === 200) return response;
  if (protocols.length > MOST_REDIRECTS)
    throw new DownloadFailed(url, `it redirects more than ${MOST_REDIRECTS} times`, 'Check the URL.');
  const remedy = STATUS_REMEDIES[statusCode] ?? 'Run the command again later.';
  throw new DownloadFailed(url, `the answer was HTTP ${statusCode}`, remedy, statusCode);
}

export class DownloadFailed extends CannotRun {
  constructor(
    url: string,
    reason: string,
    remedy: string,
    /** The HTTP status, when the server answered. */
    readonly status?: number,
  ) {
    super(`could not download ${printableUrl(url)}: ${reason}`, remedy);
  }

  /** The same failure, with a second remedy. */
  withAlternative(alternative: string): CannotRun {
    return new CannotRun(this.message, `${this.remedy}\n${alternative}`);
  }
}

const CHECK_NETWORK = 'Check the network, and HTTPS_PROXY and NO_PROXY; then run the command again.';
const STATUS_REMEDIES: Readonly<Record<number, string>> = {
  401: 'Check the user and password in the URL.',
  403: 'Check that you may read it, and that no proxy or firewall blocks it.',
  404: 'Check the URL and the version.',
  407: 'Check the user and password in HTTPS_PROXY or HTTP_PROXY.',
};

/** Explains an error of the network. `where` says how far the download got. */
function explain(url: string, error: unknown, where = ''): DownloadFailed {
  const code = codeOf(error) ?? '';
  const failed = (reason: string, remedy = CHECK_NETWORK): DownloadFailed =>
    new DownloadFailed(url, `${reason} ${where}`.trim(), remedy);

  if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(code)) return failed('the download stalled');
  if (/^UND_ERR_(SOCKET|REQ_RETRY|RES_CONTENT_LENGTH_MISMATCH)$|^ECONNRESET$/.test(code)) {
    return failed('the download was cut short');
  }
  if (/^Redirect loop|^Invalid URL/.test(messageOf(error)))
    return failed('it redirects in a circle, or to no valid URL', 'Check the URL.');
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return failed(
      `its certificate is not trusted (${code})`,
      'If the server or your proxy has a private CA, name its PEM file in NODE_EXTRA_CA_CERTS.',
    );
  }
  const [, proxyStatus] = /^Proxy response \((\d+)\)/.exec(messageOf(error)) ?? [];
  if (proxyStatus)
    return failed(`the proxy answered HTTP ${proxyStatus}`, STATUS_REMEDIES[Number(proxyStatus)]);
  // A refusal at each of a host's addresses has a code but no message.
  return failed(messageOf(error).trim() || code);
}

export function isUrl(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

/** A URL without its user, password and query, any of which may be a credential. It need not be valid. */
export function printableUrl(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // An unescaped slash, "?" or "#" in a password makes the parser take the user for the host.
  const isAmbiguous = !parsed?.host || /^[^/]*\/\/[^/?#@]*:.*[/\\?#].*@/.test(url);
  if (isAmbiguous) return url.replace(/^(\w+:\/\/)?.*@/s, '$1').replace(/[?#].*/s, '');
  return `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
}
