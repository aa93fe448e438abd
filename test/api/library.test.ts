import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { ApiObject, App, Chart, JsonPatch, Testing, Yaml } from 'cdk8s';
import { inlineConfig } from '../../config/load.js';
import { environmentFor } from '../../core/release-choice.js';
import { readDist } from '../../synth/folder/read.js';
import { synthesizeCharts } from '../../synth/helm/index.js';
import {
  folderFiles,
  Knative,
  NetKourier,
  ServingCore,
  ServingCrds,
  snapshotOf,
  synthFolder,
} from '../../api/library.js';
import { folderWith, ROOT } from '../support/files.js';
import { synthesized } from '../support/synth.js';

const IMAGE = '/spec/template/spec/containers/0/image';
const KOURIER = { version: '1.22', ingress: { provider: 'kourier' } };
const install = (props = {}, chart = Testing.chart()) =>
  new Knative(chart, 'knative', { ...KOURIER, ...props });

function outputOf(define: (chart: Chart) => void) {
  const app = new App({ outdir: folderWith() });
  define(new Chart(app, 'platform'));
  app.synth();
  return readDist(app.outdir);
}

describe('object', () => {
  const knative = install({ guardrails: { namespaces: ['a', 'b'] } });

  test('gives the ApiObject, of an install and of a component', () => {
    const activator = knative.core.node.findChild('apps--Deployment--knative-serving--activator');
    expect(knative.object('Deployment', 'activator')).toBe(activator);
    expect(knative.core.object('Deployment', 'knative-serving/activator')).toBe(activator);
    expect(knative.ingress.object('Service', 'kourier').metadata.namespace).toBe('kourier-system');
  });

  test('names the nearest, or each of several', () => {
    expect(() => knative.object('Deployment', 'activater')).toThrow('did you mean "activator"?');
    expect(() => knative.object('deployment', 'activator')).toThrow('did you mean "Deployment"?');
    expect(() => knative.ingress.object('Deployment', 'activator')).toThrow('net-kourier-controller');
    const { name } = knative.guardrails.manifests.find(({ kind }) => kind === 'LimitRange').metadata;
    expect(() => knative.object('LimitRange', name)).toThrow(`use one of: a/${name}, b/${name}`);
  });
});

test("single components keep their images' sources, escape hatches included", () => {
  const registry = { mirrors: { '*': 'm.example.com' }, flatten: true, pullSecrets: ['pull'] };
  const patch = (core) =>
    core.object('Deployment', 'activator').addJsonPatch(JsonPatch.replace(IMAGE, 'own.test/a:1'));
  const { settings, objects } = outputOf((chart) => {
    patch(new ServingCore(chart, 'core', { version: '1.22', registry, ingressProvider: 'kourier' }));
    new NetKourier(chart, 'kourier', { version: '1.22', registry });
  });
  const whole = install({ registry });
  patch(whole.core);
  const withoutJobs = whole.installation.settings.images.filter(
    ({ source }) => !/migrate|cleanup/.test(source),
  );
  expect(settings.images).toEqual(withoutJobs);
  expect(settings.images).toContainEqual({ source: 'own.test/a:1', target: 'own.test/a:1' });
  expect(settings.registry).toMatchObject(registry);
  expect(JSON.stringify(objects)).not.toContain('cdk8s-knative/registry');
});

describe('snapshotOf', () => {
  const plain = snapshotOf(install());

  test('is a fraction of the output, with the Jobs and without the schemas and the plan', () => {
    expect(plain).toMatch(/^CustomResourceDefinition services.serving.knative.dev: .?sha256:\w+.?$/m);
    expect(plain).toMatch(/^Job knative-serving\/storage-version-migration/m);
    expect(plain).not.toMatch(/openAPIV3Schema|cdk8s-knative\/plan/);
    expect(plain.split('\n').length * 2).toBeLessThan(snapshotOf(install(), { fold: [] }).split('\n').length);
  });

  test.each([
    ['Deployment', 'activator', JsonPatch.replace(IMAGE, 'own.test/a:1')],
    [
      'CustomResourceDefinition',
      'routes.serving.knative.dev',
      JsonPatch.add('/spec/versions/0/deprecated', true),
    ],
  ])('a change of a %s changes one line', (kind, name, patch) => {
    const knative = install();
    knative.object(kind, name).addJsonPatch(patch);
    const before = plain.split('\n');
    expect(
      snapshotOf(knative)
        .split('\n')
        .filter((line, index) => line !== before[index]),
    ).toHaveLength(1);
  });

  test('fails where synth would', () => {
    const knative = install({ registry: { mirrors: { '*': 'm.example.com' }, strict: true } });
    knative.object('Deployment', 'activator').addJsonPatch(JsonPatch.replace(IMAGE, 'own.test/a:1'));
    expect(() => snapshotOf(knative)).toThrow('not a mirror');
  });
});

