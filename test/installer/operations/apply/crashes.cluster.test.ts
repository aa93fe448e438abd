import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { freePort } from '../../../support/cluster/daemon.js';
import { settled } from '../../../support/cluster/faults.js';
import { eventually, noControlPlane, type Cluster } from '../../../support/cluster/index.js';
import { folderWith } from '../../../support/files.js';
import { commandsFor, inventoryOf, NS } from '../../../support/installs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { standInPath } from '../../../support/third-party.js';

const CONFIG = {
  version: '1.22',
  ingress: {
    istio: { install: 'manifest', manifest: { source: standInPath('istio') }, sidecarInjection: true },
  },
};
const LOCK = 'kube-system/cdk8s-knative';
// Of stages that run side by side, one is enough.
const PHASES = [
  'Applying the CRDs',
  'Starting the dependencies',
  'Applying the custom resources that pods need',
  'Applying the workloads',
  'Applying the custom resources',
];

/** Resolves once a running command has printed `text`. */
const printed = (child: any, text: string) =>
  new Promise<void>((resolve, reject) => {
    let output = '';
    child.stderr.on('data', (chunk: Buffer) => (output += chunk).includes(text) && resolve());
    child.on('close', () => reject(new Error(`"${text}" was never printed:\n${output}`)));
  });

describeUnless(noControlPlane())('apply under stress', () => {
  let cluster: Cluster;
  const { apply, applied, diff } = commandsFor(() => cluster);

  /** Every recorded object, without what the cluster chooses by itself. */
  async function recordedObjects() {
    const inventory = await inventoryOf(cluster);
    const refs = inventory.objects.map((entry: object) => JSON.stringify(entry)).join('\n');
    const { items } = JSON.parse(await cluster.kubectl(['get', '-f', '-', '-o', 'json'], refs));
    const varying =
      /^(uid|resourceVersion|generation|creationTimestamp|status|clusterIPs?|nodePort|caBundle|.*\.pem|rules)$/;
    return JSON.parse(
      JSON.stringify({ inventory, items }, (key, value) => (varying.test(key) ? undefined : value)),
    );
  }

  /** An apply that holds the lock until the activator is let through. */
  async function stuckApply() {
    await cluster.api.delete('deployments', `${NS}/activator`);
    const child = apply(CONFIG);
    await printed(child, 'Waiting for the workloads');
    return { child };
  }

  const bed = useCluster();
  beforeAll(() => void (cluster = bed.cluster));
  let clean: object | undefined;
  const installed = bed.state(bed.empty, async () => {
    const runs = await Promise.all([applied(CONFIG), applied(CONFIG)]);
    await settled(cluster);
    clean = await recordedObjects();
    return runs;
  });

  test('with no cluster it exits 2, without waiting for its timeout', async () => {
    await bed.empty();
    const config = readFileSync(cluster.kubeconfig, 'utf8').replace(
      cluster.api.server,
      `https://127.0.0.1:${await freePort()}`,
    );
    const kubeconfig = join(folderWith({ config }), 'config');
    expect(await apply(CONFIG, '--timeout=1h', '--kubeconfig', kubeconfig)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('no cluster'),
    });
  });

  test('two first installs at once both succeed, and only one writes', async () => {
    const runs = await installed();
    expect(runs.filter(({ stdout }) => stdout.includes('(no changes)'))).toHaveLength(1);
    expect(runs.map(({ stderr }) => stderr).join()).toMatch(
      /Waiting for the lock, held by .*\(apply, pid \d+/,
    );
  });

  test('the lock keeps a second run out, and is freed by Ctrl-C and by death; a run that loses it stops', async () => {
    await installed();
    const release = cluster.kubelet.setOutcome({ labels: { app: 'activator' } }, 'NeverReady');

    const { child: interrupted } = await stuckApply();
    const second = await apply(CONFIG, '--timeout=3s');
    expect(second).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(`pid ${interrupted.pid}`) });
    interrupted.kill('SIGINT');
    expect(await interrupted).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Run the same command again'),
    });
    expect(await cluster.api.get('leases', LOCK)).toBeUndefined();

    const { child: robbed } = await stuckApply();
    await cluster.api.patch('leases', LOCK, { spec: { holderIdentity: 'another run' } });
    expect(await robbed).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('lost to another run'),
    });
    await cluster.api.delete('leases', LOCK);

    const { child: killed } = await stuckApply();
    killed.kill('SIGKILL');
    await killed;
    release();
    expect((await applied(CONFIG)).stderr).toContain(`pid ${killed.pid}`);
  });

  test('killed at each phase, with the API server restarted under it, it ends as a clean install does', async () => {
    if (!clean) await installed();
    await bed.empty();
    // No run can end before it is killed.
    const release = cluster.kubelet.setOutcome({ labels: { app: 'activator' } }, 'NeverReady');
    for (const phase of PHASES) {
      const child = apply(CONFIG);
      await printed(child, `${phase} ...`);
      child.kill('SIGKILL');
      await child;
      const recorded = (await inventoryOf(cluster)).objects.map(({ metadata }: any) => metadata.name);
      expect(recorded).toEqual(expect.arrayContaining(['istiod', 'activator', 'knative-local-gateway']));
      // Only to spare the wait for it to free itself.
      await cluster.api.delete('leases', LOCK);
    }
    release();
    const last = apply(CONFIG);
    await printed(last, 'Applying the CRDs');
    await cluster.restartApiServer();
    expect(await last).toMatchObject({ exitCode: 0 });
    await eventually('the objects are those of a clean install', async () => {
      expect(await recordedObjects()).toEqual(clean);
      return true;
    });
    expect((await diff(CONFIG)).changes).toEqual([]);
  });
});
