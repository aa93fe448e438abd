import { expect, test } from '@jest/globals';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { noControlPlane } from '../../../support/cluster/index.js';
import { folderWith } from '../../../support/files.js';
import { istioctlStandIn } from '../../../support/istioctl.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { noUpstream, upstreamPath } from '../../../support/upstream.js';

describeUnless(noControlPlane(), noUpstream)('an Istio that istioctl installed', () => {
  const bed = useCluster();
  const istioctl = istioctlStandIn({
    version: '1.22.2',
    manifest: upstreamPath('net-istio/1.16.0/istio.yaml'),
  });
  const newer = istioctlStandIn({ version: '1.24.2', manifest: upstreamPath('net-istio/1.17.0/istio.yaml') });
  const cache = folderWith();
  const env = (folder = cache) => ({ ...istioctl.env(bed.cluster.env.PATH), CDK8S_KNATIVE_CACHE: folder });
  const installed = bed.state(bed.empty, () => bed.succeed(['apply'], 'version: 1.16', env()));
  const upgraded = bed.state(installed, async () => {
    const tested = readFileSync(upstreamPath('net-istio/1.16.0/istio.yaml'), 'utf8');
    const skipped = join(folderWith({ 'istio.yaml': tested.replaceAll('1.22.2', '1.23.6') }), 'istio.yaml');
    const between = istioctlStandIn({ version: '1.23.6', manifest: skipped });
    mkdirSync(join(cache, 'tools/istioctl'), { recursive: true });
    symlinkSync(between.folder, join(cache, 'tools/istioctl/1.23.6'));
    symlinkSync(newer.folder, join(cache, 'tools/istioctl/1.24.2'));

    await bed.succeed(['upgrade'], 'version: 1.17', env());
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

  test('uninstall runs istioctl without --purge, and deletes by label what that leaves', async () => {
    await upgraded();
    const labels = { 'install.operator.istio.io/owning-resource': 'cdk8s-knative' };
    const metadata = { name: 'left-behind', labels };
    await bed.cluster.api.create({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata,
    });
    await bed.succeed(['uninstall'], undefined, env());
    expect(newer.calls().at(-1)?.args).toEqual([
      'uninstall',
      '-y',
      '--revision=default',
      '--istioNamespace=istio-system',
      '--context=test',
    ]);
    expect(await bed.names('deployments')).toEqual([]);
    expect(await bed.names('clusterroles')).not.toContain('left-behind');
    expect(await bed.names('customresourcedefinitions')).toContain('gateways.networking.istio.io');
  });
});
