import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { zipSync } from 'fflate';
import { create } from 'tar';
import { sha256Of } from '../../../../io/checksum.js';
import { assetOf, platformOf } from '../../../../installer/offline/tools/assets.js';
import { cli } from '../../../support/cli.js';
import { folderWith, readTree } from '../../../support/files.js';
import { privateCa } from '../../../support/private-ca.js';
import { programOnPath } from '../../../support/programs.js';
import { NO_PROXIES, serveFiles, startServer, truncated, type TestServer } from '../../../support/server.js';
import { describeUnless } from '../../../support/skip.js';

const here = platformOf({});
const ISTIO = '/istio/istio/releases/download';
const KN = '/knative/client/releases/download/knative-v1.22.0';
const ISTIOCTL = `${ISTIO}/1.29.2/${assetOf({ name: 'istioctl', version: '1.29.2', ...here }).file}`;

let files: Parameters<typeof serveFiles>[0];
let server: TestServer;
let cache: string;

function publishIstioctl(path: string, archive: Uint8Array) {
  files[path] = archive;
  files[`${path}.sha256`] = `${sha256Of(archive)} ${path.split('/').at(-1)}\n`;
}

function tarOf(content: Record<string, string>) {
  const cwd = folderWith(content);
  create({ cwd, file: join(cwd, 'archive'), gzip: true, sync: true }, Object.keys(content));
  return readFileSync(join(cwd, 'archive'));
}

function tools(args: string[], yaml = 'version: 1.22.0', more = {}) {
  const env = {
    ...NO_PROXIES,
    CDK8S_KNATIVE_CACHE: cache,
    CDK8S_KNATIVE_BASE_URL: `${server.url}/`,
    // With this, `cli` reuses a process.
    KUBECONFIG: join(cache, 'no-kubeconfig'),
    ...more,
  };
  return cli(['tools', ...args], { cwd: folderWith({ 'knative.yaml': yaml }), env });
}

beforeEach(async () => {
  const names = [`kn-${here.os}-${here.arch}`, 'kn-windows-amd64.exe'];
  files = Object.fromEntries(names.map((name) => [`${KN}/${name}`, `I am ${name}`]));
  files[`${KN}/checksums.txt`] = names.map((name) => `${sha256Of(`I am ${name}`)}  ${name}\n`).join('');
  publishIstioctl(ISTIOCTL, tarOf({ istioctl: 'I am istioctl' }));
  server = await serveFiles(files);
  cache = folderWith();
});
afterEach(() => server.stop());

describe('tools', () => {
  test('puts both where apply looks, executable, and needs no third-party manifest', async () => {
    const yaml = `version: 1.22.0\ningress: {istio: {install: manifest, manifest: {source: "${server.url}/istio.yaml"}}}`;
    const { stdout, stderr } = await tools(['istioctl', 'kn', '-o', 'json'], yaml);
    const paths = [join(cache, 'tools/istioctl/1.29.2/istioctl'), join(cache, 'tools/kn/1.22.0/kn')];
    expect(stderr).toContain('Downloading istioctl 1.29.2');
    expect(JSON.parse(stdout).tools).toMatchObject(paths.map((path) => ({ path, status: 'downloaded' })));
    expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual([
      'I am istioctl',
      `I am kn-${here.os}-${here.arch}`,
    ]);
    expect(paths.map((path) => statSync(path).mode & 0o111)).toEqual([0o111, 0o111]);
    expect(server.requests.map(({ url }) => url)).not.toContain('/istio.yaml');
  });

  test('downloads again only what was damaged since', async () => {
    await tools([]);
    writeFileSync(join(cache, 'tools/istioctl/1.29.2/istioctl'), 'I am');
    expect((await tools([])).stdout).toMatch(/^istioctl +1\.29\.2 +downloaded .*\nkn +1\.22\.0 +cached /);
  });

  test("keeps another machine's tools apart, and follows a pinned Istio", async () => {
    publishIstioctl(
      `${ISTIO}/1.29.0/istioctl-1.29.0-win-amd64.zip`,
      zipSync({ 'istioctl.exe': Buffer.from('I am an exe') }),
    );
    await tools(
      ['--os', 'windows', '--arch', 'amd64'],
      'version: 1.22.0\ningress: {istio: {version: 1.29.0}}',
    );
    expect(readTree(cache)).toMatchObject({
      'tools-windows-amd64/istioctl/1.29.0/istioctl.exe': 'I am an exe',
      'tools-windows-amd64/kn/1.22.0/kn.exe': 'I am kn-windows-amd64.exe',
    });
    expect(existsSync(join(cache, 'tools'))).toBe(false);
  });

  test('--from adds the istioctl of every step of the upgrade, the Istio that Knative skipped too', async () => {
    for (const minor of ['1.22', '1.23', '1.24']) {
      for (let patch = 0; patch < 10; patch++) {
        publishIstioctl(ISTIOCTL.replaceAll('1.29.2', `${minor}.${patch}`), files[ISTIOCTL] as Buffer);
      }
    }
    const { stdout } = await tools(['istioctl', '--from', '1.15'], 'version: "1.17"');
    expect(String(stdout).match(/(?<=^istioctl +)1\.\d+/gm)).toEqual(['1.22', '1.23', '1.24']);
  });

  test.each([
    ['a truncated download', () => (files[ISTIOCTL] = truncated), 2, /cut short[^]*--base-url/],
    ['a corrupt download', () => (files[ISTIOCTL] = tarOf({ istioctl: 'other' })), 1, /fails its checksum/],
    [
      'a missing checksum file',
      () => delete files[`${ISTIOCTL}.sha256`],
      2,
      /\.sha256: the answer was HTTP 404/,
    ],
    [
      'a page in place of the checksums',
      () => (files[`${ISTIOCTL}.sha256`] = '<html>'),
      1,
      /holds no checksum/,
    ],
    [
      'an archive without the program',
      () => publishIstioctl(ISTIOCTL, tarOf({ other: '' })),
      2,
      /holds no istioctl/,
    ],
  ])('keeps nothing of %s', async (_name, spoil, exitCode, message) => {
    spoil();
    const result = await tools(['istioctl', '--base-url', `http://me:secret@${server.host}`]);
    expect(result).toMatchObject({ exitCode, stdout: '', stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toContain('secret');
    expect(readTree(cache)).toEqual({});
  });
});

describeUnless(programOnPath('openssl').missing)('tools behind a proxy', () => {
  test('tunnels to an HTTPS server with a private CA', async () => {
    const { caFile, certFile, keyFile } = privateCa();
    const tls = createServer({ cert: readFileSync(certFile), key: readFileSync(keyFile) });
    const origin = await startServer((request, response) => response.end(files[request.url!]), tls);
    const tunnels: unknown[] = [];
    server.server.on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, connect(origin.port, '127.0.0.1'), socket, () => undefined);
    });
    const env = { HTTPS_PROXY: server.url, NODE_EXTRA_CA_CERTS: caFile };
    const { stdout } = await tools(['kn', '--base-url', `https://${origin.host}`], undefined, env);
    await origin.stop();
    expect(stdout).toMatch(/^kn +1\.22\.0 +downloaded/);
    expect(tunnels).toEqual([origin.host, origin.host]);
  });
});
