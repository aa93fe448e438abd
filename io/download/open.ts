import type { Dispatcher } from 'undici';
import { DownloadFailed, explain, explainStatus } from './failure.js';
import { proxyFor } from './proxy.js';
import { basicAuthorization, isUrl } from './url.js';

export interface OpenOptions {
  /** Stops the download, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** How long the server may stay silent. */
  readonly stallMs?: number;
}

export interface OpenResponse {
  readonly body: AsyncIterable<Buffer>;
  readonly size?: number;
  readonly close: () => Promise<void>;
}

const STALL_MS = 30_000;
const MOST_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

/** Follows redirects to the body of `url`. Its user and password go to its own origin only. */
export async function openUrl(url: string, options: OpenOptions): Promise<OpenResponse> {
  if (!isUrl(url) || !URL.canParse(url)) {
    const remedy =
      'Start it with http:// or https://, and percent-encode any special character of a password.';
    throw new DownloadFailed(url, 'it is not a valid URL', remedy);
  }
  const first = new URL(url);
  let current = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const authorization = current.origin === first.origin ? basicAuthorization(first) : undefined;
    const { statusCode, headers, body, close } = await get(url, current, authorization, options);
    if (statusCode === 200) return { body, size: Number(headers['content-length']) || undefined, close };
    await close();
    if (!REDIRECTS.includes(statusCode)) throw explainStatus(url, statusCode);
    current = redirectTarget(url, current, headers.location);
  }
  throw new DownloadFailed(url, `it redirects more than ${MOST_REDIRECTS} times`, 'Check the URL.');
}

function redirectTarget(url: string, from: URL, location: unknown): URL {
  const to =
    typeof location === 'string' && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (!to || !isUrl(to.href)) throw new DownloadFailed(url, 'it redirects to no valid URL', 'Check the URL.');
  if (from.protocol === 'https:' && to.protocol === 'http:') {
    throw new DownloadFailed(
      url,
      'it redirects from HTTPS to plain HTTP',
      'Name the final URL, if you trust it.',
    );
  }
  return to;
}

async function get(
  asked: string,
  url: URL,
  authorization: string | undefined,
  { signal, stallMs = STALL_MS }: OpenOptions,
): Promise<Dispatcher.ResponseData & Pick<OpenResponse, 'close'>> {
  const proxy = proxyFor(url);
  const dispatcher = await dispatcherFor(proxy, stallMs);
  const close = (): Promise<void> => dispatcher.destroy();
  try {
    const response = await dispatcher.request({
      method: 'GET',
      origin: url.origin,
      path: url.pathname + url.search,
      headers: { 'user-agent': 'cdk8s-knative', ...(authorization && { authorization }) },
      signal,
    });
    // Closing a body that nobody reads raises an error on it.
    response.body.on('error', () => undefined);
    return { ...response, close };
  } catch (error) {
    await close();
    signal?.throwIfAborted();
    throw explain(asked, error, proxy && `(through the proxy ${proxy.host})`);
  }
}

async function dispatcherFor(proxy: URL | undefined, stallMs: number): Promise<Dispatcher> {
  // Loaded here, because most runs download nothing.
  const { Agent, Pool, ProxyAgent } = (await import('undici')).default;
  const timeouts = { headersTimeout: stallMs, bodyTimeout: stallMs };
  if (!proxy) return new Agent(timeouts);
  return new ProxyAgent({
    ...timeouts,
    uri: proxy.origin,
    token: basicAuthorization(proxy),
    // Proxies commonly allow CONNECT to port 443 alone.
    proxyTunnel: false,
    clientFactory: (origin, options) => new Pool(origin, { ...options, ...timeouts }),
  });
}
