import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { App, Chart, JsonPatch } from 'cdk8s';
import { loadApp } from '../../api/app.js';
import { apply, CannotRun, images, progressEvents, upgrade } from '../../api/index.js';
import { loadBareSettings } from '../../api/settings.js';
import { Knative, NetKourier, ServingCore } from '../../constructs/index.js';
import { environmentFor } from '../../core/release-choice.js';
import { toolsFor } from '../../installer/offline/tools/assets.js';
import { stepsBetween } from '../../installer/operations/upgrade/steps.js';
import { cli } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { podOf } from '../support/third-party.js';

const registry = { mirrors: { '*': 'm.example.com' } };
const outputs = folderWith();

// In place of a process that loads the library, which test/package.cluster.test.ts has.
const app = `cp '${outputs}'/"\${CDK8S_KNATIVE_RELEASE:-1.22.1}"/* "$CDK8S_OUTDIR"`;
const ignoring = `CDK8S_KNATIVE_RELEASE=; ${app}`;

beforeAll(() => {
  for (const version of ['1.21.3', '1.22.1']) {
    const cdk8s = new App({ outdir: join(outputs, version) });
    const chart = new Chart(cdk8s, 'platform');
    new ServingCore(chart, 'core', { version, registry, ingressProvider: 'kourier' });
    new NetKourier(chart, 'net', { version: version.slice(0, 4), registry });
    cdk8s.synth();
  }
});

test("the images on an app's route are those of the same file, with the Jobs that its components lack", async () => {
  const yaml = JSON.stringify({ version: '1.22.1', ingress: { provider: 'kourier' }, registry });
  const config = join(folderWith({ 'knative.yaml': yaml }), 'knative.yaml');
  const titles = [];
  const progress = progressEvents((event) => event.type === 'step-done' && titles.push(event.title));
  expect(await images({ app, from: '1.21', progress })).toEqual(await images({ config, from: '1.21' }));
  expect(titles).toEqual(['Running the app', 'Running the app for Knative 1.21.3']);
});

describe('an app with an escape hatch, on a route that moves Istio alone in one step', () => {
  const built = folderWith();
  const hatched = `cp '${built}'/"at$CDK8S_KNATIVE_RELEASE$CDK8S_KNATIVE_ISTIO_RELEASE"/* "$CDK8S_OUTDIR"`;

  beforeAll(() => {
    const alone = { version: '1.16.3', ingressVersion: '1.16.0', istioVersion: '1.23.6' };
    for (const choice of [undefined, { version: '1.15.3' }, { version: '1.16.3' }, alone] as any[]) {
      Object.assign(process.env, environmentFor(choice));
      const cdk8s = new App({
        outdir: join(built, `at${choice?.version ?? ''}${choice?.istioVersion ?? ''}`),
      });
      const knative = new Knative(new Chart(cdk8s, 'platform'), 'knative', { version: '1.17', registry });
      knative
        .object('Deployment', 'activator')
        .addJsonPatch(
          JsonPatch.replace('/spec/template/spec/containers/0/image', `own.test/a:${knative.version}`),
        );
      cdk8s.synth();
    }
    Object.assign(process.env, environmentFor());
  });

  test('keeps it at each step of an upgrade', async () => {
    const { configured, at } = await loadApp(hatched, {});
    const steps = await stepsBetween({ version: '1.15.3', istioVersion: '1.22.1' }, configured.version, at);
    expect(
      steps.map(({ settings, objects }) => [
        settings.istio?.version.slice(0, 4),
        podOf(objects, 'activator').containers[0].image.slice(0, -2),
      ]),
    ).toEqual([
      ['1.22', 'own.test/a:1.16'],
      ['1.23', 'own.test/a:1.16'],
      ['1.24', 'own.test/a:1.17'],
    ]);
  });

  test('has the images and the istioctl of each step', async () => {
    const options = { app: hatched, from: '1.15' };
    const sources = (await images(options)).images.map(({ source }) => source).join('\n');
    expect(sources.match(/(?<=own.test\/a:)1\.\d+/g)).toEqual(['1.15', '1.16', '1.17']);
    expect(sources).not.toContain('cmd/activator');
    const { settings, onTheWay } = await loadBareSettings(options);
    const tools = toolsFor(['istioctl'], settings, onTheWay, { os: 'linux', arch: 'amd64' });
    expect(tools.map(({ version }) => version.slice(0, 4))).toEqual(['1.22', '1.23', '1.24']);
  });
});

test('an app that builds another release than it is told is refused', async () => {
  await expect((await loadApp(ignoring, {})).at({ version: '1.21.3' })).rejects.toThrow(
    'and built Knative 1.22.1',
  );
  const { at } = await loadApp(app, {});
  await expect(at({ version: '1.21.3', ingressVersion: '1.21.0' })).rejects.toThrow(
    'built net-kourier 1.21.1',
  );
});

test.each([
  [`node --eval 'throw new Error("no " + "licence")'`, /the app failed \(1\)[^]*Error: no licence$/],
  ['no-such-program', /the app failed \(127\)[^]*no-such-program/],
  ['true', /wrote nothing to the folder/],
  ['touch "$CDK8S_OUTDIR/a.yaml"', /^the app's file a\.yaml is empty$/],
])('`%s` is explained, with no stack', async (command, message) => {
  const error = await images({ app: command }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CannotRun);
  expect(error.message).toMatch(message);
});

test('the signal stops an app, and its step is told as failed', async () => {
  const controller = new AbortController();
  const events = [];
  const progress = progressEvents(({ type }) => {
    events.push(type);
    setImmediate(() => controller.abort('enough'));
  });
  await expect(images({ app: 'exec sleep 600', progress, signal: controller.signal })).rejects.toBe('enough');
  expect(events).toEqual(['step-start', 'step-failed']);
});

test("cdk8s.yaml's app is the default only where there is no knative.yaml", async () => {
  const project = { 'cdk8s.yaml': JSON.stringify({ app }) };
  expect((await cli(['images'], { cwd: folderWith(project) })).stdout).toContain(' m.example.com/');
  const cwd = folderWith({ ...project, 'knative.yaml': 'version: "1.22"\ningress: {provider: kourier}' });
  const { stdout } = await cli(['images'], { cwd });
  expect(stdout).toContain('activator');
  expect(stdout).not.toContain('m.example.com');
});

test.each([
  [apply, { context: '' }, 'context is empty'],
  [apply, { config: 'a', dist: 'b' }, 'config and dist are both given'],
  [apply, { timeout: NaN }, 'timeout'],
  [upgrade, { dist: 'b' }, 'a folder holds one release'],
  [images, { dist: 'b', from: '1.21' }, 'a folder holds one release'],
])('options that the command line could not give are refused (%#)', async (operation, options, message) => {
  await expect(operation({ kubeconfig: join(outputs, 'no-kubeconfig'), ...options })).rejects.toThrow(
    message,
  );
});
