import { afterAll, beforeAll } from '@jest/globals';
import { App, Chart } from 'cdk8s';
import { execa } from 'execa';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SMOKE_IMAGE } from '../../core/image.js';
import { mirrorImage } from '../../core/mirror.js';
import { eventually } from '../support/cluster/eventually.js';
import { folderWith } from '../support/files.js';
import { settingsFrom } from './settings.js';

export const settings = settingsFrom(process.env);
export const NAMESPACE = 'cdk8s-knative-e2e';

export const registry = settings.mirror ? { mirrors: { '*': settings.mirror } } : {};
export const HELLO = mirrorImage(SMOKE_IMAGE, registry);
export const BUSYBOX = mirrorImage('docker.io/library/busybox:1.37', registry);

/** The working directory of the command line. Each file has its own. */
export const folder = folderWith();
// A command that lost its flags would find no cluster.
const env = { KUBECONFIG: join(folder, 'no-kubeconfig') };

export async function kubectl(args: string[], input?: object) {
  const flags = [...settings.clusterFlags, `--namespace=${NAMESPACE}`];
  return (await execa('kubectl', [...flags, ...args], { env, input: JSON.stringify(input ?? '') })).stdout;
}

let build = 'bin';

/** For the rest of this file, runs a command line that does not know the newest minor. */
export const hideNewestMinor = () => void (build = 'unaware');

/** What `kubectl get` finds. */
export const read = async (...args: string[]) => JSON.parse(await kubectl(['get', ...args, '--output=json']));

const program = () => join(process.env.TEST_SCRATCH!, `package/lib/${build}/cdk8s-knative.js`);

/** It takes no cluster's flags. */
export const synth = (...flags: string[]) =>
  execa(process.execPath, [program(), 'synth', ...flags], { cwd: folder, env });

/** Starts the packed command line. */
export function run(args: string[], { detached = false, clusterFlags = settings.clusterFlags } = {}) {
  const options = { cwd: folder, env, all: true, reject: false, stdin: 'ignore', detached } as const;
  return execa(process.execPath, [program(), ...args, ...clusterFlags, '--yes'], options);
}

/** Runs the packed command line, and rejects with its output unless it exits as expected. */
export async function cli(args: string[], exitCode = 0, clusterFlags?: string[]) {
  const result = await run(args, { clusterFlags });
  if (result.exitCode !== exitCode)
    throw new Error(`${args.join(' ')} exited ${result.exitCode}:\n${result.all}`);
  return result;
}

export const json = async (args: string[], exitCode = 0) =>
  JSON.parse((await cli([...args, '--output=json'], exitCode)).stdout);

/** The key `eventing`, with the files of the settings. */
export const eventing = (keys: object = {}) => ({
  ...(settings.eventingSource && { manifest: { source: settings.eventingSource } }),
  ...keys,
});

/** Synthesizes a CDK8s app, as a team would. Gives the flag that names its folder. */
export function synthesized(name: string, build: (chart: Chart, app: App) => unknown) {
  const outdir = join(folder, name);
  rmSync(outdir, { recursive: true, force: true });
  const app = new App({ outdir });
  build(new Chart(app, name, { namespace: NAMESPACE }), app);
  app.synth();
  return `--dist=${outdir}`;
}

/** Writes knative.yaml: what `init` wrote, then the settings, then `changes`. */
export function configure(version: string, changes: object = {}) {
  writeFileSync(join(folder, 'base.yaml'), JSON.stringify({ version, registry }));
  const files = ['./init.yaml', ...settings.configs, './base.yaml'];
  writeFileSync(join(folder, 'knative.yaml'), JSON.stringify({ extends: files, ...changes }));
}

export const purge = () => cli(['uninstall', '--purge']);

/** Brings the cluster to a working install of `version` with no app, from whatever a test left. */
export async function installed(version: string, changes: object = {}) {
  configure(version, changes);
  await removeApps();
  const status = JSON.parse((await run(['status', '--output=json'])).stdout);
  if (status.installed && status.version !== version) await purge();
  await cli(['apply']);
}

