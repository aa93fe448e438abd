import { describe, expect, test } from '@jest/globals';
import { appendFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseManifests } from '../../core/yaml.js';
import { cli } from '../support/cli.js';
import { folderWith, readTree } from '../support/files.js';
import { synthesized } from '../support/synth.js';

const KOURIER = 'version: 1.22\ningress: {provider: kourier}\n';

test('the same input gives the same bytes from any folder', async () => {
  const cwd = folderWith({ 'a/knative.yaml': KOURIER });
  const { exitCode, stdout } = await cli(['synth', '--config', 'a/knative.yaml', '--dist', 'out'], {
    cwd,
    env: { TZ: 'Asia/Tokyo', LANG: 'tr_TR.UTF-8', CDK8S_DISABLE_SORT: '1' },
  });
  expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: '' });
  expect(readTree(join(cwd, 'out'))).toEqual((await synthesized(KOURIER)).files());
});

test('--stdout prints the objects and writes nothing', async () => {
  const cwd = folderWith({ 'knative.yaml': KOURIER });
  const { stdout } = await cli(['synth', '--stdout'], { cwd });
  expect(parseManifests(`${stdout}\n`, 'stdout')).toEqual((await synthesized(KOURIER)).objects);
  expect(readdirSync(cwd)).toEqual(['knative.yaml']);
});

test('--stdout names each setting that its objects cannot carry', async () => {
  const cwd = folderWith({
    'knative.yaml': `version: 1.22
ingress: {istio: {install: existing}, service: {externalIPs: [192.0.2.10]}}
registry: {mirrors: {'*': mirror.example.com}, rewrite: false}`,
  });
  const { stderr } = await cli(['synth', '--stdout'], { cwd });
  const text = String(stderr).replace(/\s+/g, ' ');
  expect(text).toContain('The settings for Service istio-system/istio-ingressgateway');
  expect(text).toContain('Only `synth --dist` writes extras/');
});

test.each([
  ['version: 1.22\nnamespaec: a', 'knative.yaml:2: namespaec: unknown key'],
  [
    'version: 1.22\ningress: {istio: {install: manifest, manifest: {source: gone.yaml}}}',
    'knative.yaml:2: could not read',
  ],
])('a bad file exits 2 with its line, and leaves the output as it was: %j', async (yaml, message) => {
  const cwd = folderWith({ 'knative.yaml': KOURIER });
  await cli(['synth'], { cwd });
  const before = readTree(join(cwd, 'dist'));
  writeFileSync(join(cwd, 'knative.yaml'), yaml);
  const { exitCode, stderr } = await cli(['synth'], { cwd });
  expect(exitCode).toBe(2);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(readTree(join(cwd, 'dist'))).toEqual(before);
});

test('--check exits 1 with the differences, and writes nothing', async () => {
  const cwd = folderWith({ 'knative.yaml': KOURIER });
  expect(await cli(['synth', '--check'], { cwd })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('10-crds.yaml is missing'),
  });
  expect(existsSync(join(cwd, 'dist'))).toBe(false);

  await cli(['synth'], { cwd });
  writeFileSync(join(cwd, 'dist/README.md'), 'mine');
  expect(await cli(['synth', '--check'], { cwd })).toMatchObject({ exitCode: 0, stdout: '' });

  appendFileSync(join(cwd, 'knative.yaml'), 'domain: a.example.com');
  const stale = await cli(['synth', '--check'], { cwd });
  expect(stale.exitCode).toBe(1);
  expect(stale.stdout).toMatch(/^\+ +a.example.com: ""$/m);
  expect(readTree(join(cwd, 'dist'))['40-config.yaml']).not.toContain('a.example.com');
});

test('under an engine, a skipped minor or a downgrade is refused', async () => {
  const cwd = folderWith();
  const synthAt = (version: string, ...flags: string[]) => {
    writeFileSync(
      join(cwd, 'knative.yaml'),
      `version: ${version}\ningress: {provider: kourier}\ngitops: {engine: flux}`,
    );
    return cli(['synth', ...flags], { cwd });
  };
  await synthAt('1.19');
  expect(await synthAt('1.21')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Set "version: 1.20"'),
  });
  expect(await synthAt('1.18')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('cannot go back'),
  });
  expect((await synthAt('1.20')).exitCode).toBe(0);
  expect((await synthAt('1.23', '--allow-version-jump')).exitCode).toBe(0);
});

describe('many configurations', () => {
  test("each gets the output that it would alone, and every file's errors are told", async () => {
    const patched = `${KOURIER}namespace: other\npatches: [{target: {kind: CustomResourceDefinition}, merge: {spec: {preserveUnknownFields: false}}}]`;
    const cwd = folderWith({
      'a.yaml': patched,
      'bad.yaml': 'version: 9.9',
      'b.yml': KOURIER,
      'worse.yaml': 'version: [',
    });
    const { exitCode, stdout, stderr } = await cli(
      ['synth', '--config', 'a.yaml', 'bad.yaml', '--config', 'b.yml', 'worse.yaml', '-o', 'json'],
      { cwd },
    );
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(/bad.yaml:1: version[^]*worse.yaml:1: not valid YAML/);
    expect(JSON.parse(String(stdout)).configurations.map(({ status }) => status)).toEqual([
      'written',
      'failed',
      'written',
      'failed',
    ]);
    expect(readdirSync(join(cwd, 'dist'))).toEqual(['a', 'b']);
    expect(readTree(join(cwd, 'dist/a'))).toEqual((await synthesized(patched)).files());
    expect(readTree(join(cwd, 'dist/b'))).toEqual((await synthesized(KOURIER)).files());
  });

  test('two of one base name are refused before anything is written', async () => {
    const cwd = folderWith({ 'a/prod.yaml': KOURIER, 'b/prod.yaml': KOURIER });
    expect(await cli(['synth', '-c', 'a/prod.yaml', 'b/prod.yaml'], { cwd })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('would both go to'),
    });
    expect(existsSync(join(cwd, 'dist'))).toBe(false);
  });
});
