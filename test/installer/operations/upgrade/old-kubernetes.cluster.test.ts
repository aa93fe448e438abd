import { expect, test } from '@jest/globals';
import { noControlPlane, OLDEST_KUBERNETES } from '../../../support/cluster/index.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';

const kourier = (version: string, more = '') => `version: ${version}\ningress: {provider: kourier}\n${more}`;

describeUnless(noControlPlane(OLDEST_KUBERNETES))('upgrade on the oldest Kubernetes', () => {
  const bed = useCluster({ kubernetes: OLDEST_KUBERNETES });
  const installed = bed.state(bed.empty, () =>
    bed.succeed(['apply', '--skip-image-proof'], kourier('1.11.1')),
  );

  test('it says how far this cluster can go', async () => {
    await installed();
    expect(await bed.refuse(['upgrade'], kourier('1.22'))).toContain('no further than Knative 1.11');
  });

  test('a dry run shows the route that a lowered minimum allows, and writes nothing', async () => {
    await installed();
    const yaml = kourier('1.13', 'kubernetes: {minVersion: "1.25"}');
    const { result, writes } = await bed.cluster.audit(() => bed.succeed(['upgrade', '--dry-run'], yaml));
    expect(result.stdout).toMatch(/now +1\.11\.1.*\n1 +1\.12\.4.*\n2 +1\.13\.2/);
    expect(writes).toEqual([]);
  });
});
