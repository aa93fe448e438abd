import { expect, test } from '@jest/globals';
import { App, Chart, Testing } from 'cdk8s';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSettings } from '../../../api/settings.js';
import { loadConfig } from '../../../config/load.js';
import { Eventing, Knative } from '../../../constructs/index.js';
import { componentOf, phaseOf } from '../../../core/markers.js';
import { silentProgress } from '../../../core/progress.js';
import { sha256Of } from '../../../io/checksum.js';
import { EVENTING } from '../../../releases/third-parties/eventing.js';
import { synthesizeAt } from '../../../synth/at-release.js';
import { readDist } from '../../../synth/folder/read.js';
import { portableFiles } from '../../../synth/portable.js';
import { locate } from '../../../synth/third-party.js';
import { folderWith } from '../../support/files.js';
import { problemsOf, synthesized } from '../../support/synth.js';
import { EVENTING_STAND_IN, podOf, standIn, standInPath } from '../../support/third-party.js';

const BASE = { version: '1.22', ingress: { provider: 'kourier' } } as const;
const file = (eventing: object = {}, more: object = {}) =>
  JSON.stringify({ ...BASE, eventing: { ...EVENTING_STAND_IN, ...eventing }, ...more });
const textOf = (name: string) => readFileSync(standInPath('eventing').replace('{file}', name), 'utf8');
const configOf = (yaml: string) => loadConfig(join(folderWith({ 'k.yaml': yaml }), 'k.yaml'));

/** The stand-in's files in a folder for each release, as that release's. */
const filesOf = (...releases: string[]) =>
  Object.fromEntries(
    releases.flatMap((release) =>
      EVENTING.manifestFiles({}).map((name) => [
        `${release}/${name}`,
        textOf(name).replace(
          '{ name: eventing-controller,',
          `{ name: eventing-controller, labels: { app.kubernetes.io/version: "${release}" },`,
        ),
      ]),
    ),
  );

test.each([
  ['true', true],
  ['Yes', true],
  ['off', false],
  ['{}', {}],
  ['{version: 1.20, broker: None}', { version: '1.20', broker: 'none' }],
])('eventing: %s is read', (written, value) => {
  const { config, problems } = configOf(`version: 1.20\neventing: ${written}`);
  expect([config.eventing, problems]).toEqual([value, []]);
});

test.each([
  ['maybe', /eventing: "maybe" is not valid here.*write true or false/s],
  ['{broker: kafka}', /:2: eventing.broker: "kafka" is not valid here.*in-memory, none/s],
  ['{verson: 1.22}', /eventing.verson: unknown key.*"version"/s],
  ['{version: 1.21.4}', /eventing.version: Eventing 1.21.4 cannot go with Serving 1.22.1.*use 1.22.2/s],
  ['{manifest: {source: all.yaml}}', /eventing.manifest.source: a release of Eventing is several files/],
  [`{manifest: {sha256: {core.yaml: ${'a'.repeat(64)}}}}`, /reads no such file.*eventing-core.yaml/s],
])('eventing: %s is refused before anything is read', async (written, expected) => {
  expect(await problemsOf(`version: 1.22\neventing: ${written}`)).toEqual([expect.stringMatching(expected)]);
});

test('the official URL names the release and the file, and has no checksum of ours', () => {
  expect(locate('eventing', '1.22.2', { file: 'eventing-core.yaml' })).toMatchObject([
    {
      location: 'https://github.com/knative/eventing/releases/download/knative-v1.22.2/eventing-core.yaml',
      checksums: [],
    },
  ]);
});

test('each file is held to its own checksum', async () => {
  const sha256 = sha256Of(textOf('eventing-core.yaml'));
  const pinned = (name: string) =>
    file({ manifest: { ...EVENTING_STAND_IN.manifest, sha256: { [name]: sha256 } } });
  expect(await problemsOf(pinned('eventing-core.yaml'))).toEqual([]);
  await expect(synthesized(pinned('eventing-crds.yaml'))).rejects.toThrow(
    'eventing-crds.yaml fails its checksum',
  );
});

test("it has Serving's phases, and its Job waits for an upgrade", async () => {
  const { objects, settings, installation } = await synthesized(file());
  const own = objects.filter((object) => componentOf(object) === 'eventing');
  expect(settings.eventing).toEqual({ version: '1.22.2', broker: 'in-memory' });
  expect(Object.fromEntries(own.map((object) => [object.kind, phaseOf(object)]))).toEqual({
    CustomResourceDefinition: 'crds',
    Namespace: 'namespaces',
    ConfigMap: 'config',
    Secret: 'config',
    Service: 'config',
    Deployment: 'workloads',
    StatefulSet: 'workloads',
    MutatingWebhookConfiguration: 'workloads',
  });
  expect(installation.postInstall.map(({ metadata }) => metadata.namespace)).toContain('knative-eventing');
});

