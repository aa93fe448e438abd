import { expect, test } from '@jest/globals';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { noControlPlane } from '../../../support/cluster/index.js';
import { folderWith } from '../../../support/files.js';
import { istioctlStandIn } from '../../../support/istioctl.js';
import { useCluster } from '../../../support/lifecycle.js';
import { reducedIstio } from '../../../support/reduced.js';
import { describeUnless } from '../../../support/skip.js';
import { noUpstream } from '../../../support/upstream.js';

describeUnless(noControlPlane(), noUpstream)('an Istio that istioctl installed', () => {
  const bed = useCluster();
  const istioctlOf = (version: string) => istioctlStandIn({ version, manifest: reducedIstio(version) });
  const istioctl = istioctlOf('1.22.2');
  const cache = folderWith();
  const env = (folder = cache) => ({ ...istioctl.env(bed.cluster.env.PATH), CDK8S_KNATIVE_CACHE: folder });
  const installed = bed.state(bed.empty, () =>
    bed.succeed(['apply', '--skip-image-proof'], 'version: 1.16', env()),
  );
  const upgraded = bed.state(installed, async () => {
    const [between, newer] = [istioctlOf('1.23.6'), istioctlOf('1.24.2')];
    mkdirSync(join(cache, 'tools/istioctl'), { recursive: true });
    symlinkSync(between.folder, join(cache, 'tools/istioctl/1.23.6'));
    symlinkSync(newer.folder, join(cache, 'tools/istioctl/1.24.2'));

    await bed.succeed(['upgrade', '--skip-image-proof'], 'version: 1.17', env());
    return [between, newer].flatMap(({ calls }) => calls()).filter(({ args }) => args[0] === 'install');
  });

  test('upgrade names every istioctl that its route lacks', async () => {
    await installed();
    expect(await bed.refuse(['upgrade'], 'version: 1.17', env(folderWith()))).toMatch(
      /lacks istioctl 1\.23\.6 and 1\.24\.2[^]*--from 1\.16\.3/,
    );
  });

  test('with them in the cache, upgrade steps through the Istio minor that Knative skipped', async () => {
    const installs = await upgraded();
    expect(installs.map(({ operator }) => operator.spec.tag)).toEqual(['1.23.6', '1.24.2']);
    expect(await bed.status()).toMatchObject({ ready: true, version: '1.17.2' });
  });

  const route = {
    apiVersion: 'networking.istio.io/v1beta1',
    kind: 'VirtualService',
    metadata: { name: 'legacy', namespace: 'default' },
    spec: { hosts: ['legacy'] },
  };
  /** What the CNI chart adds under Multus, beside a network that is someone else's. */
  async function addCniObjects() {
    const [group, plural, kind] = [
      'k8s.cni.cncf.io',
      'network-attachment-definitions',
      'NetworkAttachmentDefinition',
    ];
    const schema = { openAPIV3Schema: { type: 'object' } };
    const versions = [{ name: 'v1', served: true, storage: true, schema }];
    await bed.cluster.api.create({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${group}` },
      spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
    });
    await bed.cluster.kubectl(['wait', '--for=condition=Established', `crd/${plural}.${group}`]);
    const labels = { 'install.operator.istio.io/owning-resource': 'cdk8s-knative' };
    const items = [
      { apiVersion: `${group}/v1`, kind, metadata: { name: 'istio-cni', namespace: 'default', labels } },
      { apiVersion: `${group}/v1`, kind, metadata: { name: 'macvlan', namespace: 'default' } },
      {
        apiVersion: 'v1',
        kind: 'ResourceQuota',
        metadata: { name: 'istio-cni', namespace: 'kube-system', labels },
      },
    ];
    await bed.cluster.kubectl(
      ['create', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
  }
  const uninstall = async (...flags: string[]) =>
    JSON.parse((await bed.succeed(['uninstall', '-o', 'json', ...flags], undefined, env())).stdout as string);

  test('uninstall keeps it for a user, and then lists and removes its objects with --remove-shared', async () => {
    await installed();
    await bed.cluster.api.create(route);
    await addCniObjects();
    expect((await uninstall()).kept).toEqual([expect.stringContaining('VirtualService default/legacy')]);
    expect(await bed.names('deployments')).toEqual(['istio-ingressgateway', 'istiod']);

    const shown = await uninstall('--remove-shared', '--dry-run');
    const { result, writes } = await bed.cluster.audit(() => uninstall('--remove-shared'));
    expect(result.objects).toEqual(shown.objects);
    const deleted = writes.filter(({ verb, resource }) => verb === 'delete' && resource !== 'leases');
    expect(new Set(deleted.map(({ name }) => name))).toEqual(
      new Set(shown.objects.map(({ metadata }: any) => metadata.name)),
    );
    expect(await bed.names('deployments')).toEqual([]);
    expect(await bed.names('mutatingwebhookconfigurations')).toEqual([]);
    expect(await bed.names('virtualservices.networking.istio.io')).toEqual(['legacy']);
    expect(await bed.names('network-attachment-definitions.k8s.cni.cncf.io')).toEqual(['macvlan']);
    expect(await bed.names('resourcequotas')).toEqual([]);
  });
});
