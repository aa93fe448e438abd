import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { images, lock, synth } from '../../api/index.js';
import { loadConfig } from '../../config/load.js';
import { sha256Of } from '../../io/checksum.js';
import { portableFiles, portableLock } from '../../synth/portable.js';
import { synthesize } from '../../synth/synthesize.js';
import { cli } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { COPIERS, noRegistries } from '../support/offline.js';
import { startRegistry, type Registry } from '../support/registry.js';
import { NO_PROXIES, serveFiles, type TestServer } from '../support/server.js';
import { describeUnless } from '../support/skip.js';
import { standInPath } from '../support/third-party.js';

const MANIFEST = readFileSync(standInPath('cert-manager'), 'utf8');
const CHANGED = `${MANIFEST}\n# changed\n`;
const ENTRY = 'cert-manager/1.18.0/cert-manager.yaml';
const PATH = '/1.18.0/cert-manager.yaml';

const served: Record<string, string> = {};
let server: TestServer;

const forgetCache = () => void (process.env.CDK8S_KNATIVE_CACHE = folderWith());

/** A project with no floating tag, whose cert-manager comes from `source`. */
function project(source = `${server.url}/{version}/cert-manager.yaml`, others: Record<string, string> = {}) {
  const yaml = `version: 1.23.0
ingress: {provider: gateway-api}
domain: example.com
tls: {selfSigned: true, certManager: {install: manifest, manifest: {source: "${source}"}}}\n`;
  const folder = folderWith({ 'knative.yaml': yaml, 'other.yaml': yaml, ...others });
  const [config, file] = [join(folder, 'knative.yaml'), join(folder, 'knative.lock')];
  const run = async (more = {}) =>
    (await synth({ config: [config], dist: join(folder, 'dist'), ...more })).configurations[0]!;
  return { folder, config, file, run, text: () => readFileSync(file, 'utf8') };
}

beforeAll(async () => {
  Object.assign(process.env, NO_PROXIES);
  server = await serveFiles(served);
  served[PATH] = MANIFEST;
  forgetCache();
});
afterEach(() => {
  delete served['/1.18.0/checksums.txt'];
  served[PATH] = MANIFEST;
  forgetCache();
});
afterAll(() => server.stop());

test('the first download is recorded, and a different file is then refused until `lock` is run', async () => {
  const { config, run, text } = project();
  await run();
  const first = text();
  expect(first).toContain(
    `formatVersion: 1\nconfigurations:\n  knative.yaml:\n    files:\n      ${ENTRY}: ${sha256Of(MANIFEST)}\n`,
  );

  served[PATH] = CHANGED;
  expect(await run({ check: true })).toMatchObject({ status: 'current' });
  forgetCache();
  expect((await run()).error).toContain(`fails its checksum: its sha256 is ${sha256Of(CHANGED)}`);
  await expect(images({ config })).rejects.toThrow('fails its checksum');
  expect(text()).toBe(first);

  expect((await lock({ config })).locks).toMatchObject([{ changed: [ENTRY], verified: [] }]);
  expect(await run()).toMatchObject({ status: 'written' });
});

test('a renamed configuration is refused until its section is renamed, so that it keeps its pins', async () => {
  const { folder, config, file, run, text } = project();
  await run();
  rmSync(config);
  const renamed = () => run({ config: [join(folder, 'other.yaml')] });
  expect((await renamed()).error).toContain('no section for other.yaml, but has one for knative.yaml');
  writeFileSync(file, text().replace('knative.yaml:', 'other.yaml:'));
  expect((await renamed()).error).toBeUndefined();
});

test('`synth --check` fails where the lock lacks an entry, and writes none', async () => {
  const { folder, file, run } = project();
  await run();
  rmSync(file);
  const { exitCode, stderr } = await cli(['synth', '--check'], { cwd: folder, env: NO_PROXIES });
  expect([exitCode, existsSync(file)]).toEqual([1, false]);
  expect(stderr).toContain(`knative.lock lacks entries:\n  knative.yaml: ${ENTRY}`);
});

test("`lock` asks the source again, and holds the file to the release's checksums.txt", async () => {
  const { config, run, text } = project();
  await run();
  served['/1.18.0/checksums.txt'] = `${sha256Of(MANIFEST)}  cert-manager.yaml\r\n`;
  expect((await lock({ config })).locks).toMatchObject([{ verified: [ENTRY], changed: [] }]);
  const before = text();
  served[PATH] = CHANGED;
  await expect(lock({ config })).rejects.toMatchObject({ remedy: expect.stringContaining('checksums.txt') });
  expect(text()).toBe(before);
});

