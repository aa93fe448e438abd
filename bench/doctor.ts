import { join } from 'node:path';
import pMap from 'p-map';
import type { Manifest, Typed } from '../core/manifest.js';
import type { CheckResult } from '../installer/checks/check.js';
import {
  dialFailure,
  installObjects,
  namespace,
  revisionDeployment,
} from '../test/support/cluster/faults.js';
import {
  eventually,
  FAST_CONTROLLERS,
  knativeService,
  startCluster,
  type Cluster,
} from '../test/support/cluster/index.js';
import { folderWith } from '../test/support/files.js';
import { synthesized } from '../test/support/synth.js';
import { median, type Measurement } from './measurement.js';
import { runCli, type MeasuredRun } from './run-measured.js';

const SERVICES = 1000;
const NAMESPACES = 10;
const RUNS = 3;
const GIVE_UP_MS = 900_000;

// queue-proxy's variables are most of a real pod's size.
const ENV = Array.from({ length: 40 }, (_, index) => ({
  name: `SETTING_NUMBER_${index}`,
  value: `value-number-${index}`,
}));

/** `doctor` on 1,000 Knative Services, each with a Route, an Ingress, a Revision, a Deployment and a pod. */
export async function measure(): Promise<Measurement[]> {
  const cluster = await startCluster({ controllerManagerFlags: FAST_CONTROLLERS });
  try {
    await installObjects(
      cluster,
      (await synthesized('version: "1.22"\ningress: {provider: kourier}')).objects,
    );
    await addServices(cluster);
    await breakActivator(cluster);
    const doctor = (...args: string[]): Promise<MeasuredRun> =>
      runCli(['doctor', '-o', 'json', ...args], { env: cluster.env, exitCodes: [1] });
    const runs = await pMap(Array.from({ length: RUNS }), () => doctor(), { concurrency: 1 });
    runs.forEach(requireDiagnosis);
    const bundle = await doctor('--bundle', join(folderWith(), 'bundle.tar.gz'));
    const name = `doctor, ${SERVICES.toLocaleString('en')} Knative Services`;
    return [
      { name, value: median(runs.map(({ seconds }) => seconds)), unit: 's', limit: 5 },
      {
        name: `${name}, memory`,
        value: Math.max(...runs.map(({ megabytes }) => megabytes)),
        unit: 'MB',
        limit: 300,
      },
      { name: `${name}, with --bundle`, value: bundle.seconds, unit: 's' },
      { name: `${name}, with --bundle, memory`, value: bundle.megabytes, unit: 'MB' },
    ];
  } finally {
    await cluster.stop();
  }
}

async function addServices({ api, knative }: Cluster): Promise<void> {
  const teamOf = (index: number): string => `team-${index % NAMESPACES}`;
  await pMap(Array.from({ length: NAMESPACES }), async (_, index) => {
    await api.create(namespace(teamOf(index)));
    await eventually('pods can be created', () => api.get('serviceaccounts', `${teamOf(index)}/default`));
  });
  knative.setOutcome(
    { name: 'app-1' },
    { status: 'False', reason: 'RevisionFailed', message: 'Container failed with: exit 1' },
  );
  const add = async (_: unknown, index: number): Promise<void> => {
    const service = knativeService(`app-${index}`, teamOf(index));
    const metadata = { ...service.metadata, name: `app-${index}-00001` };
    await api.create(service);
    await api.create({ ...service, kind: 'Revision', metadata, spec: service.spec.template.spec });
    // Paused, and with its pod made here: a thousand rollouts would take minutes, and end the same.
    const deployment = revisionDeployment(teamOf(index), `app-${index}`, { env: ENV });
    const pod = deployment.spec.template;
    await api.create({ ...deployment, spec: { ...deployment.spec, paused: true } });
    await api.create({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { ...deployment.metadata, ...pod.metadata },
      spec: { ...pod.spec, nodeName: 'node-1' },
    });
  };
  await pMap(Array.from({ length: SERVICES }), add, { concurrency: 8 });
  // The stand-ins work in order, so the last Service is the last to be done.
  const last = `${teamOf(SERVICES - 1)}/app-${SERVICES - 1}`;
  const hasFinalizer = async (): Promise<boolean> => {
    const ingress = (await api.get('ingresses.networking.internal.knative.dev', last)) as
      Manifest | undefined;
    return ingress?.metadata.finalizers !== undefined;
  };
  await eventually('the Services are reconciled', hasFinalizer, GIVE_UP_MS);
  // The control plane shares the machine, so it must have finished with them before doctor is timed.
  const isSettled = async (): Promise<boolean> => {
    const id = `${teamOf(SERVICES - 1)}/${revisionDeployment('', `app-${SERVICES - 1}`).metadata.name}`;
    const deployment = (await api.get('deployments.apps', id)) as Typed<'Deployment'>;
    const starting = (await api.request(
      'GET',
      '/api/v1/pods?fieldSelector=status.phase=Pending&limit=1',
    )) as { items: unknown[] };
    return deployment.status?.observedGeneration !== undefined && starting.items.length === 0;
  };
  await eventually('the control plane has settled', isSettled, GIVE_UP_MS);
}

/** A crash loop with a log of 30 MB, of which doctor must read only the end. */
async function breakActivator({ api, kubelet }: Cluster): Promise<void> {
  const log = dialFailure('dial tcp 203.0.113.9:8080: i/o timeout').repeat(80_000);
  kubelet.setLogs({ name: 'activator' }, { current: log, previous: log });
  kubelet.setOutcome({ name: 'activator' }, 'CrashLoopBackOff');
  await eventually('the activator is down', async () => {
    const activator = (await api.get('deployments.apps', 'knative-serving/activator')) as Typed<'Deployment'>;
    return !activator.status?.readyReplicas;
  });
}

/** A run that skipped the work would be fast too. */
function requireDiagnosis({ stdout }: MeasuredRun): void {
  const { checks } = JSON.parse(stdout) as { checks: CheckResult[] };
  const sawAll = checks.some(({ id, message }) => id === 'services' && message.includes(`of ${SERVICES} `));
  if (checks[0]?.id !== 'activator-foreign-address' || !sawAll)
    throw new Error(`doctor missed the faults: ${stdout}`);
}
