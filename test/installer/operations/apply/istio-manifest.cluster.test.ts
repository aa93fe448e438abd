import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { cli } from '../../../support/cli.js';
import { settled } from '../../../support/cluster/faults.js';
import { eventually, noControlPlane } from '../../../support/cluster/index.js';
import { folderWith } from '../../../support/files.js';
import { istioManifest, NS, readyDeployments, replicaSets } from '../../../support/installs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { reducedIstio, reducedPath } from '../../../support/reduced.js';
import { describeUnless } from '../../../support/skip.js';
import { timedOut } from '../../../support/timed-out.js';
import { noUpstream } from '../../../support/upstream.js';
import { BASE, NINE, tlsFrom, withIstioOn } from '../with-istio.js';

describeUnless(noControlPlane(), noUpstream)('Knative 1.22 with Istio on the newest Kubernetes', () => {
  const bed = useCluster({ loadBalancer: '192.0.2.10' });
  const { run, apply, applied, diff, expectOnlyCreations, expectReady, expectNoSecondWrite } =
    withIstioOn(bed);
  const config = { ...BASE, version: '1.22', ingress: istioManifest('1.22.0', { sidecarInjection: true }) };
  const withTls = { ...config, tls: tlsFrom(reducedPath('cert-manager/1.18.0/cert-manager.yaml')) };

  // The second run goes on from where the first one gave up.
  const installed = bed.state(bed.empty, async () => {
    const { api, kubelet } = bed.cluster;
    const mend = kubelet.setOutcome({ labels: { app: 'istiod' } }, 'ImagePullBackOff');
    const stuck = await timedOut(apply(config), 'Waiting for istio: ');
    const early = await api.list('deployments', { namespace: NS });
    mend();
    return { stuck, early, result: await applied(config) };
  });
  const secured = bed.state(installed, async () => {
    const before = await replicaSets(bed.cluster);
    const listed = (await diff(withTls)).restarts.map(({ name }: any) => name);
    await applied(withTls, '--skip-image-proof');
    return { before, listed };
  });

  test('diff lists every creation on an empty cluster, and writes nothing', async () => {
    await bed.empty();
    await expectOnlyCreations(config);
  });

  test('no Knative pod is created while istiod is not ready', async () => {
    const { stuck, early } = await installed();
    expect(stuck.exitCode).toBe(1);
    expect(stuck.stderr).toContain('(waiting for istio)');
    expect(stuck.stderr).toContain('Deployment istio-system/istiod');
    expect(early).toEqual([]);
  });

  test('brings all nine Deployments to Ready, with sidecars, and prints the record to create', async () => {
    await expectReady((await installed()).result);
  });

  test('a second apply has no conflict, and writes nothing', async () => {
    await installed();
    await expectNoSecondWrite(config);
  });

  test('a firewalled webhook gives exit 1, its name and a diagnosis', async () => {
    await installed();
    bed.cluster.network.setFault(`${NS}/net-istio-webhook`, 'refused');
    const { exitCode, stderr } = await apply(config, '--timeout=8s');
    expect(exitCode).toBe(1);
    expect(stderr).toContain('failed calling webhook "config.webhook.istio.networking.internal.knative.dev"');
    expect(stderr).toContain('Diagnosis:');
  });

  test('TLS turned on later installs cert-manager, and restarts what diff lists and nothing else', async () => {
    const { before, listed } = await secured();
    const rolled = (await replicaSets(bed.cluster))
      .filter((name: string) => !before.includes(name) && !/cert-?manager/.test(name))
      .map((name: string) => name.replace(/-\w+$/, ''));
    expect(rolled).toEqual(listed.sort());
    expect(listed).toContain('controller');
    expect(await bed.cluster.api.get('clusterissuers.cert-manager.io', 'ours')).toBeDefined();
    expect((await diff(withTls)).changes).toEqual([]);
  });

  test('moving to existing leaves Istio and cert-manager running', async () => {
    await secured();
    const { cluster } = bed;
    const existing = {
      ...withTls,
      ingress: { version: '1.22.0', istio: { install: 'existing', sidecarInjection: true } },
      tls: { ...withTls.tls, certManager: { install: 'existing' } },
    };
    const before = await replicaSets(cluster);
    const { writes } = await cluster.audit(() => applied(existing));
    expect(writes.filter(({ verb, resource }) => verb === 'delete' && resource !== 'leases')).toEqual([]);
    expect(await replicaSets(cluster)).toEqual(before);
    const istiod = await cluster.api.get('deployments', 'istio-system/istiod');
    expect(istiod.metadata.labels['app.kubernetes.io/managed-by']).toBeUndefined();
    expect((await diff(existing)).changes).toEqual([]);
  });

  test('plain kubectl apply of the folder converges, and --adopt takes it over with no new pod', async () => {
    await bed.empty();
    const { cluster } = bed;
    cluster.loadBalancer.setAddress(undefined);
    const dist = join(folderWith(), 'dist');
    const ingress = istioManifest('1.22.0', {
      sidecarInjection: true,
      manifest: { source: reducedIstio() },
    });
    await run('synth', { ...config, ingress }, '--dist', dist);
    await eventually('kubectl apply succeeds', async () => {
      // Another try is of no use until the webhooks run.
      await settled(cluster);
      return cluster.kubectl(['apply', '-f', dist]);
    });
    await eventually('all are Ready', async () => (await readyDeployments(cluster)).length === NINE.length);
    const before = await replicaSets(cluster);

    const applyDist = (...flags: string[]) =>
      cli(['apply', '--dist', dist, '--yes', ...flags], { env: cluster.env });
    expect(await applyDist()).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('our own files'),
    });
    expect(await applyDist('--adopt')).toMatchObject({ exitCode: 0 });
    expect(await replicaSets(cluster)).toEqual(before);
  });
});
