import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { cli } from '../../../support/cli.js';
import {
  eventually,
  NEWEST_KUBERNETES,
  noControlPlane,
  OLDEST_KUBERNETES,
  type Cluster,
} from '../../../support/cluster/index.js';
import { folderWith } from '../../../support/files.js';
import { commandsFor, istioManifest, NS, readyDeployments, replicaSets } from '../../../support/installs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { noUpstream, upstreamPath } from '../../../support/upstream.js';

const SHARED = ['activator', 'autoscaler', 'autoscaler-hpa', 'controller', 'istio-ingressgateway', 'istiod'];
const NINE = [...SHARED, 'net-istio-controller', 'net-istio-webhook', 'webhook'];

for (const { kubernetes, version, net, certManager } of [
  { kubernetes: OLDEST_KUBERNETES, version: '1.11.1', net: '1.11.0', certManager: '1.8.0' },
  { kubernetes: NEWEST_KUBERNETES, version: '1.22', net: '1.22.0', certManager: '1.18.0' },
]) {
  describeUnless(noControlPlane(kubernetes), noUpstream)(
    `Knative ${version} with Istio on Kubernetes ${kubernetes}`,
    () => {
      let cluster: Cluster;
      const { run, apply, applied, diff } = commandsFor(() => cluster);
      const config = {
        version,
        domain: 'apps.example.com',
        extensions: { hpa: true },
        ingress: istioManifest(net, { sidecarInjection: true }),
      };
      const withTls = {
        ...config,
        tls: {
          provider: 'cert-manager',
          issuer: 'ours',
          selfSigned: true,
          certManager: {
            install: 'manifest',
            manifest: { source: upstreamPath('cert-manager', certManager, 'cert-manager.yaml') },
          },
        },
      };

      const bed = useCluster({ kubernetes, loadBalancer: '192.0.2.10' });
      beforeAll(() => void (cluster = bed.cluster));
      const installed = bed.state(bed.empty, () => applied(config));
      const secured = bed.state(installed, async () => {
        const before = await replicaSets(cluster);
        const listed = (await diff(withTls)).restarts.map(({ name }: any) => name);
        await applied(withTls);
        return { before, listed };
      });

      test('diff lists every creation on an empty cluster, and writes nothing', async () => {
        await bed.empty();
        const { result, writes } = await cluster.audit(() => diff(config));
        expect(writes).toEqual([]);
        expect(result.exitCode).toBe(1);
        expect(result.changes).toContainEqual(
          expect.objectContaining({ action: 'create', kind: 'Gateway', name: 'knative-local-gateway' }),
        );
      });

      if (kubernetes === NEWEST_KUBERNETES)
        test('no Knative pod is created while istiod is not ready', async () => {
          await bed.empty();
          cluster.kubelet.setOutcome({ labels: { app: 'istiod' } }, 'ImagePullBackOff');
          // On a slow machine an earlier step may use up the time; the next run goes on from there.
          const { exitCode, stderr } = await eventually('the wait for Istio times out', async () => {
            const result = await apply(config, '--timeout=5s');
            return (result.exitCode !== 1 || result.stderr.includes('(waiting for istio)')) && result;
          });
          expect(exitCode).toBe(1);
          expect(stderr).toContain('Deployment istio-system/istiod');
          expect(await cluster.api.list('deployments', { namespace: NS })).toEqual([]);
        });

      test('brings all nine Deployments to Ready, with sidecars, and prints the record to create', async () => {
        const { stdout } = await installed();
        expect(await readyDeployments(cluster)).toEqual(NINE);
        const [pod] = await cluster.api.list('pods', { namespace: NS, labels: 'app=activator' });
        expect(JSON.stringify(pod.spec)).toContain('istio-proxy');
        expect(stdout).toMatch(/\*\.apps\.example\.com +A +192\.0\.2\.10/);
      });

      test('a second apply has no conflict, and writes nothing', async () => {
        await installed();
        const { writes, requests } = await cluster.audit(() => applied(config));
        expect(writes.filter(({ resource }) => resource !== 'leases')).toEqual([]);
        expect(
          requests.filter(
            ({ verb, dryRun, name }) => verb === 'patch' && dryRun && name !== 'cdk8s-knative-probe',
          ),
        ).toEqual([]);
        expect(await diff(config)).toMatchObject({ exitCode: 0, changes: [], refusals: [] });
      });

      test('a firewalled webhook gives exit 1, its name and a diagnosis', async () => {
        await installed();
        cluster.network.setFault(`${NS}/net-istio-webhook`, 'refused');
        const { exitCode, stderr } = await apply(config, '--timeout=8s');
        expect(exitCode).toBe(1);
        expect(stderr).toContain(
          'failed calling webhook "config.webhook.istio.networking.internal.knative.dev"',
        );
        expect(stderr).toContain('Diagnosis:');
      });

      test('TLS turned on later installs cert-manager, and restarts what diff lists and nothing else', async () => {
        const { before, listed } = await secured();
        const rolled = (await replicaSets(cluster))
          .filter((name: string) => !before.includes(name) && !/cert-?manager/.test(name))
          .map((name: string) => name.replace(/-\w+$/, ''));
        expect(rolled).toEqual(listed.sort());
        expect(listed.includes('controller')).toBe(version === '1.22');
        expect(await cluster.api.get('clusterissuers.cert-manager.io', 'ours')).toBeDefined();
        expect((await diff(withTls)).changes).toEqual([]);
      });

      test('moving to existing leaves Istio and cert-manager running', async () => {
        await secured();
        const existing = {
          ...withTls,
          ingress: { version: net, istio: { install: 'existing', sidecarInjection: true } },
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

      if (kubernetes !== NEWEST_KUBERNETES) return;
      test('plain kubectl apply of the folder converges, and --adopt takes it over with no new pod', async () => {
        await bed.empty();
        cluster.loadBalancer.setAddress(undefined);
        const dist = join(folderWith(), 'dist');
        await run('synth', config, '--dist', dist);
        await eventually('kubectl apply succeeds', () => cluster.kubectl(['apply', '-f', dist]));
        await eventually(
          'all are Ready',
          async () => (await readyDeployments(cluster)).length === NINE.length,
        );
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
    },
  );
}
