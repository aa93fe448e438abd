import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from '@jest/globals';
import { cli } from '../../../support/cli.js';
import { eventually, noControlPlane, type Cluster } from '../../../support/cluster/index.js';
import { folderWith } from '../../../support/files.js';
import { commandsFor, inventoryOf, KOURIER, NS, replicaSets } from '../../../support/installs.js';
import { NO_PROXIES, startServer } from '../../../support/server.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { standInPath } from '../../../support/third-party.js';

describeUnless(noControlPlane())('apply on an install of ours', () => {
  let cluster: Cluster;
  const { run, apply, applied, diff } = commandsFor(
    () => cluster,
    () => NO_PROXIES,
  );
  const base = { ...KOURIER, config: { autoscaler: { 'stable-window': '90s' } } };
  const kubectl = (line: string, ...more: string[]) =>
    cluster.kubectl([...line.split(' '), ...more, '-n', NS]);
  const data = async (name: string) => (await cluster.api.get('configmaps', `${NS}/${name}`)).data ?? {};

  /** The stderr of an apply that must exit 1 and write nothing. */
  async function refusal(config: object, ...flags: string[]) {
    const { result, writes } = await cluster.audit<any>(() => apply(config, ...flags));
    expect({ exitCode: result.exitCode, writes }).toEqual({ exitCode: 1, writes: [] });
    return result.stderr;
  }

  const bed = useCluster();
  beforeAll(() => void (cluster = bed.cluster));
  /** Installed over what an earlier install left. */
  const installed = bed.state(bed.empty, async () => {
    await cluster.api.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: NS } });
    await cluster.api.create({
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { name: 'webhook.gone.00-of-01', namespace: NS },
      spec: { holderIdentity: 'webhook-gone_1' },
    });
    const name = 'config.webhook.serving.knative.dev';
    await cluster.api.create({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name },
      webhooks: [
        {
          name,
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          clientConfig: { service: { name: 'webhook', namespace: NS } },
          namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': NS } },
          rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: ['*'] }],
        },
      ],
    });
    return applied(base, '--skip-image-proof');
  });

  test('without a terminal it needs --yes, and a dry run does not', async () => {
    await bed.empty();
    const { result, writes } = await cluster.audit<any>(() =>
      Promise.all([run('apply', base), run('apply', base, '--dry-run')]),
    );
    expect(writes).toEqual([]);
    expect(result[0]).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--yes') });
    expect(result[1]).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining(`+ create Deployment ${NS}/activator`),
    });
  });

  test('what happens in the cluster during a slow download is not missed', async () => {
    await bed.empty();
    const labels = { 'app.kubernetes.io/name': 'knative-serving' };
    const containers = [{ name: 'controller', image: 'example.com/controller' }];
    const template = { metadata: { labels }, spec: { containers } };
    const server = await startServer(async (_request, response) => {
      // Longer than the first look at the cluster is trusted.
      await sleep(3100);
      await cluster.api.create({
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata: { name: 'controller', namespace: 'default', labels },
        spec: { replicas: 0, paused: true, selector: { matchLabels: labels }, template },
      });
      response.end(readFileSync(standInPath('istio')));
    });
    const istio = { install: 'manifest', manifest: { source: `${server.url}/istio.yaml` } };
    const stderr = await refusal({ version: '1.22.0', ingress: { istio } }).finally(server.stop);
    expect(stderr).toContain('installed in namespace default');
    await cluster.api.delete('deployments', 'default/controller');
  });

  test("removes an earlier install's webhook configuration and Lease, and succeeds with no load balancer", async () => {
    const { stdout } = await installed();
    expect(await cluster.api.get('leases', `${NS}/webhook.gone.00-of-01`)).toBeUndefined();
    expect(stdout).toContain('no external address');
    expect(stdout).toContain('reachable only inside the cluster');
  });

  test('with nothing to change it asks nothing twice, proves the webhooks and writes only the lock', async () => {
    await installed();
    const { result, writes, requests } = await cluster.audit<any>(() => applied(base, '--verbose'));
    const commands = result.stderr.split('\n').filter((line: string) => line.startsWith('kubectl '));
    expect(commands).toEqual([...new Set(commands)]);
    expect(requests).toContainEqual(expect.objectContaining({ resource: 'services', dryRun: true }));
    expect(writes.filter(({ resource }) => resource !== 'leases')).toEqual([]);
  });

  test('with nothing to change it still waits for a run that holds the lock', async () => {
    await installed();
    await cluster.api.create({
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { name: 'cdk8s-knative', namespace: 'kube-system' },
      spec: { holderIdentity: 'another run', leaseDurationSeconds: 600 },
    });
    const result = await apply(base, '--timeout=1s');
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('the lock: another run') });
  });

  test('diff shows a change field by field, and says when user pods will restart', async () => {
    await installed();
    const changed = {
      ...KOURIER,
      registry: { images: { 'queue-proxy': 'example.com/queue:2' } },
      workloads: { controller: { replicas: 2 } },
    };
    const { result, writes } = await cluster.audit<any>(() => run('diff', changed));
    expect({ exitCode: result.exitCode, writes }).toEqual({ exitCode: 1, writes: [] });
    expect(result.stdout).toContain(
      `~ update Deployment ${NS}/controller\n    spec.replicas\n      - 1\n      + 2`,
    );
    expect(result.stdout).toContain('    data.stable-window\n      - 90s');
    expect(result.stdout).toContain('restarts every user pod');
  });

  test("writes the sslip.io domain from the load balancer's address, and refuses a host name", async () => {
    await installed();
    const magic = { ...base, domain: 'sslip.io' };
    const running = applied(magic, '-o', 'json');
    cluster.loadBalancer.setAddress('192.0.2.20');
    expect(JSON.parse((await running).stdout)).toMatchObject({
      ready: true,
      domain: '192.0.2.20.sslip.io',
      dnsRecords: [],
    });
    expect(await data('config-domain')).toEqual({ '192.0.2.20.sslip.io': '' });
    expect((await diff(magic)).exitCode).toBe(0);

    cluster.loadBalancer.setAddress('lb.example.com');
    await eventually('the address changes', async () =>
      JSON.stringify(await cluster.api.get('services', 'kourier-system/kourier')).includes('lb.example.com'),
    );
    expect(await refusal(magic)).toContain('only a host name: lb.example.com');
  });

  test("applies a user's own objects, masks their Secrets, and never prunes them", async () => {
    await installed();
    const dist = join(folderWith(), 'dist');
    await run('synth', base, '--dist', dist);
    // A chart stamps its namespace on cluster-scoped objects too.
    const role = {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name: 'mine', namespace: 'default' },
    };
    writeFileSync(join(dist, '98-role.yaml'), JSON.stringify(role));
    const withSecret = (token: string, ...args: string[]) => {
      const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'mine' }, stringData: { token } };
      writeFileSync(join(dist, '99-mine.yaml'), JSON.stringify(secret));
      return cli([...args, '--dist', dist, '--verbose'], { env: cluster.env, all: true });
    };
    expect((await withSecret('first-token', 'apply', '--yes')).exitCode).toBe(0);
    expect((await withSecret('first-token', 'diff')).exitCode).toBe(0);
    for (const format of ['text', 'json']) {
      const { all } = await withSecret('second-token', 'diff', '-o', format);
      expect(all).toContain('data.token');
      expect(all).not.toMatch(
        new RegExp(['first-token', 'second-token'].flatMap((text) => [text, btoa(text)]).join('|')),
      );
    }
    await applied(base);
    expect(await cluster.api.get('secrets', 'default/mine')).toBeDefined();
    expect(await cluster.api.get('clusterroles', 'mine')).toBeDefined();
  });

  test('refuses what the API server would reject before any write', async () => {
    await installed();
    const patches = [
      { target: { kind: 'Deployment', name: 'controller' }, merge: { spec: { minReadySeconds: -1 } } },
    ];
    expect(await refusal({ ...base, patches })).toContain('spec.minReadySeconds: Invalid value');
  });

  test('refuses to fight Flux, while diff still works', async () => {
    await installed();
    await kubectl('label deployment controller kustomize.toolkit.fluxcd.io/name=knative');
    expect(await refusal(base, '--adopt', '--force-conflicts')).toContain('Flux manages');
    expect(await diff(base)).toMatchObject({ exitCode: 0, changes: [] });
  });

  test("stops at a person's changes, naming field and manager, until --force-conflicts or the configuration has them", async () => {
    await installed();
    await kubectl('patch configmap config-autoscaler -p {"data":{"stable-window":"70s","max-scale":"9"}}');
    await kubectl('set image deployment/controller controller=example.com/hotfix:1');
    await kubectl('scale deployment/autoscaler --replicas=2');
    const stderr = await refusal(base);
    expect(stderr).toMatch(/data\.stable-window\s+kubectl-patch set it to "70s"/);
    expect(stderr).toMatch(
      /data\.max-scale\s+kubectl-patch set it to "9", and the configuration has nothing/,
    );
    expect(stderr).toMatch(/containers\[name=controller\]\.image\s+kubectl-set/);
    expect(stderr).toMatch(/autoscaler: spec\.replicas\s+kubectl \(scale\)/);
    await applied(base, '--force-conflicts');
    expect(await data('config-autoscaler')).toEqual({ 'stable-window': '90s' });

    // A key that a person added stays once the configuration has it, and a deleted object is put back.
    const added = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'config-gc', namespace: NS },
      data: { 'max-non-active-revisions': '30' },
    };
    await cluster.kubectl(['apply', '-f', '-'], JSON.stringify(added));
    await kubectl('delete service controller');
    expect(await refusal(base)).toMatch(/data\.max-non-active-revisions\s+kubectl-client-side-apply/);
    const gc = { 'min-non-active-revisions': 3, 'max-non-active-revisions': 30 };
    await applied({ ...base, config: { ...base.config, gc } });
    expect(await data('config-gc')).toEqual({
      'max-non-active-revisions': '30',
      'min-non-active-revisions': '3',
    });
    expect(await cluster.api.get('services', `${NS}/controller`)).toBeDefined();
  });

  test('prunes what left the configuration, fills a deleted namespace again, and restarts the readers of new buckets', async () => {
    await installed();
    // Of a user's namespace, only our marks go.
    await applied(
      { ...base, extensions: { hpa: true }, guardrails: { namespaces: ['team'] } },
      '--skip-image-proof',
    );
    const { changes } = await diff(base);
    expect(changes).toContainEqual(
      expect.objectContaining({ action: 'prune', kind: 'Deployment', name: 'autoscaler-hpa' }),
    );

    await kubectl('delete service autoscaler-hpa');
    await kubectl('create service clusterip autoscaler-hpa --tcp=80');
    await applied(base);
    expect(await cluster.api.get('deployments', `${NS}/autoscaler-hpa`)).toBeUndefined();
    expect(await cluster.api.get('services', `${NS}/autoscaler-hpa`)).toBeDefined();
    expect(await cluster.api.list('limitranges')).toEqual([]);
    const { metadata } = await cluster.api.get('namespaces', 'team');
    expect([metadata.deletionTimestamp, metadata.labels]).toEqual([
      undefined,
      { 'kubernetes.io/metadata.name': 'team' },
    ]);
    expect(JSON.stringify((await inventoryOf(cluster)).objects)).not.toMatch(/team|autoscaler-hpa/);

    // A namespace that is being deleted is waited for.
    const hold = (finalizers: string[]) =>
      cluster.api.patch('services', 'kourier-system/kourier', { metadata: { finalizers } });
    await hold(['example.com/hold']);
    await cluster.api.delete('namespaces', 'kourier-system');
    const running = applied(base);
    await eventually('the apply has begun', async () => (await inventoryOf(cluster)).state === 'applying');
    await hold([]);
    await running;
    expect((await diff(base)).changes).toEqual([]);

    // The restart and the removal of the old Leases outlast a first try that times out.
    const buckets = { ...base, config: { ...base.config, 'leader-election': { buckets: 3 } } };
    await cluster.api.create({
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { name: 'old.00-of-01', namespace: NS },
    });
    const before = await replicaSets(cluster);
    cluster.network.setFault(`${NS}/webhook`, 'refused');
    expect((await apply(buckets, '--timeout=5s')).exitCode).toBe(1);
    expect((await inventoryOf(cluster)).restarts).toContainEqual({ namespace: NS, name: 'controller' });
    cluster.resetStandIns();

    await applied(buckets);
    const rolled = (await replicaSets(cluster)).filter((name: string) => !before.includes(name));
    expect(rolled.map((name: string) => name.replace(/-\w+$/, ''))).toEqual([
      'autoscaler',
      'controller',
      'net-kourier-controller',
      'webhook',
    ]);
    expect(await cluster.api.get('leases', `${NS}/old.00-of-01`)).toBeUndefined();
    expect((await diff(buckets)).exitCode).toBe(0);
  });
});
