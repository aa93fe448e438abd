import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { STATUS_CODES } from 'node:http';
import { rootCertificates } from 'node:tls';
import type { Dispatcher } from 'undici';
import { codeOf, messageOf } from '../../../core/errors.js';
import { DOCKER_HUB, type ImageReference } from '../../../core/image.js';
import { isRecord } from '../../../core/manifest.js';
import { parseJson } from '../../../core/text.js';
import { proxyOptions } from '../../../io/download/proxy.js';
import { explainFailure } from './failure.js';
import { INDEX_TYPE, parseManifest } from './layout.js';
import { loginTo } from './logins.js';

export interface ReferrersOptions {
  readonly caBundle?: string;
  /** True for a registry that may show any certificate. */
  isInsecure(registry: string): boolean;
  /** True for one that may be sent a login over plain HTTP. */
  mayBePlain(registry: string): boolean;
  readonly signal?: AbortSignal;
}

interface Response {
  readonly status: number;
  readonly headers: Dispatcher.ResponseData['headers'];
  readonly text: string;
}

const TIMEOUT_MS = 60_000;
const MOST_PAGES = 100;
const LARGEST_PAGE = 4 * 2 ** 20;
/** What registries without the API answer. */
const NO_API = [400, 404, 405, 406, 501];

/** Asks registries for an image's OCI referrers, which neither crane nor skopeo can. Call `close` at the end. */
export class ReferrersApi {
  private readonly agents = new Map<string, Promise<Dispatcher>>();
  private readonly plain = new Set<string>();
  /** By registry and scope. */
  private readonly authorizations = new Map<string, string>();

  constructor(private readonly options: ReferrersOptions) {}

  /** The digests of the manifests whose subject is `digest`; undefined from a registry without the API. */
  list(image: ImageReference, digest: string): Promise<string[] | undefined> {
    return this.at(image, `referrers/${digest}`, (url) => this.readPages(image, url));
  }

  /** Writes the list of referrers for a registry without the API. */
  putIndex(image: ImageReference, index: string): Promise<void> {
    return this.at(image, `manifests/${image.tag}`, async (url) => {
      const { status } = await this.sendAsUser(image, url, index);
      if (status !== 201) throw unexpected(status);
    });
  }

  async close(): Promise<void> {
    for (const agent of this.agents.values()) await (await agent).destroy();
  }

  /** Runs `work` on the URL of a path in the image's repository. Throws `CopyFailed`. */
  private async at<Result>(
    image: ImageReference,
    path: string,
    work: (url: URL) => Promise<Result>,
  ): Promise<Result> {
    const wasPlain = this.plain.has(image.registry);
    const host = image.registry === DOCKER_HUB ? 'registry-1.docker.io' : image.registry;
    try {
      return await work(new URL(`${wasPlain ? 'http' : 'https'}://${host}/v2/${image.repository}/${path}`));
    } catch (error) {
      this.options.signal?.throwIfAborted();
      const code = codeOf(error) ?? '';
      if (code !== 'ERR_SSL_WRONG_VERSION_NUMBER' || wasPlain) {
        // In the words of Go's errors, by which failures are told apart.
        const sign = /CERT|VERIFY/.test(code)
          ? 'x509: '
          : /ENOTFOUND|ECONNREFUSED|CONNECT_TIMEOUT/.test(code)
            ? 'dial tcp: '
            : '';
        throw explainFailure('its referrers API', sign + messageOf(error), [image.registry]);
      }
      // crane and skopeo have reached it, and what a list names is checked by its digest.
      this.plain.add(image.registry);
      return this.at(image, path, work);
    }
  }

