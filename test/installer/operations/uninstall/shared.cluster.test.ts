import { expect, test } from '@jest/globals';
import { entryOf } from '../../../../installer/engine/ownership.js';
import { eventually, noControlPlane } from '../../../support/cluster/index.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { standInPath } from '../../../support/third-party.js';

const manifest = (name: any) => ({ install: 'manifest', manifest: { source: standInPath(name) } });
const BASE = { version: '1.22', domain: 'apps.example.com' };
const KOURIER = JSON.stringify({ ...BASE, ingress: { provider: 'kourier' } });
const ISTIO_AND_TLS = JSON.stringify({
  ...BASE,
  ingress: { istio: { ...manifest('istio'), sidecarInjection: true } },
  tls: { provider: 'cert-manager', issuer: 'ours', selfSigned: true, certManager: manifest('cert-manager') },
});
const metadata = { name: 'legacy', namespace: 'default' };
const ROUTE = {
  apiVersion: 'networking.istio.io/v1',
  kind: 'VirtualService',
  metadata,
  spec: { hosts: ['legacy'] },
};
const CERTIFICATE = {
  apiVersion: 'cert-manager.io/v1',
  kind: 'Certificate',
  metadata,
  spec: { secretName: 'legacy', issuerRef: { kind: 'ClusterIssuer', name: 'ours' } },
};
const ISTIO = ['istio-ingressgateway', 'istiod'];
const SHARED = ['cert-manager', 'cert-manager-webhook', ...ISTIO];

describeUnless(noControlPlane())('software that others use', () => {
  const bed = useCluster({ loadBalancer: '192.0.2.10' });
  const installed = bed.state(bed.empty, () => bed.succeed(['apply', '--skip-image-proof'], ISTIO_AND_TLS));
  const running = async () =>
    (await bed.names('deployments')).filter((name: string) => SHARED.includes(name));

  test('stays whole through a switch, even if its first user comes after the plan, and goes with --remove-shared', async () => {
    await installed();
    const { api, kubelet } = bed.cluster;
    const injectors = async () =>
      (await bed.names('mutatingwebhookconfigurations')).filter((name: string) => name.startsWith('istio'));
    const before = await injectors();
    await api.create(CERTIFICATE);
    const resume = kubelet.setOutcome({ namespace: 'kourier-system' }, 'NeverReady');
    const applying = bed.succeed(['apply', '--skip-image-proof'], KOURIER);
    await eventually('the work has begun', () => api.get('namespaces', 'kourier-system'));
    await api.create(ROUTE);
    resume();
    const { stderr } = await applying;
    expect(stderr).toContain('istio stays: it is used by VirtualService default/legacy;');
    expect(stderr).toContain('cert-manager stays: it is used by Certificate default/legacy;');
    expect(await running()).toEqual(SHARED);
    expect(await injectors()).toEqual(before);
    expect(await bed.names('clusterissuers.cert-manager.io')).toEqual(['ours']);
    const later = await bed.succeed(['diff'], KOURIER);
    expect(later.stdout).toContain('No changes.');
    expect(later.stderr).toContain('istio stays');

    await bed.succeed(['apply', '--remove-shared'], KOURIER);
    expect(await running()).toEqual([]);
    expect(await bed.names('virtualservices.networking.istio.io')).toEqual(['legacy']);
  });

  test('outlasts a purge with its webhooks and CRDs, until --remove-shared', async () => {
    await installed();
    await Promise.all([ROUTE, CERTIFICATE].map((each) => bed.cluster.api.create(each)));
    await bed.succeed(['uninstall', '--purge']);
    expect(await bed.names('deployments')).toEqual(SHARED);
    expect(await bed.names('validatingwebhookconfigurations')).toContain('cert-manager-webhook');
    expect(await bed.names('customresourcedefinitions')).toContain('issuers.cert-manager.io');

    await bed.succeed(['uninstall', '--purge', '--remove-shared']);
    expect(await bed.names('deployments')).toEqual([]);
    expect(await bed.names('customresourcedefinitions')).toEqual([
      'certificates.cert-manager.io',
      'virtualservices.networking.istio.io',
    ]);
  });

  test("a dry run lists no namespace of the user's own chart, and none while a group hides objects", async () => {
    await installed();
    const stored = await bed.cluster.api.get('configmaps', 'kube-system/cdk8s-knative-inventory');
    const inventory = JSON.parse(stored.data['inventory.json']);
    const mine = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'mine' } };
    await bed.cluster.api.apply(mine, { manager: 'cdk8s-knative' });
    inventory.objects.push(entryOf(mine));
    await bed.cluster.api.update({ ...stored, data: { 'inventory.json': JSON.stringify(inventory) } });
    const namespaces = async () =>
      JSON.parse((await bed.succeed(['uninstall', '--dry-run', '-o', 'json'])).stdout as string)
        .objects.filter(({ kind }: any) => kind === 'Namespace')
        .map(({ metadata }: any) => metadata.name);
    expect(await namespaces()).toEqual(['cert-manager', 'istio-system', 'knative-serving']);

    await bed.cluster.api.create({
      apiVersion: 'apiregistration.k8s.io/v1',
      kind: 'APIService',
      metadata: { name: 'v1.down.example.com' },
      spec: {
        group: 'down.example.com',
        version: 'v1',
        service: { namespace: 'default', name: 'absent' },
        groupPriorityMinimum: 100,
        versionPriority: 100,
      },
    });
    await eventually('no namespace would go', async () => (await namespaces()).length === 0);
  });
});
