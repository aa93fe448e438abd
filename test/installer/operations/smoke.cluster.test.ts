import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { silentProgress } from '../../../core/progress.js';
import { diagnose } from '../../../installer/checks/doctor/index.js';
import { runPreflight } from '../../../installer/checks/preflight/index.js';
import { Snapshot } from '../../../installer/kube/snapshot.js';
import { smoke, type SmokeOptions } from '../../../installer/operations/smoke/index.js';
import { gatewayEndpoint } from '../../../installer/operations/smoke/route.js';
import { findKnative } from '../../../installer/knative/discover.js';
import { cli } from '../../support/cli.js';
import { byId, connectTo, installObjects, revisionDeployment } from '../../support/cluster/faults.js';
import { eventually, noControlPlane, type Cluster } from '../../support/cluster/index.js';
import { folderWith } from '../../support/files.js';
import { useCluster } from '../../support/lifecycle.js';
import { kubernetesPrograms } from '../../support/programs.js';
import { startServer, type TestServer } from '../../support/server.js';
import { reducedPath } from '../../support/reduced.js';
import { describeUnless } from '../../support/skip.js';
import { synthesized } from '../../support/synth.js';
import { noUpstream } from '../../support/upstream.js';

const SERVICES = 'services.serving.knative.dev';

const CONFIG = `version: 1.22.0
ingress:
  version: 1.22.0
  istio: {install: manifest, manifest: {source: ${reducedPath('net-istio/1.22.0/istio.yaml')}}, sidecarInjection: true}
highAvailability: {replicas: 2}
registry: {mirrors: {ghcr.io: mirror.example.com/gh}}
`;

// No kubelet runs here to carry a forwarded port, so this kubectl announces the test's own server instead.
const wrapper = (port: number) => `#!/bin/sh
case " $* " in
  *" port-forward "*) echo "Forwarding from 127.0.0.1:${port} -> 8081"; exec sleep 600 ;;
  *) exec "${join(kubernetesPrograms().path, 'kubectl')}" "$@" ;;
esac
`;

