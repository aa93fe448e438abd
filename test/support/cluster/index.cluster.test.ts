import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { useCluster } from '../lifecycle.js';
import { withoutSchemas } from '../reduced.js';
import { describeUnless } from '../skip.js';
import { noUpstream } from '../upstream.js';
import { type Cluster, eventually, installOfficial, knativeService, noControlPlane } from './index.js';

describeUnless(noControlPlane(), noUpstream)('the test cluster', () => {
  const SERVICES = 'services.serving.knative.dev';
  let cluster: Cluster;
  const dryRun = (object: object) =>
    cluster.tryKubectl(['create', '--dry-run=server', '-f', '-'], JSON.stringify(object));

  const bed = useCluster({ loadBalancer: '192.0.2.10' });
  beforeAll(() => void (cluster = bed.cluster));
  const installed = bed.state(bed.empty, () =>
    installOfficial(cluster, { version: '1.22.0', provider: 'istio', edit: withoutSchemas }),
  );
  beforeEach(installed);

  test('webhooks fill in their configurations and Secret, under the real field managers', async () => {
    const filledBy = (name: string, manager: string) =>
      eventually(`${name} is filled`, async () => {
        const { metadata, webhooks } = await cluster.api.get('validatingwebhookconfigurations', name);
        return metadata.managedFields.some((entry: any) => entry.manager === manager) && webhooks[0];
      });
    expect((await filledBy('config.webhook.serving.knative.dev', 'webhook')).rules).toHaveLength(1);
    expect((await filledBy('istio-validator-istio-system', 'pilot-discovery')).failurePolicy).toBe('Fail');
    const { data } = await cluster.api.get('secrets', 'knative-serving/webhook-certs');
    expect(Object.keys(data)).toEqual(['ca-cert.pem', 'server-cert.pem', 'server-key.pem']);
  });

  test('an invalid Knative Service is refused', async () => {
    expect((await dryRun({ ...knativeService('empty'), spec: {} })).stderr).toContain('missing field');
  });

  test.each([
    ['refused', 'connection refused'],
    ['bad-certificate', 'x509'],
  ] as const)('the webhook fault "%s" reaches kubectl', async (fault, text) => {
    const mend = cluster.network.setFault('knative-serving/webhook', fault);
    expect((await dryRun(knativeService('probe'))).stderr).toContain(text);
    mend();
    expect((await dryRun(knativeService('probe'))).exitCode).toBe(0);
  });

  test('a pod gets a sidecar, the outcome that a test sets, and logs', async () => {
    await cluster.kubectl(['label', 'namespace', 'default', 'istio-injection=enabled']);
    cluster.kubelet.setOutcome({ name: 'hungry' }, 'OOMKilled');
    cluster.kubelet.setLogs({ name: 'hungry' }, { previous: 'one\ntwo\n' });
    await cluster.kubectl(['run', 'hungry', '--image=registry.example.com/hungry']);
    await eventually('the pod has run', async () => {
      expect((await cluster.api.get('pods', 'default/hungry')).status).toMatchObject({
        containerStatuses: [{ lastState: { terminated: { reason: 'OOMKilled' } } }],
        initContainerStatuses: [{ name: 'istio-init' }, { name: 'istio-proxy' }],
      });
      return true;
    });
    expect(await cluster.kubectl(['logs', 'hungry', '-c', 'hungry', '--previous', '--tail=1'])).toBe('two');
  });

  test('a finalizer is cleared only while the controller runs', async () => {
    const route = () => cluster.api.get('routes.serving.knative.dev', 'default/hello');
    await cluster.api.create(knativeService('hello'));
    await cluster.kubectl(['wait', '--for=condition=Ready', `${SERVICES}/hello`, '--timeout=100s']);
    await eventually('the Route has a finalizer', async () => (await route()).metadata.finalizers);
    const recover = cluster.kubelet.setOutcome({ labels: { app: 'controller' } }, 'CrashLoopBackOff');
    await eventually(
      'the controller is down',
      () => !cluster.network.hasReadyPod('knative-serving/controller'),
    );
    await cluster.api.delete('routes.serving.knative.dev', 'default/hello');
    expect((await route()).metadata.deletionTimestamp).toBeDefined();
    recover();
    await eventually('the Route is gone', async () => !(await route()));
  });

  test('the audit log tells writes from reads, and a restricted user is refused', async () => {
    const env = await cluster.restrictedUser();
    const { result, writes } = await cluster.audit(async () => {
      await cluster.kubectl(['create', 'configmap', 'note']);
      await dryRun(knativeService('probe'));
      return execa('kubectl', ['get', 'pods'], { env, reject: false });
    });
    expect(result.stderr).toContain('forbidden');
    expect(writes).toMatchObject([{ verb: 'create', resource: 'configmaps', name: 'note' }]);
  });

  test('a state comes back with its UIDs, its kinds and its endpoints, whatever a test did', async () => {
    const uids = async () =>
      (await Promise.all(['deployments', 'configmaps'].map((resource) => cluster.api.list(resource))))
        .flat()
        .map(({ metadata }) => metadata.uid);
    const before = await uids();
    await cluster.api.create(knativeService('hello'));
    await cluster.api.delete('deployments', 'knative-serving/webhook');
    await eventually('the webhook is down', () => !cluster.network.hasReadyPod('knative-serving/webhook'));
    await installed();
    expect([await uids(), await cluster.api.list(SERVICES)]).toEqual([before, []]);

    await bed.empty();
    expect(await cluster.api.list('customresourcedefinitions')).toEqual([]);
    await installed();
    expect(await uids()).toEqual(before);
    expect((await dryRun(knativeService('probe'))).exitCode).toBe(0);
  });

  test('an owner that a state brings back is no longer taken for deleted', async () => {
    const withOwner = bed.state(installed, async () => {
      // Only a start makes the garbage collector look for new kinds at once.
      await cluster.restartControllerManager();
      const { apiVersion, kind, metadata } = await bed.deployService('owner');
      return { apiVersion, kind, name: metadata.name, uid: metadata.uid };
    });
    const owner = await withOwner();
    await cluster.api.delete(SERVICES, 'default/owner');
    await eventually(
      'its Route is collected',
      async () => !(await cluster.api.get('routes.serving.knative.dev', 'default/owner')),
    );
    await withOwner();

    // An owner that never was makes the collector judge both.
    const ownerReferences = [owner, { ...owner, name: 'none', uid: 'none' }];
    const metadata = { namespace: 'default', name: 'dependent', ownerReferences };
    await cluster.api.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata });
    const owners = async () =>
      (await cluster.api.get('configmaps', 'default/dependent'))?.metadata.ownerReferences;
    await eventually('the collector has judged', async () => (await owners())?.length !== 2);
    expect(await owners()).toEqual([owner]);
  });

  test('the stand-ins go on after a restart of the API server', async () => {
    await cluster.restartApiServer();
    cluster.loadBalancer.setAddress('lb.example.com');
    await eventually('the gateway has the new address', async () => {
      const { status } = await cluster.api.get('services', 'istio-system/istio-ingressgateway');
      return status.loadBalancer.ingress[0].hostname === 'lb.example.com';
    });
  });
});
