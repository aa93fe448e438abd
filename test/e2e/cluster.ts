import { afterAll, beforeAll } from '@jest/globals';
import { execa } from 'execa';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { SMOKE_IMAGE } from '../../core/image.js';
import { mirrorImage } from '../../core/mirror.js';
import { folderWith, ROOT } from '../support/files.js';
import { settingsFrom } from './settings.js';

export const settings = settingsFrom(process.env);
export const NAMESPACE = 'cdk8s-knative-e2e';

const registry = settings.mirror ? { mirrors: { '*': settings.mirror } } : {};
export const HELLO = mirrorImage(SMOKE_IMAGE, registry);
export const BUSYBOX = mirrorImage('docker.io/library/busybox:1.37', registry);

const folder = folderWith();
// A command that lost its flags would find no cluster.
const env = { KUBECONFIG: join(folder, 'no-kubeconfig') };

export async function kubectl(args: string[], input?: object) {
  const flags = [...settings.clusterFlags, `--namespace=${NAMESPACE}`];
  return (await execa('kubectl', [...flags, ...args], { env, input: JSON.stringify(input ?? '') })).stdout;
}

function run(args: string[]) {
  const program = join(folder, 'package/lib/bin/cdk8s-knative.js');
  const options = { cwd: folder, env, all: true, reject: false, stdin: 'ignore' } as const;
  return execa(process.execPath, [program, ...args, ...settings.clusterFlags, '--yes'], options);
}

/** Runs the packed command line, and rejects with its output unless it exits as expected. */
export async function cli(args: string[], exitCode = 0) {
  const result = await run(args);
  if (result.exitCode !== exitCode)
    throw new Error(`${args.join(' ')} exited ${result.exitCode}:\n${result.all}`);
  return result;
}

/** Writes knative.yaml: what `init` wrote, then the settings, then `changes`. */
export function configure(version: string, changes: object = {}) {
  writeFileSync(join(folder, 'base.yaml'), JSON.stringify({ version, registry }));
  const files = ['./init.yaml', ...settings.configs, './base.yaml'];
  writeFileSync(join(folder, 'knative.yaml'), JSON.stringify({ extends: files, ...changes }));
}

export const purge = () => cli(['uninstall', '--purge']);

/** Brings the cluster to a working install of `version` with no Service, from whatever a test left. */
export async function installed(version: string) {
  configure(version);
  const status = JSON.parse((await run(['status', '--output=json'])).stdout);
  if (status.installed && status.version !== version) await purge();
  await cli(['apply']);
  await kubectl(['delete', 'ksvc', '--all']);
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
  const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: ROOT });
  await extract({ file: join(folder, stdout.split('\n').at(-1)!), cwd: folder });
  const choices = [`--release=${settings.to}`, `--provider=${settings.provider}`, '--domain=e2e.test'];
  await cli(['init', '--config=init.yaml', ...choices]);

  await kubectl(['apply', '--filename=-'], {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: NAMESPACE },
  });
  await removeClient();
  await kubectl(['wait', '--for=create', 'serviceaccount/default']);
  const overrides = '--overrides={"spec": {"terminationGracePeriodSeconds": 1}}';
  await kubectl(['run', 'client', `--image=${BUSYBOX}`, overrides, '--command', '--', 'sleep', '7200']);
  await kubectl(['wait', 'pod/client', '--for=condition=Ready', '--timeout=5m']);
});

afterAll(async () => {
  rmSync(folder, { recursive: true });
  await removeClient();
});
