import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { cachePath } from '../../io/cache.js';
import { sha256Of } from '../../io/checksum.js';
import { silentProgress } from '../../core/progress.js';
import { readThirdParty } from '../../synth/third-party.js';
import { folderWith } from '../support/files.js';
import { NO_PROXIES, serveFiles, type TestServer } from '../support/server.js';

const MANIFEST = 'apiVersion: v1\nkind: Namespace\nmetadata: {name: istio-system}\n';
const OBJECTS = [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'istio-system' } }];

let files: Record<string, string>;
let server: TestServer;
let source: string;

const read = (manifest: { source: string; sha256?: string }, release = '1.22.0', progress = silentProgress) =>
  readThirdParty('istio', release, manifest, progress);
const fileWith = (content: string | Uint8Array) => join(folderWith({ 'istio.yaml': content }), 'istio.yaml');

beforeEach(async () => {
  Object.assign(process.env, NO_PROXIES, { CDK8S_KNATIVE_CACHE: folderWith() });
  files = { '/1.22.0/istio.yaml': MANIFEST };
  server = await serveFiles(files);
  source = `${server.url}/{version}/istio.yaml`;
});
afterEach(() => server.stop());

test('downloads once, and then works offline', async () => {
  expect((await read({ source })).objects).toEqual(OBJECTS);
  await server.stop();
  expect(await read({ source })).toMatchObject({
    objects: OBJECTS,
    source: `${server.url}/1.22.0/istio.yaml`,
  });
});

test('does not trust a damaged cache entry', async () => {
  await read({ source });
  writeFileSync(cachePath('manifests/sha256', sha256Of(MANIFEST)), MANIFEST.replace('istio', 'other'));
  expect((await read({ source })).objects).toEqual(OBJECTS);
  expect(server.requests).toHaveLength(2);
});

test('downloads again when the configuration pins another checksum', async () => {
  await read({ source });
  const changed = (files['/1.22.0/istio.yaml'] = `# changed\n${MANIFEST}`);
  expect((await read({ source, sha256: `sha256:${sha256Of(changed).toUpperCase()}` })).bytes.toString()).toBe(
    changed,
  );
});

test('refuses a wrong checksum, of a download or a file, and caches nothing', async () => {
  const sha256 = '0'.repeat(64);
  const message = `its sha256 is ${sha256Of(MANIFEST)}, not ${sha256}`;
  await expect(read({ source, sha256 })).rejects.toThrow(message);
  await expect(read({ source: fileWith(MANIFEST), sha256 })).rejects.toThrow(message);
  expect(readdirSync(cachePath())).toEqual([]);
});

test("a release with no istio.yaml of its own gets the nearest earlier one's", async () => {
  const local = join(folderWith({ '1.22.0.yaml': MANIFEST }), '{version}.yaml');
  expect((await read({ source: local }, '1.22.1')).source).toMatch(/1\.22\.0\.yaml$/);
  expect((await read({ source }, '1.22.1')).objects).toEqual(OBJECTS);
  await server.stop();
  expect((await read({ source }, '1.22.1')).objects).toEqual(OBJECTS);
  await expect(read({ source: local }, '1.21.0')).rejects.toThrow(/1\.21\.0\.yaml: there is no such file/);
});

test.each([
  ['', /is empty/],
  ['# nothing\n---\n', /is empty/],
  ['\n<!DOCTYPE html><title>Log in</title>', /is an HTML page/],
  ['Not Found', /not a Kubernetes object/],
])('refuses %j, and does not keep it', async (content, message) => {
  files['/1.22.0/istio.yaml'] = content;
  await expect(read({ source })).rejects.toThrow(message);
  files['/1.22.0/istio.yaml'] = MANIFEST;
  expect((await read({ source })).objects).toEqual(OBJECTS);
});

test('says how to go on offline, and shows no password', async () => {
  const error = await read({ source: `http://me:secret@${server.host}/other.yaml` }).catch(
    (thrown) => thrown,
  );
  expect(error.remedy).toMatch(/offline.*ingress\.istio\.manifest\.source/);
  expect(error.message + error.remedy).not.toContain('secret');
});

test('goes on with a warning when the cache cannot be written', async () => {
  process.env.CDK8S_KNATIVE_CACHE = fileWith('a file');
  const warnings: string[] = [];
  const progress = { ...silentProgress, warn: (text: string) => void warnings.push(text) };
  expect((await read({ source }, '1.22.0', progress)).objects).toEqual(OBJECTS);
  expect(warnings).toEqual([expect.stringContaining('CDK8S_KNATIVE_CACHE')]);
});