describe('the folder of an app', () => {
  test("is the file's, byte for byte, with its extras", async () => {
    const props = {
      tuning: ['fast-rollout'],
      registry: { mirrors: { '*': 'm.example.com' }, rewrite: false },
      gitops: { engine: 'flux' },
    };
    const files = folderFiles(install(props));
    expect(files).toEqual((await synthesized(JSON.stringify({ ...KOURIER, ...props }))).files());
    expect(Object.keys(files).join()).toMatch(/extras\/gitops/);
  });

  test("as Helm charts is the file's too", async () => {
    const charts = await synthesizeCharts(inlineConfig(KOURIER, 'file'));
    const files = folderFiles(install(), { format: 'helm' });
    expect(Object.keys(files)).toEqual(Object.keys(charts.files()));
    expect(files).toEqual(charts.files());
  });

  test("holds the app's own objects for as long as the app does", () => {
    const outdir = folderWith();
    const app = new App({ outdir });
    const knative = install({}, new Chart(app, 'platform'));
    const metadata = { name: 'own', namespace: 'default' };
    new ApiObject(new Chart(app, 'shop'), 'own', { apiVersion: 'v1', kind: 'ConfigMap', metadata });
    synthFolder(knative);
    expect(readDist(outdir).objects.at(-1)).toMatchObject({ metadata });
    app.node.tryRemoveChild('shop');
    synthFolder(knative);
    expect(existsSync(join(outdir, '80-apps.yaml'))).toBe(false);
  });
});

describe('an app that is told a release', () => {
  const tell = (choice?) => void Object.assign(process.env, environmentFor(choice));
  afterEach(() => tell());
  const config = { network: { 'external-domain-tls': 'Disabled' } };
  const registry = { images: { activator: 'own.test/activator:1.22' } };

  test.each([
    [
      'Knative',
      (chart) => install({ ingress: { provider: 'kourier', version: '1.22.0' }, config, registry }, chart),
    ],
    [
      'single components',
      (chart) => {
        new ServingCrds(chart, 'crds', { version: '1.22' });
        new ServingCore(chart, 'core', { version: '1.22', ingressProvider: 'kourier', config, registry });
        new NetKourier(chart, 'kourier', { version: '1.22.0' });
      },
    ],
  ])("builds it with %s, with that release's keys and without the other's pins", (_, define) => {
    tell({ version: '1.11.1' });
    const { settings, objects } = outputOf(define);
    expect(settings).toMatchObject({
      version: '1.11.1',
      ingress: { version: expect.stringMatching(/^1\.11\./) },
    });
    expect(objects[0].metadata.labels['app.kubernetes.io/version']).toBe('1.11.1');
    expect(objects.find(({ metadata }) => metadata.name === 'config-network').data).toHaveProperty(
      'auto-tls',
    );
    expect(JSON.stringify(objects)).not.toContain('own.test');
  });

  test('refuses a key that the release lacks, and on the way back leaves it out with a warning', () => {
    const props = { config: { features: { 'multi-container-probing': 'enabled' } } };
    tell({ version: '1.12.4' });
    expect(() => install(props)).toThrow('multi-container-probing');
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
    tell({ version: '1.12.4', lenient: true });
    expect(install(props).version).toBe('1.12.4');
    expect(warn.mock.calls).toEqual([[expect.stringContaining('multi-container-probing is left out')]]);
    warn.mockRestore();
  });

  test("asks for that release's manifests", () => {
    const readManifest = jest.fn(() => Yaml.load(join(ROOT, 'test/fixtures/contour.yaml')));
    tell({ version: '1.20.0' });
    expect(install({ ingress: { provider: 'contour' }, readManifest }).contour).toBeDefined();
    expect(readManifest.mock.calls).toEqual([
      [{ name: 'contour', release: expect.stringMatching(/^1\.20\./), files: [] }],
    ]);
  });

  test("does not change a file's release", async () => {
    tell({ version: '1.20.0' });
    const { settings, find } = await synthesized(JSON.stringify(KOURIER));
    expect(settings.version).toBe('1.22.1');
    expect(find('Deployment', 'activator').metadata.labels['app.kubernetes.io/version']).toBe('1.22.1');
  });
});
