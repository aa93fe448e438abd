import { expect, test } from '@jest/globals';
import { refuseOldKubernetes } from '../../../../installer/operations/upgrade/route.js';
import { noControlPlane, OLDEST_KUBERNETES } from '../../../support/cluster/index.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';

const kourier = (version: string, more = '') => `version: ${version}\ningress: {provider: kourier}\n${more}`;

test('a cluster that can go part of the way is told how far', () => {
  expect(() => refuseOldKubernetes('v1.31.4-eks-2d5f260', '1.15.3', '1.22.1', undefined)).toThrow(
    'as far as Knative 1.18',
  );
});

describeUnless(noControlPlane(OLDEST_KUBERNETES))('upgrade on the oldest Kubernetes', () => {
  const bed = useCluster({ kubernetes: OLDEST_KUBERNETES });

  test('it says how far this cluster can go', async () => {
    await bed.succeed(['apply'], kourier('1.11.1'));
    expect(await bed.refuse(['upgrade'], kourier('1.22'))).toContain('no further than Knative 1.11');
  });

  test('a dry run shows the route that a lowered minimum allows, and writes nothing', async () => {
    const yaml = kourier('1.13', 'kubernetes: {minVersion: "1.25"}');
    const { result, writes } = await bed.cluster.audit(() => bed.succeed(['upgrade', '--dry-run'], yaml));
    expect(result.stdout).toMatch(/now +1\.11\.1.*\n1 +1\.12\.4.*\n2 +1\.13\.2/);
    expect(writes).toEqual([]);
  });
});
