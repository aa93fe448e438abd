import { beforeAll, expect, test } from '@jest/globals';
import { cli } from '../support/cli.js';
import { type Cluster, eventually, noControlPlane } from '../support/cluster/index.js';
import { folderWith } from '../support/files.js';
import { useCluster } from '../support/lifecycle.js';
import { describeUnless } from '../support/skip.js';

const KOURIER = 'version: 1.22\ningress: {provider: kourier}\n';

describeUnless(noControlPlane())('production settings on a real control plane', () => {
  let cluster: Cluster;
  const bed = useCluster({ nodes: [1, 2, 3].map((n) => ({ name: `node-${n}`, address: `192.0.2.10${n}` })) });
  beforeAll(() => void (cluster = bed.cluster));
  const installed = bed.state(bed.empty, () => apply(KOURIER));

  async function apply(yaml: string) {
    const { exitCode, stderr } = await cli(['apply', '--yes'], {
      env: cluster.env,
      cwd: folderWith({ 'knative.yaml': yaml }),
    });
    expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
  }

  /** Asks to evict an activator pod, once the budget has counted `replicas` of them. */
  async function evictActivator(replicas: number) {
    await eventually('the budget counts the pods', async () => {
      const { metadata, status } = await cluster.api.get(
        'poddisruptionbudgets',
        'knative-serving/activator-pdb',
      );
      return (
        status.currentHealthy === replicas &&
        status.expectedPods === replicas &&
        status.observedGeneration === metadata.generation
      );
    });
    const pods = await cluster.api.list('pods', {
      namespace: 'knative-serving',
      labels: 'app=activator',
    });
    const { name } = pods.find(({ metadata }) => !metadata.deletionTimestamp).metadata;
    const eviction = JSON.stringify({ apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } });
    return cluster.tryKubectl(
      ['create', '--raw', `/api/v1/namespaces/knative-serving/pods/${name}/eviction`, '-f', '-'],
      eviction,
    );
  }

  test('the official budget with one replica blocks an eviction, and highAvailability allows it', async () => {
    await installed();
    expect((await evictActivator(1)).stderr).toContain("would violate the pod's disruption budget");

    await apply(`${KOURIER}highAvailability: {replicas: 3}`);
    expect(await evictActivator(3)).toMatchObject({ exitCode: 0 });
  });

  test('a pod with no resources gets the defaults, and the one that would pass the quota is refused', async () => {
    await installed();
    await apply(`${KOURIER}guardrails: {namespaces: [team-a, team-b], quota: {limits: {cpu: 4}}}`);
    await eventually('the namespace can take pods', async () => {
      const quota = await cluster.api.get('resourcequotas', 'team-a/knative-guardrails');
      return quota.status?.used && (await cluster.api.get('serviceaccounts', 'team-a/default'));
    });
    const run = (name: string) =>
      cluster.tryKubectl(['run', name, '--namespace=team-a', '--image=example.com/a']);

    expect([await run('one'), await run('two')]).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
    expect((await cluster.api.get('pods', 'team-a/one')).spec.containers[0].resources).toEqual({
      requests: { cpu: '100m', memory: '128Mi' },
      limits: { cpu: '1', memory: '256Mi' },
    });
    expect((await run('three')).stderr).toContain('exceeded quota');

    await apply(KOURIER);
    expect(await cluster.api.get('resourcequotas', 'team-a/knative-guardrails')).toBeUndefined();
    expect((await cluster.api.get('namespaces', 'team-b')).metadata.deletionTimestamp).toBeUndefined();
    expect(await cluster.api.get('pods', 'team-a/one')).toBeDefined();
  });
});