test("a local file is locked by `lock` alone, and so is a bundle's copy of it", async () => {
  const { folder, config, file, run } = project('./cm.yaml', { 'cm.yaml': MANIFEST });
  await run();
  expect(existsSync(file)).toBe(false);
  await lock({ config });

  const loaded = loadConfig(config);
  const carried = [
    ...portableFiles(loaded.config, '1.23.0', (await synthesize(loaded)).manifests),
    ...portableLock(config),
  ];
  const inside = folderWith(Object.fromEntries(carried.map(({ path, content }) => [path, content])));
  const unpacked = () => synthesize(loadConfig(join(inside, 'knative.yaml')));
  expect((await unpacked()).unlocked).toEqual([]);

  writeFileSync(join(folder, 'cm.yaml'), CHANGED);
  writeFileSync(join(inside, 'manifests/cert-manager.yaml'), CHANGED);
  expect((await run()).error).toContain('fails its checksum');
  await expect(unpacked()).rejects.toThrow('fails its checksum');
});

test("a fleet shares one file and one download, and renewing one member keeps the others' entries", async () => {
  const { folder, config, text } = project();
  server.requests.length = 0;
  await lock({ config: [join(folder, 'other.yaml'), config] });
  expect(server.requests.map(({ url }) => url)).toEqual([PATH, '/1.18.0/checksums.txt']);
  const both = text();
  expect(both).toMatch(/knative\.yaml:.*other\.yaml:/s);
  await lock({ config });
  expect(text()).toBe(both);
});

test.each([
  ['<<<<<<< HEAD\nformatVersion: 1\n=======\n', 'knative.lock is damaged'],
  ['formatVersion: 1\nconfigurations: {knative.yaml: {files: {a: short}}}', 'files.a is not valid'],
  ['', 'knative.lock is damaged'],
  ['formatVersion: 2', 'has format 2'],
])('the lock %j is refused, and left as it is', async (content, expected) => {
  const { config, run, text } = project(undefined, { 'knative.lock': content });
  expect((await run()).error).toContain(expected);
  await expect(lock({ config })).rejects.toThrow(expected);
  expect(text()).toBe(content);
});

describeUnless(noRegistries)('a floating tag', () => {
  let registry: Registry;
  beforeAll(async () => void (registry = await startRegistry()));
  afterAll(() => registry.stop());
  const env = () => ({ ...NO_PROXIES, PATH: `${join(COPIERS.crane.path, '..')}:${process.env.PATH}` });

  test('is pinned to its digest, stays there when it moves, and is missed when another comes', async () => {
    const yaml = (tag: string) =>
      `version: 1.23.0\ningress: {provider: kourier}\nregistry: {images: {3scale-kourier-gateway: "${registry.host}/envoy:${tag}"}}`;
    const cwd = folderWith({ 'knative.yaml': yaml('v1-latest') });
    const config = join(cwd, 'knative.yaml');
    const digest = await registry.addImage('envoy', 'v1-latest');
    expect((await cli(['lock'], { cwd, env: env() })).stdout).toContain('and 1 digest.');

    await registry.addImage('envoy', 'v1-latest');
    const pinned = `${registry.host}/envoy:v1-latest@${digest}`;
    expect((await images({ config })).images).toContainEqual({
      source: pinned,
      target: pinned,
      floating: false,
    });
    writeFileSync(config, yaml('v2-latest'));
    expect((await synthesize(loadConfig(config))).unlocked).toEqual([`${registry.host}/envoy:v2-latest`]);
  });

  test('comes from the mirror where its own registry does not give it', async () => {
    const digest = await registry.addImage('copies/gone', 'latest');
    const cwd = folderWith({
      'knative.yaml': `version: 1.23.0\ningress: {provider: kourier}
registry: {images: {3scale-kourier-gateway: "${registry.host}/out/gone"}, mirrors: {"${registry.host}/out": "${registry.host}/copies"}}`,
    });
    const { stdout, stderr } = await cli(['lock', '-o', 'json'], { cwd, env: env() });
    expect(JSON.parse(stdout).locks[0].images).toEqual({ [`${registry.host}/out/gone`]: digest });
    expect(stderr).toContain("pinned to the mirror's copy");
  });
});
