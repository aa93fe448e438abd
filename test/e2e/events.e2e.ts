import { expect, test } from '@jest/globals';
import { Chart } from 'cdk8s';
import { join } from 'node:path';
import { loadConfig } from '../../config/load.js';
import { Knative, KnativeApp } from '../../constructs/index.js';
import { synthesize } from '../../synth/synthesize.js';
import {
  cli,
  configure,
  eventing,
  folder,
  installed,
  json,
  kubectl,
  purge,
  settings,
  synthesized,
} from './cluster.js';
import { addSubscriber, eventsDuring, sendEvents, startRecording, subscriber } from './events.js';

// Any order works. This one needs the fewest restarts.
const { from, to } = settings;

/** Eventing's programs read `retryPeriod` only at their start. */
const platform = (replicas: number, retryPeriod: string) => ({
  eventing: eventing({ config: { 'leader-election': { 'retry-period': retryPeriod } } }),
  ...(replicas > 1 && { highAvailability: { replicas } }),
  // So that one small node has room for the old pods beside the new.
  workloads: { '*': { resources: { requests: { cpu: '10m' } } } },
});

async function pathPods() {
  const pods = await kubectl(['get', 'pods', '--namespace=knative-eventing', '--output=name']);
  return pods.split('\n').filter((pod) => /mt-broker-ingress|imc-dispatcher|mt-broker-filter/.test(pod));
}

async function expectNoneRefused(command: string) {
  const script = await startRecording();
  await cli(['apply', synthesized('team', (chart) => addSubscriber(chart, script))]);
  const before = await pathPods();
  const events = await eventsDuring(() => cli([command, '--timeout=10m']));
  console.info(`${expect.getState().currentTestName}: ${JSON.stringify(events)}`);
  expect(events).toMatchObject({ refused: [], lost: [] });
  expect(events.sent).toBeGreaterThan(500);
  expect(before.length).toBeGreaterThanOrEqual(3);
  expect((await pathPods()).filter((pod) => before.includes(pod))).toEqual([]);
}

test('events sent right after "ready" all arrive, with their Broker in the same folder as Knative', async () => {
  configure(from, platform(2, '2s'));
  await purge();
  const script = await startRecording();
  const loaded = loadConfig(join(folder, 'knative.yaml'));
  const { manifests } = await synthesize(loaded);
  const dist = synthesized('whole', (chart, app) => {
    const readManifest = ({ name }: { name: string }) =>
      manifests.flatMap((read) => (read.name === name ? read.objects : []));
    chart.addDependency(
      new Knative(new Chart(app, 'platform'), 'knative', { ...loaded.config, readManifest }),
    );
    addSubscriber(chart, script);
  });

  expect(await json(['apply', dist])).toMatchObject({ ready: true });
  expect(await sendEvents(50)).toEqual({ sent: 50, refused: [], lost: [], repeated: 0 });
});

test('a restart with two replicas refuses no event', async () => {
  await installed(from, platform(2, '2s'));
  configure(from, platform(2, '3s'));
  await expectNoneRefused('apply');
});

test('an upgrade with two replicas refuses no event', async () => {
  await installed(from, platform(2, '3s'));
  configure(to, platform(2, '3s'));
  await expectNoneRefused('upgrade');
  expect(await json(['status'])).toMatchObject({ version: to, ready: true });
});

test('an event that its app does not take goes to the dead-letter sink', async () => {
  await installed(to, platform(2, '3s'));
  const script = await startRecording();
  const dist = synthesized('team', (chart) => {
    const failed = new KnativeApp(chart, 'failed', { metadata: { name: 'failed' }, ...subscriber(script) });
    addSubscriber(chart, 'false', { retry: 2, backoffDelay: 0.1, deadLetterSink: failed });
  });
  await cli(['apply', dist]);
  expect(await sendEvents(10)).toEqual({ sent: 10, refused: [], lost: [], repeated: 0 });
});

test('a restart with one replica refuses no event', async () => {
  await installed(to, platform(1, '3s'));
  configure(to, platform(1, '2s'));
  await expectNoneRefused('apply');
});
