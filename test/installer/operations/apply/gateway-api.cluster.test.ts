import { beforeAll, expect, test } from '@jest/globals';
import { eventually, noControlPlane, type Cluster } from '../../../support/cluster/index.js';
import { commandsFor, readyDeployments } from '../../../support/installs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { noUpstream, upstreamPath } from '../../../support/upstream.js';

describeUnless(noControlPlane(), noUpstream)('the newest Knative, with Gateway API', () => {
  let cluster: Cluster;
  const { applied } = commandsFor(() => cluster);
  const bed = useCluster();
  beforeAll(() => void (cluster = bed.cluster));

  test("is applied on its minimum Kubernetes, and prints the Gateway's address", async () => {
    await bed.empty();
    await cluster.kubectl([
      'apply',
      '--server-side',
      '-f',
      upstreamPath('gateway-api', '1.4.1', 'crds.yaml'),
    ]);
    const gateway = {
      apiVersion: 'gateway.networking.k8s.io/v1',
      kind: 'Gateway',
      metadata: { name: 'edge', namespace: 'default' },
      spec: { gatewayClassName: 'mine', listeners: [{ name: 'http', port: 80, protocol: 'HTTP' }] },
    };
    await eventually('Gateways are served', () => cluster.api.create(gateway));
    const status = { addresses: [{ type: 'IPAddress', value: '2001:db8::1' }] };
    await cluster.api.patch(
      'gateways.gateway.networking.k8s.io',
      'default/edge',
      { status },
      { subresource: 'status' },
    );

    const gatewayApi = { className: 'mine', external: 'default/edge', local: 'default/edge' };
    const { stdout } = await applied({
      version: '1.23.0',
      domain: 'example.com',
      ingress: { provider: 'gateway-api', gatewayApi },
    });
    expect(await readyDeployments(cluster)).toContain('net-gateway-api-controller');
    expect(stdout).toMatch(/\*\.example\.com +AAAA +2001:db8::1/);
  });
});