test('with no broker, neither its files are read nor its CRD is migrated', async () => {
  const { find, manifests, installation } = await synthesized(file({ broker: 'none' }));
  expect(manifests).toHaveLength(3);
  expect(find('Deployment', 'imc-controller')).toBeUndefined();
  expect(installation.postInstall.at(-1)).toMatchObject({
    spec: { template: { spec: { containers: [{ args: ['brokers.eventing.knative.dev'] }] } } },
  });
});

test("Serving's keys and Eventing's stay in their own ConfigMaps", async () => {
  const config = {
    features: { 'delivery-timeout': false },
    'default-ch-webhook': { 'default-ch-config': 'clusterDefault: {apiVersion: a/v1, kind: B}' },
    'config-leader-election': { buckets: 2 },
  };
  const { find } = await synthesized(
    file({ config }, { config: { features: { 'multi-container': 'disabled' } } }),
  );
  const dataOf = (name: string, namespace = 'knative-eventing') => find('ConfigMap', name, namespace).data;
  expect(dataOf('config-features', 'knative-serving')).toEqual({ 'multi-container': 'disabled' });
  expect(dataOf('config-features')['delivery-timeout']).toBe('disabled');
  expect(dataOf('config-features')).not.toHaveProperty('multi-container');
  expect(dataOf('default-ch-webhook')['default-ch-config']).toBe(
    'clusterDefault: {apiVersion: a/v1, kind: B}',
  );
  expect(dataOf('config-leader-election').buckets).toBe('2');
});

test.each([
  [{ feature: { a: 'b' } }, /eventing.config.feature: .* no ConfigMap config-feature.*"features"/s],
  [{ features: { 'delivery-timout': 'enabled' } }, /no such key.*"delivery-timeout"/s],
  [{ features: { 'delivery-timeout': 'loud' } }, /"loud" is not allowed.*enabled, disabled/s],
  [{ features: { 'transport-encryption': 'enabled' } }, /"enabled" is not allowed.*strict/s],
  [{ 'leader-election': { _example: '' } }, /reads nothing inside _example/],
  [{ 'leader-election': { 'lease-duration': 'banana' } }, /"banana" is not allowed.*a duration/s],
  [{ 'leader-election': { 'lease-duration': '15s' } }, /renew-deadline \(40s, the default\) must be below/],
  [{ logging: { 'loglevel.webhook': 'loud' } }, /"loud" is not allowed.*debug/s],
  [{ observability: { 'metrics-protocol': 'promethus' } }, /"promethus" is not allowed.*prometheus/s],
  [{ observability: { 'metrics-protocol': 'grpc' } }, /needs metrics-endpoint/],
  [{ 'default-ch-webhook': { 'default-ch-config': 'a: [' } }, /not allowed.*YAML text with clusterDefault/s],
  [{ 'default-ch-webhook': { 'default-ch-config': 'clusterDefault: {kind: A}' } }, /apiVersion, kind/],
  [{ 'br-defaults': { 'default-br-config': 'clusterDefault: {delivery: {backoffDelay: 1s}}' } }, /PT0.2S/],
  [{ 'br-defaults': { 'default-br-config': 'clusterDefault: {brokerclas: Kafka}' } }, /brokerClass/],
  [{ features: { 'requestreply-default-timeout': '30s' } }, /ISO 8601/],
  [{ features: {}, 'config-features': {} }, /the same ConfigMap as "features"/],
])('eventing.config: %j is refused', async (config, expected) => {
  expect(await problemsOf(file({ config }))).toEqual([expect.stringMatching(expected)]);
});

test('a replacement image reaches a variable and a ConfigMap, and strict sees both', async () => {
  const images = {
    'imc-dispatcher': 'a.test/d:1',
    'apiserver-receive-adapter': 'a.test/r:1',
    'timer-source': 'a.test/t:1',
  };
  const { objects, find } = await synthesized(file({}, { registry: { images } }));
  const lastValue = (name: string) => podOf(objects, name).containers[0].env.at(-1).value;
  expect(podOf(objects, 'imc-dispatcher').containers[0].image).toBe('a.test/d:1');
  expect([lastValue('imc-controller'), lastValue('eventing-controller')]).toEqual([
    'a.test/d:1',
    'a.test/r:1',
  ]);
  expect(find('ConfigMap', 'eventing-integrations-images').data).toEqual({ 'timer-source': 'a.test/t:1' });

  const mirrors = { 'gcr.io': 'm.test/gcr', 'docker.io': 'm.test/docker' };
  expect(await problemsOf(file({}, { registry: { images, mirrors, strict: true } }))).toEqual([
    expect.stringMatching(/a.test\/r:1\s+a.test\/t:1/),
  ]);
});