/** While their controllers still run. */
async function removeApps() {
  const crds = await kubectl(['get', 'crds', '--output=name']);
  const kinds = [
    'triggers.eventing.knative.dev',
    'brokers.eventing.knative.dev',
    'domainmappings.serving.knative.dev',
    'services.serving.knative.dev',
  ].filter((kind) => crds.includes(`/${kind}`));
  if (kinds.length > 0) await kubectl(['delete', kinds.join(), '--all']);
}

export function deploy(name: string, container: object, spec: object = {}) {
  const template = { spec: { containers: [container], ...spec } };
  const service = { apiVersion: 'serving.knative.dev/v1', kind: 'Service', metadata: { name } };
  return kubectl(['create', '--filename=-'], { ...service, spec: { template } });
}

/** Deploys a Service that works, and gives its address inside the cluster. */
export async function deployHello() {
  await deploy('hello', { image: HELLO });
  await kubectl(['wait', 'ksvc/hello', '--for=condition=Ready', '--timeout=5m']);
  return kubectl(['get', 'ksvc/hello', '--output=jsonpath={.status.address.url}']);
}

/** Runs a script in a pod. A forwarded port would break whenever the gateway's pods are replaced. */
export const inCluster = (script: string, ...args: string[]) =>
  kubectl(['exec', 'client', '--', 'sh', '-c', script, 'sh', ...args]);

/** Runs `work` under steady requests, until the old pods are gone. Gives a line for each request, and each error. */
export async function underRequests(url: string, work: () => Promise<unknown>) {
  // One at a time, at most 5 a second and 10,000 in all.
  await inCluster('rm -f /tmp/stop');
  const load = inCluster(
    'n=0; while [ ! -e /tmp/stop ] && [ $((n += 1)) -le 10000 ]; do busybox timeout 30 wget -q -O /dev/null "$1" 2>&1; echo "exit $?"; sleep 0.2; done; [ -e /tmp/stop ]',
    url,
  );
  const toTheEnd = async () => {
    await work();
    // A request can also be lost when an old pod ends.
    await eventually(
      'the old pods are gone',
      async () => !(await kubectl(['get', 'pods', '--all-namespaces'])).includes('Terminating'),
      420_000,
    );
  };
  const [answers] = await Promise.all([load, toTheEnd().finally(() => inCluster(': >/tmp/stop'))]);
  return answers.split('\n');
}

export const queueProxy = () =>
  kubectl(['get', 'deployment/hello-00001-deployment', '--output=jsonpath={..containers[1].image}']);

async function refuseOthersServices() {
  if (!(await kubectl(['get', 'crd/services.serving.knative.dev', '--ignore-not-found']))) return;
  const selector = `--field-selector=metadata.namespace!=${NAMESPACE}`;
  const others = await kubectl(['get', 'ksvc', '--all-namespaces', selector]);
  if (others)
    throw new Error(`These tests would delete the cluster's Services. Use another cluster.\n${others}`);
}

const removeClient = () => kubectl(['delete', 'pod/client', '--ignore-not-found']);

// Jest runs no test's body once this has failed.
beforeAll(async () => {
  await refuseOthersServices();
  const choices = [`--release=${settings.to}`, `--provider=${settings.provider}`, '--domain=e2e.test'];
  await cli(['init', '--config=init.yaml', ...choices]);

  await kubectl(['apply', '--filename=-'], {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: NAMESPACE },
  });
  await removeClient();
  await kubectl(['wait', '--for=create', 'serviceaccount/default']);
  // With no request, a busy node gives it too little CPU to keep up its rate.
  const containers = [{ name: 'client', resources: { requests: { cpu: '50m' } } }];
  const spec = { terminationGracePeriodSeconds: 1, containers };
  // With a sidecar it would be a user of Istio, which a purge then keeps.
  const metadata = { labels: { 'sidecar.istio.io/inject': 'false' } };
  const overrides = ['--override-type=strategic', `--overrides=${JSON.stringify({ metadata, spec })}`];
  await kubectl(['run', 'client', `--image=${BUSYBOX}`, ...overrides, '--command', '--', 'sleep', '7200']);
  await kubectl(['wait', 'pod/client', '--for=condition=Ready', '--timeout=5m']);
});

afterAll(removeClient);
