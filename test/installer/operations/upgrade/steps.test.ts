import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { loadConfig } from '../../../../config/load.js';
import { configAt } from '../../../../constructs/base/props/at-release.js';
import { silentProgress } from '../../../../core/progress.js';
import { releasesOf } from '../../../../installer/addons/istio/upgrade.js';
import {
  releaseOfFlag,
  stepsBetween,
  versionsBetween,
} from '../../../../installer/operations/upgrade/steps.js';
import { synthesizeAt } from '../../../../synth/at-release.js';
import { folderWith } from '../../../support/files.js';

function modelOf(yaml: string) {
  const loaded = loadConfig(join(folderWith({ 'knative.yaml': yaml }), 'knative.yaml'));
  return async (releases: any) => (await synthesizeAt(loaded, releases, silentProgress)).installation;
}

async function route(yaml: string, version: string, istioVersion: string, to: string) {
  const steps = await stepsBetween({ version, istioVersion }, to, modelOf(yaml));
  return steps.map(releasesOf).map((step) => `${step.version} ${step.istioVersion}`);
}

const dataOf = ({ objects }: any, name: string) =>
  objects.find((object: any) => object.metadata.name === name).data;

test('the route takes the newest patch of each minor, and ends at the very target', () => {
  expect(versionsBetween('1.11.1', '1.14.0')).toEqual(['1.12.4', '1.13.2', '1.14.0']);
  expect(versionsBetween('1.22.0', '1.22.1')).toEqual(['1.22.1']);
});

test('the route takes the first release of a minor that we do not know', () => {
  expect(versionsBetween('1.22.1', '1.26.2')).toEqual(['1.23.0', '1.24.0', '1.25.0', '1.26.2']);
  expect(versionsBetween('1.24.3', '1.25.1')).toEqual(['1.25.1']);
});

test('a flag names an unknown release only in full', () => {
  expect([releaseOfFlag('--to', '1.22'), releaseOfFlag('--to', 'v1.24.1')]).toEqual(['1.22.1', '1.24.1']);
  expect(() => releaseOfFlag('--to', '1.24')).toThrow('not a release that we know');
});

test('a key that came with an unknown release is left out on the way back', async () => {
  const at = modelOf('version: 1.24.0\nconfig: {features: {brand-new: enabled}}');
  await expect(at({ version: '1.23.0' })).rejects.toThrow(/brand-new.*does not have this key/);
  expect(dataOf(await at({ version: '1.23.0', lenient: true }), 'config-features') ?? {}).toEqual({});
});

test.each([
  [true, { version: '1.22.0' }],
  [
    { manifest: { source: './{version}/{file}' }, version: '1.23.0' },
    { manifest: { source: './{version}/{file}' }, version: '1.22.0' },
  ],
  [{ manifest: { source: './{file}' } }, { manifest: { source: './{file}' } }],
  [false, false],
])('a rollback asks for the Eventing that ran before, where it can: %j', (eventing, expected) => {
  const choice = { version: '1.22.1', eventingVersion: '1.22.0' };
  expect(configAt({ version: '1.23.0', eventing }, choice).config.eventing).toEqual(expected);
});

test('the Istio minor that Knative skips gets a step of its own', async () => {
  expect(await route('version: 1.17', '1.15.3', '1.22.2', '1.17.2')).toEqual([
    '1.16.3 1.22.2',
    '1.16.3 1.23.6',
    '1.17.2 1.24.2',
  ]);
});

test('on the way, Istio neither goes back nor passes a pinned version', async () => {
  expect(await route('version: 1.17', '1.15.3', '1.23.1', '1.17.2')).toEqual([
    '1.16.3 1.23.1',
    '1.17.2 1.24.2',
  ]);
  const pinned = 'version: 1.19\ningress: {istio: {version: 1.24.6}}';
  expect(await route(pinned, '1.17.2', '1.24.2', '1.19.9')).toEqual(['1.18.2 1.24.6', '1.19.9 1.24.6']);
});

test('pinned releases and images hold only for the configured release', async () => {
  const at = modelOf(`
version: 1.22.0
ingress: {provider: kourier, version: 1.22.0}
registry: {images: {activator: example.com/activator:22, 3scale-kourier-gateway: example.com/envoy:1}}`);
  const ownImages = ({ settings }: any) =>
    settings.images
      .map(({ source }: any) => source)
      .filter((image: string) => image.startsWith('example.com'));
  const [before, target] = [await at({ version: '1.21.3' }), await at({ version: '1.22.0' })];
  expect([before.settings.ingress.version, target.settings.ingress.version]).toEqual(['1.21.1', '1.22.0']);
  expect([ownImages(before), ownImages(target)]).toEqual([
    ['example.com/envoy:1'],
    ['example.com/activator:22', 'example.com/envoy:1'],
  ]);
});

test('a renamed key is translated, and one that the release lacks is refused unless it may be left out', async () => {
  const renamed = modelOf('version: 1.22\nconfig: {network: {external-domain-tls: Enabled}}');
  expect(dataOf(await renamed({ version: '1.11.6' }), 'config-network')['auto-tls']).toBe('Enabled');

  const recent = modelOf('version: 1.22\nconfig: {features: {multi-container-probing: enabled}}');
  await expect(recent({ version: '1.11.6' })).rejects.toThrow(/knative\.yaml:2.*multi-container-probing/);
  expect(dataOf(await recent({ version: '1.11.6', lenient: true }), 'config-features') ?? {}).toEqual({});
});
