import { beforeAll, describe, beforeEach, expect, test } from '@jest/globals';
import { diagnose } from '../../../installer/checks/doctor/index.js';
import { cli } from '../../support/cli.js';
import {
  byId,
  corefile,
  dialFailure,
  Faults,
  idsWith,
  connectTo,
  namespace,
  revisionDeployment,
  rootCauses,
  settled,
  textOf,
} from '../../support/cluster/faults.js';
import { type Cluster, eventually, installOfficial, noControlPlane } from '../../support/cluster/index.js';
import { useConnection } from '../../support/cluster/shared-connection.js';
import { useCluster } from '../../support/lifecycle.js';
import { withoutSchemas } from '../../support/reduced.js';
import { describeUnless } from '../../support/skip.js';
import { noUpstream } from '../../support/upstream.js';

describeUnless(noControlPlane(), noUpstream)('doctor, on Istio installed by hand', () => {
  let cluster: Cluster;
  let autoscaler: string;
  const connection = useConnection(() => cluster);
  const faults = new Faults(() => cluster);
  const doctor = async () => diagnose(await connection());
  const crash = (previous: string) =>
    faults.breakPods('knative-serving/activator', { state: 'CrashLoopBackOff', restarts: 440 }, { previous });
  const strict = (namespace: string) =>
    faults.create({
      apiVersion: 'security.istio.io/v1beta1',
      kind: 'PeerAuthentication',
      metadata: { namespace, name: 'default' },
      spec: { mtls: { mode: 'STRICT' } },
    });
  const policy = (name: string, spec: object) =>
    faults.create({
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      metadata: { namespace: 'knative-serving', name },
      spec,
    });

  const bed = useCluster({ loadBalancer: '192.0.2.10' });
  beforeAll(() => void (cluster = bed.cluster));
  beforeEach(
    bed.state(bed.empty, async () => {
      await installOfficial(cluster, { version: '1.22.0', provider: 'istio', edit: withoutSchemas });
      await settled(cluster);
      autoscaler = (await cluster.api.get('services', 'knative-serving/autoscaler')).spec.clusterIP;
      await eventually(
        'the webhooks are registered',
        async () => byId(await doctor())['webhook-reachable'].status === 'pass',
      );
    }),
  );

  test('finds only the official budgets at fault, reads no Secret and writes nothing', async () => {
    await faults.configMap('kube-system/coredns', corefile('cluster.local'));
    const { result, writes, requests } = await cluster.audit(doctor);
    expect(idsWith('fail', result)).toEqual([]);
    expect(idsWith('warn', result)).toEqual(['disruption-budgets']);
    expect(textOf(byId(result)['disruption-budgets'])).toContain(
      'activator-pdb: minAvailable 80%, with 1 pod',
    );
    expect(byId(result)['istio-cluster-domain'].status).toBe('pass');
    expect([...writes, ...requests.filter(({ resource }) => resource === 'secrets')]).toEqual([]);
  });

  describe("tells apart the causes of the activator's crash loop", () => {
    async function expectCause(id: string, text: string) {
      const results = await doctor();
      expect(rootCauses(results)).toEqual([id]);
      expect(results[0].id).toBe(id);
      expect(byId(results).workloads).toMatchObject({
        causedBy: id,
        evidence: expect.arrayContaining([expect.stringContaining('restarts')]),
      });
      expect(textOf(results[0])).toContain(text);
    }

    test('DNS', async () => {
      await faults.configMap('kube-system/coredns', corefile('cluster.local'));
      await crash(
        dialFailure(
          'dial tcp: lookup autoscaler.knative-serving.svc.wgs.local on 10.96.0.10:53: no such host',
        ),
      );
      await expectCause('activator-dns', 'asks under wgs.local and CoreDNS serves cluster.local');
    });

    test('a foreign address', async () => {
      await crash(dialFailure('dial tcp 203.0.113.9:8080: i/o timeout'));
      await expectCause(
        'activator-foreign-address',
        `203.0.113.9, but the autoscaler's ClusterIP is ${autoscaler}`,
      );
    });

    test('a NetworkPolicy, or the CNI once a policy allows the connection', async () => {
      await crash(dialFailure(`dial tcp ${autoscaler}:8080: i/o timeout`));
      await policy('deny-all', { podSelector: {} });
      await expectCause('activator-network-policy', 'knative-serving/deny-all');
      await policy('allow', {
        podSelector: { matchLabels: { app: 'autoscaler' } },
        ingress: [
          { from: [{ podSelector: { matchLabels: { app: 'activator' } } }], ports: [{ port: 'websocket' }] },
        ],
      });
      await expectCause('activator-pod-network', 'CNI');
    });

    test('a pod range that overlaps the nodes, in 80 columns and with bounded log reads', async () => {
      await faults.configMap('kube-system/kubeadm-config', {
        ClusterConfiguration: 'networking: {podSubnet: 192.0.0.0/16}',
      });
      await crash(
        'noise\n'.repeat(100_000) + dialFailure(`dial tcp ${autoscaler}:8080: i/o timeout\u001b[2J`),
      );
      const { exitCode, stdout } = await cli(['doctor'], { env: cluster.env });
      expect(exitCode).toBe(1);
      expect(stdout).toMatch(
        /^FAIL {2}activator-pod-network:[^]*192\.0\.0\.0\/16[^]*Symptom: workloads:[^]*440 restarts[^]*WARN {2}pod-cidr/,
      );
      expect(stdout).toMatch(/^([ -~]{0,80}(\n|$))+$/);
      const { logRequests } = cluster.kubelet;
      expect(logRequests.filter((request) => request.includes('/activator?'))).toHaveLength(2);
      for (const request of logRequests) expect(request).toMatch(/limitBytes=\d+.*tailLines=[25]00/);
    });

    test('STRICT mTLS', async () => {
      await strict('istio-system');
      await crash(
        dialFailure(`read tcp 198.18.0.9:59308->${autoscaler}:8080: read: connection reset by peer`),
      );
      await expectCause('activator-mtls', 'PeerAuthentication istio-system/default');
    });

    test('memory', async () => {
      await faults.breakPods('knative-serving/activator', 'OOMKilled');
      await expectCause('activator-memory', 'memory limit 600Mi');
    });

    test('an autoscaler that is down, under its own cause', async () => {
      await crash(dialFailure(`dial tcp ${autoscaler}:8080: connect: connection refused`));
      await faults.breakPods('knative-serving/autoscaler', 'OOMKilled');
      await expectCause('memory', 'autoscaler');
      expect(byId(await doctor())['activator-autoscaler']).toMatchObject({
        status: 'fail',
        causedBy: 'memory',
      });
    });
  });

  test('tells a webhook that is unreachable from one with a bad certificate', async () => {
    cluster.network.setFault('knative-serving/net-istio-webhook', 'refused');
    cluster.network.setFault('knative-serving/webhook', 'bad-certificate');
    const checks = await eventually('open connections have ended', async () => {
      const results = await doctor();
      return rootCauses(results).length === 2 && byId(results);
    });
    expect(textOf(checks['webhook-reachable'])).toMatch(
      /^the webhook knative-serving\/net-istio-webhook is unreachable[^]*8443/,
    );
    expect(textOf(checks['webhook-certificate'])).toMatch(
      /^the webhook knative-serving\/webhook has a bad certificate[^]*x509/,
    );
  });

  test('sees Istio on another cluster domain, and both forms of gateway in config-istio', async () => {
    await faults.configMap('kube-system/coredns', corefile('wgs.local'));
    const service = 'istio-ingressgateway.istio-system.svc.wgs.local';
    await cluster.api.patch('configmaps', 'knative-serving/config-istio', {
      data: {
        'gateway.knative-serving.a': service,
        'external-gateways': `- {name: a, namespace: b, service: ${service}}`,
      },
    });
    const results = await doctor();
    expect(rootCauses(results)).toEqual(['istio-config', 'istio-cluster-domain', 'references']);
    expect(textOf(byId(results)['istio-cluster-domain'])).toMatch(
      /istio-ingressgateway runs with[^]*istiod runs with/,
    );
  });

  test('sees a local gateway whose selector matches no pod', async () => {
    await cluster.api.patch('services', 'istio-system/knative-local-gateway', {
      spec: { selector: { istio: 'other' } },
    });
    const found = await eventually('the endpoints are gone', async () =>
      (await doctor()).find(({ status }) => status === 'fail'),
    );
    expect(found).toMatchObject({
      id: 'gateway-endpoints',
      message: expect.stringMatching(/knative-local-gateway has no endpoints.*istio=other/),
    });
    await cluster.api.patch('services', 'istio-system/knative-local-gateway', {
      spec: { selector: { istio: 'ingressgateway' } },
    });
    await eventually('they are back', async () => rootCauses(await doctor()).length === 0);
  });

  test('sees pods that are older than the injection label, but not those that opt out', async () => {
    await cluster.api.patch('namespaces', 'knative-serving', {
      metadata: { labels: { 'istio-injection': 'enabled' } },
    });
    const { sidecars } = byId(await doctor());
    expect(sidecars).toMatchObject({
      status: 'warn',
      message: expect.stringContaining('knative-serving/activator'),
    });
    expect(sidecars.message).not.toContain('net-istio-controller');
  });

  test("sees STRICT mTLS on a user's pods while the activator has no sidecar", async () => {
    await cluster.api.apply(namespace('meshed', { 'istio-injection': 'enabled' }));
    await faults.create(revisionDeployment('meshed', 'shop'));
    await eventually(
      'the pod exists',
      async () => (await cluster.api.list('pods', { namespace: 'meshed' }))[0],
    );
    expect(byId(await doctor())).toMatchObject({
      'mesh-mtls': { status: 'pass' },
      sidecars: { status: 'pass' },
    });
    await strict('meshed');
    expect(byId(await doctor())['mesh-mtls']).toMatchObject({
      status: 'fail',
      message: expect.stringContaining('meshed/shop'),
    });
  });

  test('puts a gateway with no endpoints under the Pending pods that cause it', async () => {
    await cluster.api.patch('nodes', 'node-1', { spec: { unschedulable: true } });
    await cluster.kubectl(['delete', 'pods', '-n', 'istio-system', '-l', 'istio=ingressgateway']);
    const results = await eventually('the gateway is down', async () => {
      const all = await doctor();
      return byId(all)['gateway-endpoints'].causedBy === 'pods-pending' && all;
    });
    expect(rootCauses(results)).toEqual(['pods-pending']);
    expect(textOf(results[0])).toContain('unschedulable');
  });

  test('passes nothing that it may not read', async () => {
    const results = await diagnose(await connectTo(await cluster.restrictedUser()));
    expect(idsWith('pass', results)).toEqual(['connection']);
    expect(idsWith('skip', results)).toHaveLength(results.length - 1);
  });
});