test('highAvailability and the facts of the cluster reach it, but the adapter rests', async () => {
  const more = { highAvailability: { replicas: 3 }, clusterDomain: 'corp.test' };
  const { find, objects } = await synthesized(file({}, more));
  expect(find('Deployment', 'eventing-controller').spec.replicas).toBe(3);
  expect(find('PodDisruptionBudget', 'imc-dispatcher-pdb')).toBeDefined();
  expect(find('Deployment', 'pingsource-mt-adapter').spec.replicas).toBe(0);
  expect(podOf(objects, 'mt-broker-controller').containers[0].env).toContainEqual({
    name: 'CLUSTER_DOMAIN',
    value: 'corp.test',
  });
});

test("files of another patch give their release, and another minor's are refused", async () => {
  const from = (release: string, version?: string) =>
    [file({ version, manifest: { source: `${release}/{file}` } }), filesOf(release)] as const;
  const { settings, installation } = await synthesized(...from('1.22.9'));
  expect(settings.eventing?.version).toBe('1.22.9');
  expect(installation.postInstall.at(-1)?.metadata.name).toBe('storage-version-migration-eventing-1-22-9');
  expect(await problemsOf(...from('1.22.9', '1.22.2'))).toEqual([expect.stringContaining('needs 1.22.2')]);
  expect(await problemsOf(...from('1.21.4'))).toEqual([expect.stringContaining('those of Eventing 1.21.4')]);
});

test('the library takes the objects, and says which are missing', () => {
  const build = (objects?: any[]) =>
    new Knative(Testing.chart(), 'knative', { ...BASE, eventing: true, thirdParty: { eventing: objects } });
  expect(build(standIn('eventing')).node.tryFindChild('eventing')).toBeDefined();
  expect(() => build()).toThrow(/thirdParty.eventing or through readManifest$/m);
  expect(() => build(standIn('eventing').filter(({ kind }) => kind !== 'Job'))).toThrow(
    'eventing-post-install.yaml are missing',
  );
});

test('as a single component, it reaches the settings that apply reads', () => {
  const outdir = folderWith();
  const app = new App({ outdir });
  const chart = new Chart(app, 'platform');
  new Knative(chart, 'knative', BASE);
  new Eventing(chart, 'eventing', { objects: standIn('eventing') });
  app.synth();
  expect(readDist(outdir).settings.eventing?.broker).toBe('in-memory');
});

test('on the way to the configured release, its pins and the keys that a release lacks are left out', async () => {
  const files = filesOf('1.21.4');
  files['1.21.4/eventing-core.yaml'] = files['1.21.4/eventing-core.yaml'].replace(
    'eventtype-auto-create',
    'other',
  );
  const eventing = {
    version: '1.22.0',
    manifest: { source: '{version}/{file}', sha256: { 'eventing-core.yaml': 'a'.repeat(64) } },
    config: { features: { 'eventtype-auto-create': 'enabled', 'delivery-timeout': 'disabled' } },
  };
  const loaded = loadConfig(join(folderWith({ ...files, 'k.yaml': file(eventing) }), 'k.yaml'));
  const warnings: string[] = [];
  const progress = { ...silentProgress, warn: (text: string) => void warnings.push(text) };
  const { installation } = await synthesizeAt(loaded, { version: '1.21.3' }, progress);
  expect(installation.settings.eventing?.version).toBe('1.21.4');
  expect(warnings).toEqual([expect.stringContaining('eventtype-auto-create is left out at 1.21.3')]);
  expect(JSON.stringify(installation.objects)).toContain('"delivery-timeout":"disabled"');
});

test('a bundle carries the files of every release on the way', async () => {
  const files = {
    ...filesOf('1.20.3', '1.21.4', '1.22.2'),
    'k.yaml': file({ manifest: { source: '{version}/{file}' } }),
  };
  const settingsOf = (config: string) => loadSettings({ config, from: '1.20' });
  const { config, settings, manifests, onTheWay } = await settingsOf(join(folderWith(files), 'k.yaml'));
  const carried = portableFiles(config!, settings.version, manifests);
  expect(carried.map(({ path }) => path)).toContain('manifests/eventing-1.21.4/in-memory-channel.yaml');
  const folder = folderWith(Object.fromEntries(carried.map(({ path, content }) => [path, content])));
  expect(await settingsOf(join(folder, 'knative.yaml'))).toMatchObject({ settings, onTheWay });
});
