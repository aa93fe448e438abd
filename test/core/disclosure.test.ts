import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { formatChanges } from '../../cli/text/changes.js';
import { disclosed } from '../../core/disclosure/rule.js';
import { redact, WithheldValues } from '../../core/disclosure/redact.js';
import { containersOf, keyOf } from '../../core/manifest.js';
import { describeConfigKeys } from '../../installer/adopt/read-install/config-keys.js';
import { Draft } from '../../installer/adopt/read-install/draft.js';
import { describeRest } from '../../installer/adopt/read-install/patches.js';
import { describeWorkloads } from '../../installer/adopt/read-install/workloads.js';
import { maskObject, maskData, maskLog } from '../../installer/operations/support-bundle/mask.js';
import { reportOf } from '../../installer/operations/report.js';
import { masked } from '../../installer/engine/fields/describe.js';
import { withKeptFields } from '../../installer/adopt/kept-fields.js';
import { afterApply, installationOf, liveObject, planFor, surveyOf } from '../support/survey.js';

type Plant = (object: any, secret: string, name: string) => unknown;

const pod = (object: any) => object.spec.template.spec;
const main = (object: any) => pod(object).containers[0];
const annotate = (metadata: any, name: string, text: string) =>
  (metadata.annotations = { ...metadata.annotations, [name]: text });
const GATEWAY = 'Deployment/3scale-kourier-gateway';

const PLACES: [string, Plant][] = [
  ['Deployment/controller', (o, value, name) => main(o).env.splice(1, 0, { name, value })],
  [
    'Deployment/controller',
    (o, s) => main(o).env.push({ name: 'HTTP_PROXY', value: `http://me:${s}@p:3128` }),
  ],
  ['Deployment/controller', (o, s) => main(o).env.push({ name: 'https_proxy', value: `me:${s}@p:3128` })],
  ['Deployment/webhook', (o, s, name) => (main(o).args = [`--${name}=${s}`])],
  ['Deployment/webhook', (o, s) => (main(o).command = ['run', s])],
  ['Deployment/webhook', (o, s, name) => annotate(o.spec.template.metadata, name, s)],
  ['Deployment/webhook', (o, s, name) => annotate(o.metadata, name, s)],
  [
    'Deployment/activator',
    (o, value, name) => (main(o).readinessProbe.httpGet.httpHeaders = [{ name, value }]),
  ],
  ['Deployment/activator', (o, s, name) => (main(o).livenessProbe.httpGet.path = `/up?${name}=${s}`)],
  ['Deployment/autoscaler', (o, s) => (main(o).lifecycle = { preStop: { exec: { command: [s] } } })],
  [
    'Deployment/autoscaler',
    (o, value, name) => pod(o).containers.push({ name: 'side', image: 'a', env: [{ name, value }] }),
  ],
  [
    'Deployment/autoscaler',
    (o, s, name) => (pod(o).volumes = [{ name: 'v', csi: { driver: 'd', volumeAttributes: { [name]: s } } }]),
  ],
  [GATEWAY, (o, s) => main(o).args.push(s)],
  ['Service/kourier', (o, s, name) => annotate(o.metadata, name, s)],
  ['ConfigMap/config-network', (o, s, name) => (o.data = { ...o.data, [name]: s })],
  ['ConfigMap/config-autoscaler', (o, s) => (o.data = { 'min-scale': s })],
  [
    'ConfigMap/config-observability',
    (o, s) => (o.data = { ...o.data, 'tracing-endpoint': `https://t.example/v1?k=${s}` }),
  ],
  ['ConfigMap/config-observability', (o, s) => (o.data = { ...o.data, 'logging.request-log-template': s })],
  ['ConfigMap/kourier-bootstrap', (o, s, name) => (o.data['envoy-bootstrap.yaml'] += `\n${name}: ${s}\n`)],
];

const secret = fc.stringMatching(/^[A-Za-z0-9]{10,20}$/).map((text) => `Zq7${text}`);
const innocent = fc.constantFrom('colour', 'name', 'image', 'type', 'region', 'host', 'labels');
const plantings = fc.tuple(...PLACES.map(() => fc.tuple(secret, innocent)));

function planted(objects: readonly any[], values: readonly (readonly [string, string])[]): any[] {
  const copies = JSON.parse(JSON.stringify(objects));
  PLACES.forEach(([id, plant], index) =>
    plant(
      copies.find(({ kind, metadata }: any) => `${kind}/${metadata.name}` === id),
      ...values[index],
    ),
  );
  return copies;
}

const leaksIn = (...outputs: unknown[]) => JSON.stringify(outputs).match(/.{0,80}Zq7.{0,20}/g);

