import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { sha256Of } from '../../io/checksum.js';
import { download, downloadBytes } from '../../io/download/index.js';
import { folderWith, readTree } from '../support/files.js';
import { privateCa } from '../support/private-ca.js';
import { programOnPath } from '../support/programs.js';
import { NO_PROXIES, serveFiles, startServer, truncated, type TestServer } from '../support/server.js';
import { describeUnless } from '../support/skip.js';

const servers: TestServer[] = [];
const serve = async (files: Parameters<typeof serveFiles>[0]) => {
  servers.push(await serveFiles(files));
  return servers.at(-1)!;
};
const redirectTo =
  (location: string): RequestListener =>
  (_request, response) =>
    response.writeHead(302, { location }).end();
const silentAfterAPart: RequestListener = (_request, response) => response.writeHead(200).write('a part');

beforeEach(() => void Object.assign(process.env, NO_PROXIES));
afterEach(() => Promise.all(servers.splice(0).map((server) => server.stop())));

describe('download', () => {
  test('writes the file, shows progress and returns the checksum', async () => {
    const content = 'x'.repeat(300_000);
    const { url } = await serve({ '/file': content });
    const folder = folderWith();
    const details: string[] = [];
    const sha256 = await download(`${url}/file`, join(folder, 'a/b'), {
      detail: (text) => details.push(text),
    });
    expect(sha256).toBe(sha256Of(content));
    expect(readTree(folder)).toEqual({ 'a/b': content });
    expect(details.at(-1)).toBe('0.3 of 0.3 MB');
  });

  test.each([
    ['a truncated body', truncated, /cut short/],
    ['a server that stalls in the body', silentAfterAPart, /stalled/],
    ['a server that never answers', () => undefined, /stalled/],
    ['a missing file', undefined, /HTTP 404/],
    ['a redirect loop', redirectTo('/file'), /redirects in a circle/],
    [
      'a server that keeps failing',
      (_request: any, response: any) => response.writeHead(503).end(),
      /HTTP 503/,
    ],
    ['a redirect to a file', redirectTo('file:///nothing'), /no valid URL/],
  ])('keeps the earlier file after %s', async (_name, handler, message) => {
    const { url } = await serve({ '/file': handler as RequestListener });
    const folder = folderWith({ file: 'earlier' });
    const stallMs = message.source === 'stalled' ? 100 : undefined;
    await expect(download(`${url}/file`, join(folder, 'file'), { stallMs })).rejects.toThrow(message);
    expect(readTree(folder)).toEqual({ file: 'earlier' });
  });

  test("tries again after a server's error, and goes on where a body was cut", async () => {
    const answers: RequestListener[] = [
      (_request, response) => response.writeHead(503).end('busy'),
      (_request, response) =>
        response.writeHead(200, { 'content-length': 7 }).write('con', () => response.destroy()),
      (_request, response) => response.writeHead(206, { 'content-range': 'bytes 3-6/7' }).end('tent'),
    ];
    const { url, requests } = await serve({ '/file': (...args) => answers.shift()!(...args) });
    expect(String(await downloadBytes(`${url}/file`))).toBe('content');
    expect(requests.at(-1)!.headers.range).toBe('bytes=3-6');
  });

  test('stops on a signal, with its reason, and leaves nothing', async () => {
    const { url } = await serve({ '/file': silentAfterAPart });
    const [folder, controller, reason] = [folderWith(), new AbortController(), new Error('enough')];
    const options = { signal: controller.signal, detail: () => controller.abort(reason) };
    await expect(download(`${url}/file`, join(folder, 'file'), options)).rejects.toBe(reason);
    expect(readTree(folder)).toEqual({});
  });

  test('sends a password to its own origin only', async () => {
    const other = await serve({ '/file': 'content' });
    const own = await serve({ '/first': redirectTo('/second'), '/second': redirectTo(`${other.url}/file`) });
    expect(String(await downloadBytes(`http://me:p%40ss@${own.host}/first`))).toBe('content');
    const sent = [...own.requests, ...other.requests].map(({ headers }) => headers.authorization);
    expect(sent).toEqual([`Basic ${btoa('me:p@ss')}`, `Basic ${btoa('me:p@ss')}`, undefined]);
  });

  test('shows no credential of a URL that fails', async () => {
    const { host } = await serve({});
    await expect(downloadBytes(`http://me:secret@${host}/file?token=secret`)).rejects.toThrow(
      `could not download http://${host}/file: the answer was HTTP 404`,
    );
  });
});

describe('proxies', () => {
  test('a plain request goes to the proxy, with its password, unless NO_PROXY names the host', async () => {
    const origin = await serve({ '/file': 'direct' });
    const proxy = await serve({ [`${origin.url}/file`]: 'proxied' });
    process.env.HTTP_PROXY = `me:secret@${proxy.host}`;
    expect(String(await downloadBytes(`${origin.url}/file`))).toBe('proxied');
    expect(proxy.requests[0].headers['proxy-authorization']).toBe(`Basic ${btoa('me:secret')}`);
    for (const NO_PROXY of ['127.0.0.1', 'a.example, 127.0.0.0/8', 'localhost,*']) {
      Object.assign(process.env, { NO_PROXY });
      expect(String(await downloadBytes(`${origin.url}/file`))).toBe('direct');
    }
  });

  test("HTTPS asks the proxy for a tunnel, and a refusal does not show the proxy's password", async () => {
    const [origin, proxy] = [await serve({}), await serve({})];
    const asked: unknown[] = [];
    proxy.server.on('connect', (request, socket) => {
      asked.push(request.url);
      socket.end('HTTP/1.1 407 No\r\n\r\n');
    });
    process.env.https_proxy = `http://me:secret@${proxy.host}`;
    await expect(downloadBytes(`https://${origin.host}/file`)).rejects.toThrow(
      /: the proxy answered HTTP 407$/,
    );
    expect(asked).toEqual([origin.host]);
  });
});

describeUnless(programOnPath('openssl').missing)('TLS', () => {
  test('a private CA is refused, with the way to trust it', async () => {
    const { certFile, keyFile } = privateCa();
    const secure = createServer({ cert: readFileSync(certFile), key: readFileSync(keyFile) });
    servers.push(await startServer((_request, response) => response.end(), secure));
    await expect(downloadBytes(`https://${servers[0].host}/`)).rejects.toMatchObject({
      message: expect.stringContaining('not trusted'),
      remedy: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
    });
  });
});