describeUnless(noControlPlane(), noUpstream)('smoke, on our install with Istio', () => {
  let cluster: Cluster;
  let gateway: TestServer;
  let env: Cluster['env'];
  let installation: Awaited<ReturnType<typeof synthesized>>['installation'];
  let answer: (deployed: any) => Promise<number> | number;
  let commands: string[];
  const bed = useCluster({ loadBalancer: '192.0.2.10' });
  const run = async (options: Partial<SmokeOptions> = {}) =>
    smoke(await connectTo(env, { debug: (line) => commands.push(line) }), {
      settings: installation.settings,
      timeout: 120_000,
      progress: silentProgress,
      ...options,
    });

  /** Has the next Service become Ready under this URL, as it would with a domain once its certificate is issued. */
  async function readyAt(url: string) {
    cluster.knative.setOutcome({ name: 'smoke-' }, { status: 'False', reason: 'CertificateProvisionFailed' });
    const { metadata } = await eventually('it is deployed', async () =>
      (await cluster.api.list(SERVICES)).find(({ status }) => status),
    );
    const status = { url, conditions: [{ type: 'Ready', status: 'True' }] };
    await cluster.api.patch(SERVICES, `default/${metadata.name}`, { status }, { subresource: 'status' });
  }

  beforeAll(async () => {
    ({ cluster } = bed);
    ({ installation } = await synthesized(CONFIG));
    gateway = await startServer(async (_request, response) => {
      response.writeHead(await answer((await cluster.api.list(SERVICES))[0])).end('Hello World!\n');
    });
    const bin = folderWith({ kubectl: wrapper(gateway.port) });
    chmodSync(join(bin, 'kubectl'), 0o755);
    env = { ...cluster.env, PATH: bin + delimiter + cluster.env.PATH };
  });
  beforeEach(bed.state(bed.empty, () => installObjects(cluster, installation.objects)));
  beforeEach(() => {
    [answer, commands, gateway.requests.length] = [() => 200, [], 0];
  });
  afterEach(async () => {
    expect(await cluster.api.list(SERVICES)).toEqual([]);
  });
  afterAll(() => gateway?.stop());

  test('neither check nor doctor finds a fault in that install', async () => {
    const connection = await connectTo(cluster.env);
    const findings = await eventually('the webhooks are registered', async () => {
      const all = await diagnose(connection);
      return byId(all)['webhook-reachable'].status === 'pass' && all;
    });
    const all = [...findings, ...(await runPreflight(connection, installation))];
    expect(all.filter(({ status }) => status === 'fail' || status === 'warn')).toEqual([]);
    expect(byId(findings).sidecars.status).toBe('pass');
  });

  test('deploys the mirrored image, and calls it through the local gateway with its Host header', async () => {
    let image: string | undefined;
    answer = (deployed) => {
      image = deployed.spec.template.spec.containers[0].image;
      return gateway.requests.length === 1 ? 503 : 200;
    };
    const result = await run();
    expect(image).toBe('mirror.example.com/gh/knative/helloworld-go:latest');
    expect(result).toMatchObject({ status: 200, body: 'Hello World!', image });
    expect(gateway.requests[1].headers.host).toMatch(/^smoke-\w+\.default\.svc\.cluster\.local$/);
    expect(commands).toContainEqual(
      expect.stringContaining('port-forward service/knative-local-gateway :80 --namespace=istio-system'),
    );
  });

  test('uses the external gateway for a name under a domain', async () => {
    await Promise.all([
      readyAt('http://a.default.apps.example.com'),
      run({ image: 'registry.example.com/own:1' }),
    ]);
    expect(gateway.requests[0].headers.host).toBe('a.default.apps.example.com');
    expect(commands).toContainEqual(expect.stringContaining('port-forward service/istio-ingressgateway :80'));
  });

  test('calls the public address with --external, and needs a domain for it', async () => {
    await expect(run({ external: true })).rejects.toThrow('only the cluster-local address');
    await Promise.all([readyAt(gateway.url), run({ external: true })]);
    await Promise.all([
      readyAt('http://a.default.apps.example.com'),
      run({ address: { host: '127.0.0.1', port: gateway.port } }),
    ]);
    expect(gateway.requests.map(({ headers }) => headers.host)).toEqual([
      gateway.host,
      'a.default.apps.example.com',
    ]);
    expect(commands.join()).not.toContain('port-forward');
  });

  test("falls back on the gateway's address for a name that does not resolve", async () => {
    const snapshot = new Snapshot(await connectTo(env));
    const context = { snapshot, knative: (await findKnative(snapshot))!, progress: silentProgress };
    expect(await gatewayEndpoint(new URL('https://a.default.apps.example.com'), context)).toEqual({
      host: '192.0.2.10',
      port: 443,
    });
  });

  test('refuses bad input before it leaves anything behind', async () => {
    await expect(run({ image: 'not an image' })).rejects.toMatchObject({ exitCode: 2 });
    await expect(run({ namespace: 'absent' })).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringContaining('"absent" not found'),
    });
    await cluster.api.patch('configmaps', 'knative-serving/config-autoscaler', {
      data: { 'enable-scale-to-zero': 'false' },
    });
    await expect(run({ scaleToZero: true })).rejects.toThrow('enable-scale-to-zero');
    expect(await cli(['smoke'], { env })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('--yes'),
    });
  });

  test('fails on an error that lasts, and on a port that cannot be forwarded', async () => {
    answer = () => 503;
    await expect(run({ timeout: 4000 })).rejects.toThrow(/answered 503|Ready in time/);
    const real = smoke(await connectTo(cluster.env), { timeout: 120_000, progress: silentProgress });
    await expect(real).rejects.toThrow(
      'cannot forward a port to the gateway istio-system/knative-local-gateway',
    );
  });

  test('exits 1 with the diagnosis when the Service fails', async () => {
    cluster.knative.setOutcome(
      { name: 'smoke-' },
      { status: 'False', reason: 'RevisionFailed', message: 'failed to resolve image to digest' },
    );
    expect(await cli(['smoke', '--yes'], { env })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/FAIL {2}tag-resolution[^]*did not get Ready/),
    });
  });

  test('removes the Service on Ctrl-C', async () => {
    answer = () => new Promise(() => undefined);
    const child = cli(['smoke', '--yes'], { env });
    await eventually('it is being called', () => gateway.requests.length > 0);
    child.kill('SIGINT');
    expect(await child).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('interrupted') });
  });

  test('calls again only once the pods are gone', async () => {
    const podsAtCall: number[] = [];
    answer = async ({ metadata }) => {
      podsAtCall.push(
        (await cluster.api.list('pods', { namespace: 'default' })).filter(
          (pod) => !pod.metadata.deletionTimestamp,
        ).length,
      );
      if (podsAtCall.length > 1) return 200;
      await cluster.api.create(revisionDeployment('default', metadata.name));
      await eventually(
        'the pod exists',
        async () => (await cluster.api.list('pods', { namespace: 'default' }))[0],
      );
      return 200;
    };
    const scaleDown = eventually(
      'it has looked twice',
      () => commands.filter((line) => line.includes('/pods?')).length >= 2,
    ).then(() => cluster.kubectl(['delete', 'deployments', '--all', '-n', 'default']));
    const [result] = await Promise.all([run({ scaleToZero: true }), scaleDown]);
    expect([result.scaledToZero, podsAtCall]).toEqual([true, [0, 0]]);
  });
});