test('no planted value is in a diff, a conflict, quoted text or a support bundle', async () => {
  const installation = await installationOf();
  const { inventory } = afterApply(installation);
  await fc.assert(
    fc.asyncProperty(plantings, plantings, async (old, next) => {
      const live = planted(installation.objects, old);
      const configured = { ...installation, objects: planted(installation.objects, next) };
      const survey = surveyOf(
        live.map((object) => liveObject(object, 'kubectl-edit', 'Update')),
        inventory,
      );
      const report = reportOf(await planFor(configured, survey, { adopt: true }));
      expect(report.refusals.map(({ message }) => message).join()).toContain('someone else has changed');

      const withheld = new WithheldValues(live);
      const line = old.map(([value]) => `saw ${value}`).join(', ');
      const finding = redact(line, withheld);
      const bundle = [maskData(withheld, live.map(maskObject)), maskLog(withheld, line)];
      expect(leaksIn(report, formatChanges(report), finding, bundle)).toBeNull();
    }),
    { seed: 13, numRuns: 5, endOnFailure: true },
  );
});

test('init writes no planted value, and applying its file changes none', async () => {
  const { objects } = await installationOf();
  await fc.assert(
    fc.asyncProperty(plantings, async (values) => {
      const live = new Map(
        planted(objects, values).map((each) => [keyOf(each), liveObject(each, 'kubectl')]),
      );
      const cluster: any = { getAll: async () => live };
      const draft = await Draft.begin(
        installationOf,
        { version: '1.22.0', ingress: { provider: 'kourier' } },
        [],
      );
      await draft.read(cluster);
      for (const stage of [describeConfigKeys, describeWorkloads, describeRest]) await stage(draft);
      expect(leaksIn(draft.config, draft.notes, draft.objects)).toBeNull();

      for (const object of draft.objects.filter(({ kind }) =>
        /^(Deployment|ConfigMap|Service)$/.test(kind),
      )) {
        const before = live.get(keyOf(object));
        const { spec, data, metadata } = withKeptFields(object, before);
        expect({ spec, data }).toEqual({ spec: before.spec, data: before.data });
        // Adoption leaves an annotation alone unless the configuration sets it.
        const { annotations = {} } = before.metadata;
        expect({ ...annotations, ...metadata.annotations }).toMatchObject(annotations);
      }
    }),
    { seed: 13, numRuns: 2, endOnFailure: true },
  );
});

test("an object of the user's own shows its names and numbers, and no text", () => {
  const metadata = { name: 'a', labels: { team: 'web' } };
  const own = { apiVersion: 'example.com/v1', kind: 'Db', metadata, spec: { size: 2, name: 'hush' } };
  expect(disclosed(own, [], own, '*')).toEqual({ ...own, spec: { size: 2, name: '*' } });
});

test("an earlier value in kubectl's annotation is taken out of text too", () => {
  const object = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'a' },
    data: { a: 'hush-earlier' },
  };
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(object) };
  const withheld = new WithheldValues([{ ...object, metadata: { name: 'a', annotations }, data: {} }]);
  expect(redact('saw hush-earlier', withheld)).toBe('saw [redacted]');
});

test("quoted text keeps its objects' names and ports, and the keys of an embedded file", () => {
  const env = [
    { name: 'APP', value: 'shop-front' },
    { name: 'HTTP', value: '8081' },
    { name: 'PIN', value: '4711' },
    { name: 'FILE', value: 'address:\n  key: hush' },
  ];
  const containers = [{ env, readinessProbe: { httpGet: { port: 8081 } } }];
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'shop-front' }, spec: { containers } };
  expect(redact('shop-front at address: 10.0.0.1:8081 has 4711 and key: hush', [pod])).toBe(
    'shop-front at address: 10.0.0.1:8081 has [redacted] and [redacted]',
  );
});

test("a log level among someone's arguments stays readable in an error", () => {
  const containers = [
    { args: ['--proxyLogLevel=warning', '--proxyComponentLogLevel=misc:error', '--key=hush'] },
  ];
  const withheld = new WithheldValues([
    { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' }, spec: { containers } },
  ]);
  expect(redact('Internal error occurred: warning: hush', withheld)).toBe(
    'Internal error occurred: warning: [redacted]',
  );
});

test('a masked value that changes within a list is marked', () => {
  const ref = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' } };
  const change = { path: ['spec', 'args'], before: ['x', '--user=a'], after: ['x', '--user=b'] };
  expect(masked(ref, change)).toMatchObject({
    before: ['***', '--user=***'],
    after: ['***', '--user=*** (changed)'],
  });
});

test.each(['kourier', 'istio', 'contour', 'gateway-api'])(
  'with %s, only commands and embedded files of the model are withheld',
  async (provider) => {
    const existing = /istio|contour/.test(provider) && { [provider]: { install: 'existing' } };
    const { objects } = await installationOf({
      ingress: { provider, ...existing },
      domain: 'example.com',
      config: { autoscaler: { 'min-scale': 1 } },
    });
    const copies: any[] = JSON.parse(
      JSON.stringify(objects.filter(({ metadata }) => metadata.name !== 'kourier-bootstrap')),
    );
    for (const container of copies.flatMap(containersOf))
      Object.assign(container, { args: [], command: [], lifecycle: {} });
    const hidden = copies.flatMap(
      (object) => JSON.stringify(disclosed(object, [], object, '§')).match(/.{0,70}§/g) ?? [],
    );
    expect(hidden).toEqual([]);
  },
);
