import { join } from 'node:path';
import { execa } from 'execa';
import { withPlugin } from '../test/support/cluster/front.js';
import { startCluster, type Cluster } from '../test/support/cluster/index.js';
import { folderWith } from '../test/support/files.js';
import { upstreamPath } from '../test/support/upstream.js';
import { median, seconds, type Measurement } from './measurement.js';
import { runCli } from './run-measured.js';

const VERSION = '1.22.0';
// The kubectl steps take one of two times, as the API server may hold a new kind's first objects for two seconds.
const ROUNDS = 5;
const SLOW_LOGIN = 'sleep 0.7';
const serving = (file: string): string => upstreamPath('serving', VERSION, file);
const netIstio = (file: string): string => upstreamPath('net-istio', VERSION, file);

const CONFIG = {
  version: VERSION,
  extensions: { hpa: true },
  ingress: { version: VERSION, istio: { install: 'manifest', manifest: { source: netIstio('istio.yaml') } } },
};

const available = (namespace: string): string[] => [
  'wait',
  '--for=condition=Available',
  'deployment',
  '--all',
  '-n',
  namespace,
];

/** Knative's own guide, with `kubectl wait` where a person would wait. */
const KUBECTL_STEPS = [
  ['apply', '-f', serving('serving-crds.yaml')],
  ['apply', '-f', serving('serving-core.yaml')],
  available('knative-serving'),
  ['apply', '-f', netIstio('istio.yaml')],
  available('istio-system'),
  ['apply', '-f', netIstio('net-istio.yaml')],
  ['apply', '-f', serving('serving-hpa.yaml')],
  available('knative-serving'),
];

/** A step can lose a race with a webhook, and a person would run it again. Only the try that works is counted. */
async function byKubectl(env: Cluster['env']): Promise<number> {
  let total = 0;
  for (const args of KUBECTL_STEPS) {
    const attempt = (): Promise<{ failed: boolean; durationMs: number; stderr: string }> =>
      execa('kubectl', args, { env, reject: false });
    let result = await attempt();
    for (let retry = 0; result.failed && retry < 5; retry++) result = await attempt();
    if (result.failed) throw new Error(result.stderr);
    total += result.durationMs / 1000;
  }
  return total;
}

function byApply(env: Cluster['env']): Promise<number> {
  const config = join(folderWith({ 'knative.yaml': JSON.stringify(CONFIG) }), 'knative.yaml');
  return seconds(() => runCli(['apply', '--yes', '--config', config], { env }));
}

type Install = (env: Cluster['env']) => Promise<number>;

interface Times {
  readonly first: number;
  readonly again: number;
  readonly slowLogin: number;
}

async function onNewCluster<Result>(work: (cluster: Cluster) => Promise<Result>): Promise<Result> {
  const cluster = await startCluster();
  return work(cluster).finally(() => cluster.stop());
}

async function timesOf(install: Install): Promise<Times> {
  return {
    ...(await onNewCluster(async ({ env }) => ({ first: await install(env), again: await install(env) }))),
    slowLogin: await onNewCluster((cluster) => install(withPlugin(cluster, SLOW_LOGIN).env)),
  };
}

export async function measure(): Promise<Measurement[]> {
  const rounds: { kubectl: Times; apply: Times }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push({ kubectl: await timesOf(byKubectl), apply: await timesOf(byApply) });
  }
  const compare = (title: string, run: keyof Times, limit: number): Measurement[] => {
    const kubectl = median(rounds.map((round) => round.kubectl[run]));
    const apply = median(rounds.map((round) => round.apply[run]));
    return [
      { name: `${title}: the documented kubectl steps`, value: kubectl, unit: 's' },
      { name: `${title}: apply`, value: apply, unit: 's' },
      { name: `${title}: apply against kubectl`, value: apply / kubectl, unit: 'x', limit },
    ];
  };
  return [
    ...compare('First install', 'first', 0.65),
    ...compare('First install, with a login of 0.7 s', 'slowLogin', 0.45),
    ...compare('Nothing to change', 'again', 0.15),
  ];
}