  private async readPages(image: ImageReference, first: URL): Promise<string[] | undefined> {
    const digests: string[] = [];
    for (let url = first, page = 0; page < MOST_PAGES && url.origin === first.origin; page++) {
      const { status, headers, text } = await this.sendAsUser(image, url);
      if (NO_API.includes(status) && page === 0) return undefined;
      if (status !== 200) throw unexpected(status);
      const { manifests } = parseManifest(text) ?? {};
      // A proxy in front of a registry may answer any unknown path with a page of its own.
      if (!manifests && page === 0) return undefined;
      digests.push(...(manifests ?? []).map((manifest) => manifest.digest));
      const [, next] = /<([^>]+)>\s*;\s*rel="?next/.exec(String(headers.link)) ?? [];
      if (!next) return digests;
      url = new URL(next, url);
    }
    throw new Error('the list leads to another host, or has no end');
  }

  /** A GET, or with a body a PUT. */
  private async sendAsUser(
    { registry, repository }: ImageReference,
    url: URL,
    body?: string,
  ): Promise<Response> {
    const scope = `repository:${repository}:${body ? 'pull,push' : 'pull'}`;
    const key = `${registry} ${scope}`;
    const response = await this.send(registry, url, this.authorizations.get(key), body);
    if (response.status !== 401) return response;
    const authorization = await this.answer(
      String(response.headers['www-authenticate']),
      registry,
      scope,
      url,
    );
    if (authorization) this.authorizations.set(key, authorization);
    return this.send(registry, url, authorization, body);
  }

  /** The `Authorization` that a challenge asks for: the login itself, or a token fetched with it. */
  private async answer(
    challenge: string,
    registry: string,
    scope: string,
    url: URL,
  ): Promise<string | undefined> {
    const field = (name: string): string | undefined =>
      new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1];
    const realm = /^bearer/i.test(challenge) ? new URL(field('realm') ?? '', url) : undefined;
    const isSafe =
      [url, realm ?? url].every(({ protocol }) => protocol === 'https:') || this.options.mayBePlain(registry);
    const login = isSafe ? await loginTo(registry, this.options.signal) : undefined;
    const basic = login && `Basic ${login}`;
    if (!realm) return basic;
    realm.searchParams.set('scope', scope);
    realm.searchParams.set('service', field('service') ?? registry);
    const answer = parseJson((await this.send(registry, realm, basic)).text);
    const token = isRecord(answer) && (answer.token ?? answer.access_token);
    return typeof token === 'string' ? `Bearer ${token}` : undefined;
  }

  private async send(
    registry: string,
    url: URL,
    authorization?: string,
    content?: string,
  ): Promise<Response> {
    const key = `${registry} ${url.origin}`;
    const agent = this.agents.get(key) ?? this.agentFor(registry, url);
    this.agents.set(key, agent);
    const { statusCode, headers, body } = await (
      await agent
    ).request({
      method: content ? 'PUT' : 'GET',
      body: content,
      origin: url.origin,
      path: url.pathname + url.search,
      headers: {
        [content ? 'content-type' : 'accept']: INDEX_TYPE,
        'user-agent': 'cdk8s-knative',
        ...(authorization && { authorization }),
      },
      signal: this.options.signal,
    });
    return { status: statusCode, headers, text: await body.text() };
  }

  private async agentFor(registry: string, url: URL): Promise<Dispatcher> {
    const { EnvHttpProxyAgent, interceptors } = (await import('undici')).default;
    const { caBundle } = this.options;
    // A list of CAs replaces all of Node's own.
    const extra = caBundle && process.env.NODE_EXTRA_CA_CERTS;
    const extras = extra && existsSync(extra) ? [await readFile(extra, 'utf8')] : [];
    const tls = {
      ...(caBundle && { ca: [...rootCertificates, ...extras, caBundle] }),
      rejectUnauthorized: !this.options.isInsecure(registry),
    };
    const limits = { headersTimeout: TIMEOUT_MS, bodyTimeout: TIMEOUT_MS, maxResponseSize: LARGEST_PAGE };
    return new EnvHttpProxyAgent({
      ...proxyOptions(url),
      ...limits,
      proxyTunnel: false,
      connect: tls,
      requestTls: tls,
    }).compose(interceptors.redirect({ maxRedirections: 5 }));
  }
}

function unexpected(status: number): Error {
  return new Error(`HTTP ${status} ${STATUS_CODES[status]}`);
}
