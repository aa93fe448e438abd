import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { App, Chart } from 'cdk8s';
import { loadApp } from '../../api/app.js';
import { apply, CannotRun, images, progressEvents, upgrade } from '../../api/index.js';
import { NetKourier, ServingCore } from '../../constructs/index.js';
import { cli } from '../support/cli.js';
import { folderWith } from '../support/files.js';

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
  ['touch "$CDK8S_OUTDIR/a.yaml"', /^the app's output /],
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
