import { expect, test } from '@jest/globals';
import { noControlPlane } from '../../../support/cluster/index.js';
import { KNATIVE_SERVICES, useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { noUpstream, upstreamPath } from '../../../support/upstream.js';

const source = upstreamPath('net-istio/{version}/istio.yaml');
const istio = (version: string) => `
version: ${version}
ingress: {istio: {install: manifest, manifest: {source: "${source}"}, sidecarInjection: true}}`;

describeUnless(noControlPlane(), noUpstream)('upgrade with Istio from its manifest', () => {
  const bed = useCluster();
  const installed = bed.state(bed.empty, async () => {
    await bed.succeed(['apply', '--skip-image-proof'], istio('1.14'));
    return bed.deployService('shop');
  });
  const upgraded = bed.state(installed, async (service) => {
    await bed.succeed(['upgrade'], istio('1.15'));
    return service;
  });

  test('a step moves Istio along, and keeps the Service', async () => {
    const { metadata } = await upgraded();
    const status = await bed.status();
    expect(status).toMatchObject({ ready: true, version: '1.15.3', services: { ready: 1 } });
    expect(status.workloads).toContainEqual(expect.objectContaining({ name: 'istiod', version: '1.22.2' }));
    expect((await bed.cluster.api.get(KNATIVE_SERVICES, 'default/shop')).metadata.uid).toBe(metadata.uid);
    await bed.succeed(['diff'], istio('1.15'));
  });

  test('a route that skips an Istio minor is refused', async () => {
    await upgraded();
    expect(await bed.refuse(['upgrade'], istio('1.17'))).toMatch(/skips Istio 1\.23[^]*--to 1\.16/);
  });

  test("a purge takes our Istio, but for a CRD that holds a user's object", async () => {
    await upgraded();
    await bed.cluster.api.create({
      apiVersion: 'networking.istio.io/v1beta1',
      kind: 'ServiceEntry',
      metadata: { name: 'mine', namespace: 'default' },
      spec: { hosts: ['db.example.com'] },
    });
    const { stderr } = await bed.succeed(['uninstall', '--purge', '--remove-shared']);
    expect(stderr).toContain('it holds ServiceEntry default/mine');
    expect(await bed.names('customresourcedefinitions')).toEqual(['serviceentries.networking.istio.io']);
    expect(await bed.names('deployments')).toEqual([]);
    expect(await bed.names('mutatingwebhookconfigurations')).toEqual([]);
  });
});
