import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { synth } from '../../../api/synth.js';
import { keyOf } from '../../../core/manifest.js';
import { readDist } from '../../../synth/folder/read.js';
import { chartsOf } from '../../../synth/helm/layout.js';
import { objectsForHelm } from '../../../synth/helm/objects.js';
import { folderWith, readTree } from '../../support/files.js';
import { configFile, KOURIER } from '../../support/installs.js';
import { synthesized } from '../../support/synth.js';
import { EVENTING_STAND_IN, find, standInPath } from '../../support/third-party.js';
import { writeCharts } from './support.js';

const from = (name) => ({ install: 'manifest', manifest: { source: standInPath(name) } });
const ISTIO = { version: '1.22', ingress: { istio: from('istio') } };
const TLS = { domain: 'example.com', tls: { selfSigned: true, certManager: from('cert-manager') } };

const objectsOf = async (config: object): Promise<any[]> =>
  objectsForHelm((await synthesized(JSON.stringify(config))).installation);
const placesOf = async (config: object) =>
  new Map(
    chartsOf(await objectsOf(config)).flatMap(([chart, all]) => all.map((each) => [keyOf(each), chart])),
  );

test('Kourier needs two charts, and a third party one more', async () => {
  expect(readdirSync(await writeCharts(KOURIER))).toEqual(['2-knative-serving', '3-knative-resources']);
  expect(readdirSync(await writeCharts(ISTIO))).toEqual([
    '1-knative-dependencies',
    '2-knative-serving',
    '3-knative-resources',
  ]);
});

test('no other setting moves an object to another chart', async () => {
  const before = await placesOf(KOURIER);
  const after = await placesOf({ ...KOURIER, ...TLS, config: { network: { 'system-internal-tls': true } } });
  expect([...before].filter(([key, chart]) => after.get(key) !== chart)).toEqual([]);
  expect(after.get('apps/Deployment/knative-serving/activator')).toBe('3-knative-resources');
  expect(after.get('/Namespace//cert-manager')).toBe('1-knative-dependencies');
});

test("Eventing and a user's own objects go where their phases put them", async () => {
  const own = (apiVersion: string, kind: string, more = {}) => ({
    apiVersion,
    kind,
    metadata: { name: 'own' },
    ...more,
  });
  const template = { spec: { containers: [{ name: 'a', image: 'example.com/a:1' }] } };
  const config = {
    ...KOURIER,
    eventing: EVENTING_STAND_IN,
    manifests: [
      own('v1', 'Secret'),
      own('batch/v1', 'Job', { spec: { template } }),
      own('eventing.knative.dev/v1', 'Broker'),
    ],
  };
  const charts = Object.fromEntries(chartsOf(await objectsOf(config))) as Record<string, any[]>;
  expect(Object.keys(charts)).toEqual(['2-knative-serving', '3-knative-resources']);
  const [serving, resources] = Object.values(charts) as [any[], any[]];
  expect([
    find(serving, 'Deployment', 'eventing-webhook'),
    find(serving, 'Secret', 'own'),
    find(resources, 'Broker', 'own'),
  ]).not.toContain(undefined);
  const jobs = resources
    .filter(({ kind }) => kind === 'Job')
    .map(({ metadata }) => [metadata.name, !!metadata.annotations?.['helm.sh/hook']]);
  expect(jobs).toContainEqual([expect.stringMatching(/^own-\w{8}$/), false]);
  expect(jobs).toContainEqual([expect.stringMatching(/migration-eventing/), true]);
});

test('CRDs, namespaces and aggregated roles are kept, and the post-install Jobs are hooks', async () => {
  const objects = await objectsOf(ISTIO);
  const kindsWith = (key: string) => [
    ...new Set(objects.filter(({ metadata }) => metadata.annotations?.[key]).map(({ kind }) => kind)),
  ];
  expect(kindsWith('helm.sh/resource-policy')).toEqual([
    'CustomResourceDefinition',
    'Namespace',
    'ClusterRole',
  ]);
  expect(kindsWith('helm.sh/hook')).toEqual(['Job']);
});

test('a TLS switch rolls the pods that read it', async () => {
  const objects = await objectsOf({ ...KOURIER, ...TLS });
  expect(find(objects, 'Deployment', 'controller').spec.template.metadata.annotations).toMatchObject({
    'cdk8s-knative/start-settings': 'external-domain-tls=Enabled',
  });
});

test("a third party's Job gets a new name with a new template", async () => {
  const contour = { version: '1.22', ingress: { provider: 'contour', contour: from('contour') } };
  const jobOf = async (config: object) =>
    (await objectsOf(config)).find(({ kind, metadata }) => kind === 'Job' && /certgen/.test(metadata.name));
  const mirrored = await jobOf({ ...contour, registry: { mirrors: { '*': 'registry.example.com' } } });
  expect(mirrored.metadata.name).not.toBe((await jobOf(contour)).metadata.name);
});

test.each([
  [{ version: '1.22' }, /Helm cannot run istioctl.*\n.*"install: manifest".*"install: existing"/],
  [{ ...KOURIER, domain: 'sslip.io' }, /Helm cannot compute sslip.io/],
  [{ ...KOURIER, gitops: { engine: 'flux' } }, /gitops: this writes a plain folder/],
  [
    { version: '1.22', ingress: { istio: { install: 'existing' }, service: { type: 'NodePort' } } },
    /Helm would take the existing gateway's Service/,
  ],
  [
    { ...KOURIER, uncheckedConfig: { gc: { large: randomBytes(720_000).toString('base64') } } },
    /2-knative-serving would make a release of about \d+ KiB/,
  ],
])('what Helm cannot do is refused (%#)', async (config, message) => {
  await expect(writeCharts(config)).rejects.toThrow(message);
});

test("a synth replaces earlier output of either format, and leaves a user's files", async () => {
  const dist = folderWith({ 'notes.yaml': 'mine' });
  const run = async (config: object, options: object = {}) =>
    (await synth({ config: [configFile(config)], dist, ...options })).configurations[0];
  await run(KOURIER);
  await writeCharts({ ...ISTIO, tuning: ['fast-rollout'] }, dist);
  expect(readdirSync(dist)).toEqual(expect.arrayContaining(['1-knative-dependencies', 'extras']));
  await writeCharts(ISTIO, dist);
  writeFileSync(join(dist, '2-knative-serving/templates/mine.yaml'), 'mine');
  expect(await run(KOURIER, { format: 'helm', check: true })).toMatchObject({
    status: 'stale',
    stale: expect.arrayContaining(['1-knative-dependencies/Chart.yaml']),
  });
  await writeCharts(KOURIER, dist);
  expect(readTree(dist)).toEqual({
    ...readTree(await writeCharts(KOURIER)),
    'notes.yaml': 'mine',
    '2-knative-serving/templates/mine.yaml': 'mine',
  });
  expect(await run(KOURIER, { format: 'helm', check: true })).toMatchObject({ status: 'current' });
});

test('charts are no folder to apply', async () => {
  const dist = await writeCharts(KOURIER);
  for (const folder of [dist, join(dist, '2-knative-serving')])
    expect(() => readDist(folder)).toThrow(/holds Helm charts/);
});
