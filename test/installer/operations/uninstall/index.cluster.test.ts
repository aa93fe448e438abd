import { expect, jest, test } from '@jest/globals';
import { uninstall } from '../../../../api/uninstall.js';
import { pluralOf } from '../../../../installer/kube/resources.js';
import { eventually, noControlPlane } from '../../../support/cluster/index.js';
import { KNATIVE_SERVICES, useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';

const CONFIG = `
version: 1.22
ingress: {provider: kourier, service: {externalIPs: [192.0.2.20]}}
domain: apps.example.com
guardrails: {namespaces: [team-a, team-b], quota: {requests: {cpu: 3}}}`;

describeUnless(noControlPlane())('status, uninstall, reinstall and purge', () => {
  const bed = useCluster({ loadBalancer: '192.0.2.10' });
  const installed = bed.state(bed.empty, async () => {
    await bed.succeed(['apply', '--skip-image-proof'], CONFIG);
    const service = await bed.deployService('shop');
    await bed.cluster.kubectl(['run', 'job', '-n', 'team-a', '--image=registry.example.com/job']);
    return service;
  });
  const stopped = bed.state(installed, async (service) => {
    const token = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'cloudflare-token-admin', namespace: 'knative-serving' },
    };
    await bed.cluster.api.create(token);
    const shown = (await bed.succeed(['uninstall', '--stop-traffic', '--dry-run'])).stdout as string;
    const { writes, result } = await bed.cluster.audit(() => bed.succeed(['uninstall', '--stop-traffic']));
    return { service, shown, writes, result };
  });
  const reinstalled = bed.state(stopped, async ({ service }) => {
    const tooOld = await bed.refuse(['apply'], CONFIG.replace('1.22', '1.20'));
    await bed.succeed(['apply', '--skip-image-proof'], CONFIG.replace('1.22', '1.21'));
    return { service, tooOld };
  });
  const killedAndFinished = bed.state(reinstalled, async () => {
    const running = bed.run(['uninstall', '--stop-traffic']);
    await eventually(
      'the webhooks are gone',
      async () => (await bed.names('mutatingwebhookconfigurations')).length === 0,
    );
    running.kill('SIGKILL');
    await running;
    const between = await bed.status();
    await bed.succeed(['uninstall', '--stop-traffic']);
    return between;
  });

  test('on an empty cluster, status says no and uninstall has nothing to do', async () => {
    await bed.empty();
    expect(await bed.refuse(['status'])).toContain('not installed');
    expect((await bed.succeed(['uninstall'])).stdout).toContain('Nothing of ours');
  });

  test('status shows the releases, the address, the domain and the use of the quota', async () => {
    await installed();
    expect(await bed.status()).toMatchObject({
      ready: true,
      version: '1.22.1',
      managedBy: 'cdk8s-knative',
      ingress: { provider: 'kourier', version: '1.22.1' },
      gateway: { addresses: expect.arrayContaining(['192.0.2.10', '192.0.2.20']) },
      domain: 'apps.example.com',
      quota: [{ resource: 'requests.cpu', used: '100m', total: '3' }],
    });
    expect((await bed.succeed(['status'])).stdout).toMatch(
      /kourier-system +3scale-kourier-gateway +1\.22\.1 +1\/1 +ready/,
    );
  });

  test('while a Service exists, uninstall is refused', async () => {
    await installed();
    expect(await bed.refuse(['uninstall'])).toMatch(/default\/shop[^]*--stop-traffic[^]*--purge/);
  });

  test('so it is while a Route that no Service owns exists; and status exits 1, naming what is down or missing', async () => {
    await installed();
    await bed.cluster.api.delete(KNATIVE_SERVICES, 'default/shop');
    await bed.cluster.api.create({
      apiVersion: 'serving.knative.dev/v1',
      kind: 'Route',
      metadata: { name: 'split', namespace: 'default' },
      spec: { traffic: [{ configurationName: 'blue', percent: 100 }] },
    });
    expect(await bed.refuse(['uninstall'])).toContain('the traffic of 1 Route would stop: default/split\n');

    bed.cluster.kubelet.setOutcome({ labels: { app: 'activator' } }, 'CrashLoopBackOff');
    await bed.cluster.api.delete('deployments', 'knative-serving/autoscaler');
    await eventually(
      'the activator is down',
      async () =>
        !(await bed.cluster.api.get('deployments', 'knative-serving/activator')).status.readyReplicas,
    );
    const { exitCode, stdout } = await bed.run(['status']);
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/activator .* not ready\n.*autoscaler .* missing/);
  });

  test('after "yes", nothing goes that was not shown', async () => {
    await installed();
    const confirm = async () => Boolean(await bed.deployService('late'));
    const { kubeconfig, env } = bed.cluster;
    jest.replaceProperty(process, 'env', { ...process.env, ...env });
    await expect(uninstall({ kubeconfig, purge: true, confirm })).rejects.toThrow(
      'Service default/late would be removed too',
    );
    jest.restoreAllMocks();
    expect(await bed.names(KNATIVE_SERVICES)).toEqual(['late', 'shop']);
  });

  test('the dry run lists exactly what the real run deletes', async () => {
    const { shown, writes } = await stopped();
    const listed = [...shown.matchAll(/^- (\w+) (?:\S+\/)?(\S+)$/gm)].map(
      ([, kind = '', name]) => `${pluralOf(kind)}/${name}`,
    );
    const deleted = writes
      .filter(({ verb, namespace }) => verb === 'delete' && namespace !== 'kube-system')
      .map(({ resource, name }) => `${resource}/${name}`);
    expect(new Set(listed)).toEqual(new Set(deleted));
    expect(listed).toEqual(
      expect.arrayContaining(['namespaces/kourier-system', 'leases/autoscaler-bucket-00-of-01']),
    );
    expect(listed).not.toContain('namespaces/knative-serving');
  });

  test('--stop-traffic removes the webhooks first, and keeps what users have', async () => {
    const { writes, result } = await stopped();
    expect(writes.find(({ verb }) => verb === 'delete')?.resource).toMatch(/webhookconfigurations$/);
    expect(result.stderr).toContain(
      'Namespace knative-serving stays: it holds Secret knative-serving/cloudflare-token-admin',
    );

    for (const resource of ['deployments', 'resourcequotas', 'validatingwebhookconfigurations']) {
      expect(await bed.names(resource)).toEqual([]);
    }
    expect(await bed.names('leases', { namespace: 'knative-serving' })).toEqual([]);
    expect(await bed.names('services')).toEqual(['kubernetes']);
    expect(await bed.names('namespaces')).not.toContain('kourier-system');
    expect(await bed.names('pods')).toEqual(['job']);
    expect(await bed.names(KNATIVE_SERVICES)).toEqual(['shop']);
    expect((await bed.succeed(['uninstall'])).stdout).toContain('Nothing of ours');
  });

  test('a reinstall may go back by one minor, and serves the same Service', async () => {
    const { service, tooOld } = await reinstalled();
    expect(tooOld).toContain('one minor at a time');
    expect((await bed.cluster.api.get(KNATIVE_SERVICES, 'default/shop')).metadata.uid).toBe(
      service.metadata.uid,
    );
    expect(await bed.status()).toMatchObject({ ready: true, version: '1.21.3', services: { ready: 1 } });
  });

  test('an uninstall that was killed is finished by the next', async () => {
    expect(await killedAndFinished()).toMatchObject({ unfinished: 'uninstall' });
    expect(await bed.names('deployments')).toEqual([]);
  });

  test('a purge lists what is lost, and does not hang on finalizers that no controller will clear', async () => {
    await killedAndFinished();
    await bed.cluster.api.delete('secrets', 'knative-serving/cloudflare-token-admin');
    const { stderr } = await bed.succeed(['uninstall', '--purge']);
    expect(stderr).toContain('will be lost, with their Revisions:\n  Service default/shop\n');
    expect(stderr).toContain('removed the finalizer');
    expect(await bed.names('customresourcedefinitions')).toEqual([]);
    expect(await bed.names('configmaps', { namespace: 'kube-system' })).not.toContain(
      'cdk8s-knative-inventory',
    );
    expect(await bed.names('namespaces')).toEqual(expect.arrayContaining(['team-a', 'team-b']));
  });
});
