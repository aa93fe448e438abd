import { expect, test } from '@jest/globals';
import { noControlPlane, OLDEST_KUBERNETES } from '../../support/cluster/index.js';
import { istioManifest } from '../../support/installs.js';
import { useCluster } from '../../support/lifecycle.js';
import { describeUnless } from '../../support/skip.js';
import { tunedFlags } from '../../support/tuning.js';
import { noUpstream, upstreamPath } from '../../support/upstream.js';
import { BASE, tlsFrom, withIstioOn } from './with-istio.js';

describeUnless(noControlPlane(OLDEST_KUBERNETES), noUpstream)('Knative 1.11 on the oldest Kubernetes', () => {
  const { controllerManagerFlags, schedulerFlags } = tunedFlags(
    ['fast-rollout', 'fast-node-failure'],
    OLDEST_KUBERNETES,
  );
  const bed = useCluster({
    kubernetes: OLDEST_KUBERNETES,
    loadBalancer: '192.0.2.10',
    controllerManagerFlags,
    schedulerFlags,
  });
  const { applied, diff, expectOnlyCreations, expectReady, expectNoSecondWrite } = withIstioOn(bed);
  const ingress = istioManifest('1.11.0', { sidecarInjection: true });
  const config = { ...BASE, version: '1.11.1', ingress };
  const installed = bed.state(bed.empty, () => applied(config));

  test('diff lists every creation on an empty cluster, and writes nothing', async () => {
    await bed.empty();
    await expectOnlyCreations(config);
  });

  test('it is installed with Istio, under the flags of both tuning profiles, and a second apply writes nothing', async () => {
    await expectReady(await installed());
    await expectNoSecondWrite(config);
  });

  test('upgrade says how far this cluster can go', async () => {
    await installed();
    const yaml = 'version: 1.22\ningress: {provider: kourier}';
    expect(await bed.refuse(['upgrade'], yaml)).toContain('no further than Knative 1.11');
  });

  test('a dry run shows the route that a lowered minimum allows, and writes nothing', async () => {
    await installed();
    const yaml = JSON.stringify({
      ...BASE,
      version: '1.13',
      ingress: { istio: ingress.istio },
      kubernetes: { minVersion: '1.25' },
    });
    const { result, writes } = await bed.cluster.audit(() => bed.succeed(['upgrade', '--dry-run'], yaml));
    expect(result.stdout).toMatch(/now +1\.11\.1.*\n1 +1\.12\.4.*\n2 +1\.13\.2/);
    expect(writes).toEqual([]);
  });

  test('cert-manager can be added', async () => {
    await installed();
    const withTls = { ...config, tls: tlsFrom(upstreamPath('cert-manager/1.8.0/cert-manager.yaml')) };
    await applied(withTls, '--skip-image-proof');
    expect(await bed.cluster.api.get('clusterissuers.cert-manager.io', 'ours')).toBeDefined();
    expect((await diff(withTls)).changes).toEqual([]);
  });
});
