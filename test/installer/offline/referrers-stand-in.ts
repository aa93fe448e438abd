import { createHash } from 'node:crypto';
import { request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { PASSWORD, USER, type Registry } from '../../support/registry.js';
import { startServer } from '../../support/server.js';

const INDEX = 'application/vnd.oci.image.index.v1+json';
const TOKEN = 'token-of-the-stand-in';

/**
 * Adds to a plain-HTTP registry what docker-registry lacks: OCI's referrers API, with one entry a page, and tokens
 * that a login buys.
 */
export async function withReferrersApi(registry: Registry) {
  const referrers = new Map<string, Map<string, object>>();
  const control = { status: undefined as number | undefined };
  const server = await startServer(async (request, response) => {
    const { method, headers } = request;
    const url = new URL(request.url!, server.url);
    if (url.pathname === '/token') {
      const isKnown = headers.authorization === `Basic ${btoa(`${USER}:${PASSWORD}`)}`;
      return response.writeHead(isKnown ? 200 : 401).end(JSON.stringify(isKnown ? { token: TOKEN } : {}));
    }
    if (headers.authorization !== `Bearer ${TOKEN}`)
      return response
        .writeHead(401, { 'www-authenticate': `Bearer realm="${server.url}/token",service="test"` })
        .end();
    if (url.pathname.includes('/referrers/')) {
      if (control.status) return response.writeHead(control.status).end();
      const all = [...(referrers.get(url.pathname)?.values() ?? [])];
      // cosign reads one page only.
      const size = headers['user-agent'] === 'cdk8s-knative' ? 1 : all.length;
      const from = Number(url.searchParams.get('from'));
      const link =
        from + size < all.length ? { link: `<${url.pathname}?from=${from + size}>; rel="next"` } : {};
      const page = { schemaVersion: 2, mediaType: INDEX, manifests: all.slice(from, from + size) };
      return response.writeHead(200, { 'content-type': INDEX, ...link }).end(JSON.stringify(page));
    }
    const body = await buffer(request).catch(() => Buffer.alloc(0));
    if (method === 'PUT' && url.pathname.includes('/manifests/')) remember(url.pathname, body);
    forward(`http://${registry.host}${request.url}`, { method, headers, agent: false }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  });

  function remember(path: string, body: Buffer) {
    const { subject, mediaType, artifactType, config, annotations } = JSON.parse(body.toString());
    if (!subject) return;
    const key = path.replace(/manifests\/[^/]+$/, `referrers/${subject.digest}`);
    const digest = `sha256:${createHash('sha256').update(body).digest('hex')}`;
    const entry = {
      mediaType,
      digest,
      size: body.length,
      artifactType: artifactType ?? config.mediaType,
      annotations,
    };
    referrers.set(key, (referrers.get(key) ?? new Map()).set(digest, entry));
  }

  /** `answerWith` gives each request for referrers that status, until it is called with none. */
  return { ...server, answerWith: (status?: number) => void (control.status = status) };
}
