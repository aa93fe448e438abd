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
  const installed = bed.state(bed.empty, () => bed.succeed(['apply'], ISTIO_AND_TLS));
  const used = bed.state(installed, () =>
    Promise.all([ROUTE, CERTIFICATE].map((each) => bed.cluster.api.create(each))),
  );
  const running = async () =>
    (await bed.names('deployments')).filter((name: string) => SHARED.includes(name));

  test('stays through a switch, is no change afterwards, and goes with --remove-shared', async () => {
    await used();
    const { stderr } = await bed.succeed(['apply'], KOURIER);
    expect(stderr).toContain('istio stays: it is used by VirtualService default/legacy;');
    expect(stderr).toContain('cert-manager stays: it is used by Certificate default/legacy;');
    expect(await running()).toEqual(SHARED);
    expect(await bed.names('clusterissuers.cert-manager.io')).toEqual(['ours']);
    expect((await bed.succeed(['diff'], KOURIER)).stdout).toContain('No changes.');

    await bed.succeed(['apply', '--remove-shared'], KOURIER);
    expect(await running()).toEqual([]);
    expect(await bed.names('virtualservices.networking.istio.io')).toEqual(['legacy']);
  });

  test('stays whole when its first user comes after the plan', async () => {
    await installed();
    const injectors = async () =>
      (await bed.names('mutatingwebhookconfigurations')).filter((name: string) => name.startsWith('istio'));
    const before = await injectors();
    const resume = bed.cluster.kubelet.setOutcome({ namespace: 'kourier-system' }, 'NeverReady');
    const applying = bed.succeed(['apply'], KOURIER);
    await eventually('the work has begun', () => bed.cluster.api.get('namespaces', 'kourier-system'));
    await bed.cluster.api.create(ROUTE);
    resume();
    expect((await applying).stderr).toContain('istio stays');
    expect(await running()).toEqual(ISTIO);
    expect(await injectors()).toEqual(before);
    expect((await bed.succeed(['diff'], KOURIER)).stderr).toContain('istio stays');
  });

  test('outlasts a purge with its webhooks and CRDs, until --remove-shared', async () => {
    await used();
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
