import { beforeAll, expect, test } from '@jest/globals';
import { parseYaml } from '../../../../core/yaml.js';
import { eventually, installOfficial, noControlPlane, type Cluster } from '../../../support/cluster/index.js';
import { commandsFor, inventoryOf, NS, readyDeployments, replicaSets } from '../../../support/installs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { noUpstream, upstreamPath } from '../../../support/upstream.js';

const NO_PROOF = '--skip-image-proof';
const KUBELET_CONFIG = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'kubelet-config', namespace: 'kube-system' },
  data: { kubelet: 'clusterDomain: corp.local\n' },
};
const PLAIN = { version: '1.21.0', ingress: { provider: 'kourier' } };
const DOMAIN = { clusterDomain: 'corp.local', kubernetes: { clusterDomainVariable: false } };
const kourier = (version: string) => ({ ...PLAIN, ...DOMAIN, version });
const contour = (more: object = {}) => ({
  ...DOMAIN,
  version: '1.22.0',
  ingress: {
    provider: 'contour',
    version: '1.22.0',
    contour: { manifest: { source: upstreamPath('net-contour', '1.22.0', 'contour.yaml') } },
  },
  ...more,
});

describeUnless(noControlPlane(), noUpstream)('an install made by hand, adopted and then changed', () => {
  let cluster: Cluster;
  const { apply, applied, diff } = commandsFor(() => cluster);
  const kubectl = (line: string) => cluster.kubectl([...line.split(' '), '-n', NS]);

  const bed = useCluster();
  beforeAll(() => void (cluster = bed.cluster));

  const byHand = bed.state(bed.empty, () => installOfficial(cluster, { version: '1.21.0' }));
  const adopted = bed.state(byHand, async () => {
    const asAutoscaler = { manager: 'kube-controller-manager', subresource: 'scale' };
    await cluster.api.patch('deployments', `${NS}/activator`, { spec: { replicas: 2 } }, asAutoscaler);
    const before = await replicaSets(cluster);
    const preview = await diff(PLAIN);
    await cluster.api.create(KUBELET_CONFIG);
    const yaml = (await bed.succeed(['init', '--from-cluster', '--stdout'])).stdout as string;
    const { stdout: shown } = await bed.run(['diff'], yaml);
    await bed.succeed(['apply', '--adopt'], yaml);
    return { before, preview, yaml, shown };
  });
  const interrupted = bed.state(adopted, async () => {
    cluster.kubelet.setOutcome({ name: 'storage-version-migration' }, 'NeverReady');
    const step = apply(kourier('1.22.0'), NO_PROOF);
    const { writes } = await cluster.audit(() =>
      eventually('the migration starts', async () =>
        (await cluster.api.list('jobs')).some(({ metadata }) => metadata.name.includes('migration')),
      ),
    );
    step.kill('SIGINT');
    await step;
    return writes;
  });
  const upgraded = bed.state(interrupted, () => applied(kourier('1.22.0'), NO_PROOF));
  const onContour = bed.state(upgraded, () => applied(contour(), NO_PROOF));

  test("init offers a cluster's own domain", async () => {
    await bed.empty();
    await cluster.api.create(KUBELET_CONFIG);
    expect((await bed.succeed(['init', '--stdout'])).stdout).toMatch(/^clusterDomain: corp.local$/m);
  });

  test("is refused without --adopt, and with it when it is Helm's or the Operator's", async () => {
    await byHand();
    const refusal = async (...flags: string[]) => {
      const { result, writes } = await cluster.audit<any>(() => apply(PLAIN, ...flags));
      expect({ exitCode: result.exitCode, writes }).toEqual({ exitCode: 1, writes: [] });
      return result.stderr;
    };
    expect(await refusal()).toContain('apply --adopt');
    await kubectl('annotate deployment webhook meta.helm.sh/release-name=knative');
    expect(await refusal('--adopt')).toContain('Helm manages');
    await kubectl('annotate deployment webhook meta.helm.sh/release-name- manifestival=new');
    expect(await refusal('--adopt')).toContain('the Knative Operator manages');
  });

  test('may be given the other kind of budget as it is taken over', async () => {
    await byHand();
    const budget = {
      ...PLAIN,
      workloads: { activator: { disruptionBudget: { maxUnavailable: 1 } } },
    };
    const { stdout, exitCode } = await apply(budget, '--adopt', '--dry-run');
    expect(exitCode).toBe(0);
    expect(stdout).toContain('spec.minAvailable\n      - 80%');
  });

  test("is described with the cluster's own domain and no patch", async () => {
    const { yaml, shown } = await adopted();
    expect(parseYaml(yaml, 'knative.yaml')[0]).toEqual({
      formatVersion: 1,
      version: '1.21.0',
      clusterDomain: 'corp.local',
      kubernetes: { clusterDomainVariable: false },
      ingress: { provider: 'kourier' },
    });
    expect(shown).toMatch(/\d+ descriptions in its schema/);
    expect(shown).not.toContain('openAPIV3Schema');
  });

  test('is taken over with no new ReplicaSet, and with the counts that autoscalers chose', async () => {
    const { before, preview } = await adopted();
    expect([preview.restarts, preview.warnings, preview.userPodsRestartFor]).toEqual([[], [], []]);
    expect(await replicaSets(cluster)).toEqual(before);
    expect((await cluster.api.get('deployments', `${NS}/activator`)).spec.replicas).toBe(2);
    const network = await cluster.api.get('configmaps', `${NS}/config-network`);
    expect(Object.keys(network.data)).toEqual(['ingress-class']);
    expect(network.metadata.managedFields.map(({ manager }: any) => manager)).toEqual(['cdk8s-knative']);
    expect((await diff(kourier('1.21.0'))).changes).toEqual([]);
  });

  test('cannot skip a minor, even from a step that did not finish', async () => {
    const writes = await interrupted();
    const order = writes
      .map(({ resource, name }) => `${resource}/${name}`)
      .filter((name) => /^(deployments\/|configmaps\/config-deployment)/.test(name));
    expect(order.slice(0, 2)).toEqual(['deployments/controller', 'configmaps/config-deployment']);
    expect(await apply(kourier('1.23'))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('would skip a minor'),
    });
  });

  test('goes up one minor with no conflict, and runs the post-install Jobs', async () => {
    await upgraded();
    const jobs = await cluster.api.list('jobs');
    expect(jobs.length).toBeGreaterThan(0);
    expect(jobs.filter(({ status }: any) => !status.succeeded)).toEqual([]);
    expect(await inventoryOf(cluster)).toMatchObject({ state: 'ready', settledVersion: '1.22.0' });
    expect((await diff(kourier('1.22.0'))).changes).toEqual([]);
  });

  test("moves to Contour, and keeps Kourier's namespace, which was there before us", async () => {
    await onContour();
    expect(await readyDeployments(cluster)).toEqual([
      'activator',
      'autoscaler',
      'contour',
      'contour',
      'controller',
      'net-contour-controller',
      'webhook',
    ]);
    expect(
      (await cluster.api.get('namespaces', 'kourier-system')).metadata.deletionTimestamp,
    ).toBeUndefined();
  });

  test("a vanished Job of Contour's is no drift and a changed one is replaced; the way back prunes what is only ours", async () => {
    await onContour();
    await cluster.kubectl(['delete', 'jobs', '--all', '-n', 'contour-internal']);
    expect((await diff(contour())).changes).toEqual([]);
    await applied(contour({ registry: { mirrors: { 'ghcr.io': 'mirror.example.com' } } }), NO_PROOF);
    const [job] = await cluster.api.list('jobs', { namespace: 'contour-external' });
    expect(job.spec.template.spec.containers[0].image).toMatch(/^mirror\.example\.com\//);

    // A namespace of ours goes unless it holds others' objects, and a CRD never does.
    await cluster.kubectl(['create', 'configmap', 'mine', '-n', 'contour-external']);
    await applied(kourier('1.22.0'), NO_PROOF);
    const namespace = (name: string) => cluster.api.get('namespaces', name);
    expect((await namespace('contour-external')).status.phase).toBe('Active');
    expect((await namespace('contour-internal'))?.status.phase).not.toBe('Active');
    expect(await cluster.api.list('daemonsets')).toEqual([]);
    expect(await cluster.api.get('customresourcedefinitions', 'httpproxies.projectcontour.io')).toBeDefined();
    expect((await diff(kourier('1.22.0'))).changes).toEqual([]);
  });
});
