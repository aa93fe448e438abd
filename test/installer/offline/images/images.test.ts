import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { isFloating, SMOKE_IMAGE } from '../../../../core/image.js';
import { cli } from '../../../support/cli.js';
import { folderWith, ROOT } from '../../../support/files.js';
import { synthesized } from '../../../support/synth.js';

const MIRRORED = 'registry: {mirrors: {"*": registry.example.com/kn}}';
const fixture = (name: string) =>
  `{install: manifest, manifest: {source: ${JSON.stringify(join(ROOT, 'test/fixtures', name))}}}`;
const kourier = (version: string) => `version: "${version}"\ningress: {provider: kourier}\n${MIRRORED}`;

const images = (yaml: string, ...args: string[]) =>
  cli(['images', ...args], { cwd: folderWith({ 'knative.yaml': yaml }) });
const sourcesOf = ({ stdout }: any): string[] => stdout.split('\n').map((line: string) => line.split(' ')[0]);

test('prints only SOURCE TARGET, for every name in the output, and flags a floating tag on stderr', async () => {
  const { stdout, stderr } = await images(kourier('1.22.0'));
  const lines = String(stdout).split('\n');
  const { files } = await synthesized(kourier('1.22.0'));
  const manifests = Object.entries(files()).filter(([path]) => path.endsWith('.yaml'));
  const named = new Set(
    manifests.flatMap(([, text]) => text.match(/registry\.example\.com\/kn\/[^\s"]+/g) ?? []),
  );
  expect(lines.map((line) => line.split(' ').slice(1).join()).sort()).toEqual([...named].sort());
  expect(String(stderr).match(/\S+(?= has a floating tag)/g)).toEqual([
    expect.stringMatching(/envoy:.*-latest$/),
  ]);
});

test.each([
  ['istioctl', '', ['istio/pilot:', 'istio/proxyv2:']],
  ['a manifest', `ingress: {istio: ${fixture('istio.yaml')}}`, ['istio/pilot:', 'istio/proxyv2:']],
  ['an existing Istio', 'ingress: {istio: {install: existing}}', ['istio/pilot:', 'istio/proxyv2:']],
  ['Contour', `ingress: {provider: contour, contour: ${fixture('contour.yaml')}}`, ['/contour:', '/envoy:']],
  [
    'cert-manager',
    `domain: example.com\ntls: {provider: cert-manager, issuer: ours, certManager: ${fixture('cert-manager.yaml')}}`,
    ['cert-manager-controller', 'cert-manager-acmesolver'],
  ],
])(
  'with %s it lists its images, queue-proxy and the Jobs, but not the smoke image',
  async (_name, yaml, names) => {
    const sources = sourcesOf(await images(`version: 1.22.0\n${yaml}`));
    expect(sources).toEqual(
      expect.arrayContaining([...names, 'cmd/queue', 'migrate'].map((name) => expect.stringContaining(name))),
    );
    expect(sources).not.toContain(SMOKE_IMAGE);
  },
);

test('--smoke adds its image, and JSON tells which tags float', async () => {
  const listed = JSON.parse(String((await images(kourier('1.22.0'), '--smoke', '-o', 'json')).stdout)).images;
  expect(listed).toContainEqual({
    source: SMOKE_IMAGE,
    target: SMOKE_IMAGE.replace('ghcr.io', 'registry.example.com/kn'),
    floating: true,
  });
  expect(listed).toContainEqual(
    expect.objectContaining({ source: expect.stringContaining('activator'), floating: false }),
  );
});

test('--from adds each release on the way', async () => {
  const each = await Promise.all(['1.20', '1.21', '1.22'].map((minor) => synthesized(kourier(minor))));
  const all = new Set(each.flatMap(({ settings }) => settings.images.map(({ source }) => source)));
  expect(sourcesOf(await images(kourier('1.22'), '--from', 'v1.20'))).toEqual([...all].sort());
});

test('--from adds the Istio that Knative skipped', async () => {
  const sources = sourcesOf(await images('version: "1.17"', '--from', '1.16'));
  expect(sources.join().match(/(?<=pilot:)1\.\d+/g)).toEqual(['1.22', '1.23', '1.24']);
});

test('--from goes on without the first release when its manifest is not at hand', async () => {
  const manifest = readFileSync(join(ROOT, 'test/fixtures/istio.yaml'), 'utf8');
  const cwd = folderWith({
    '1.22.0.yaml': manifest,
    'knative.yaml':
      'version: 1.22.0\ningress: {istio: {install: manifest, manifest: {source: "{version}.yaml"}}}',
  });
  const { exitCode, stderr } = await cli(['images', '--from', '1.21.0'], { cwd });
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining('Knative 1.21.0 itself is left out')]);
});

test.each([
  ['1.23', /newer than/],
  ['1.9', /not a release/],
  ['latest', /not a release/],
])('--from %s is refused', async (from, message) => {
  expect(await images(kourier('1.22'), '--from', from)).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test.each([
  ['app', true],
  ['app:v1.37-latest', true],
  ['app:1.2.3-latest', true],
  ['app:1.29', true],
  ['example.com:5000/app:dev', true],
  ['app:1.29.2-distroless', false],
  ['app:5d41402abc', false],
  [`app:latest@sha256:${'a'.repeat(64)}`, false],
])('%s floats: %s', (image, floats) => {
  expect(isFloating(image)).toBe(floats);
});
