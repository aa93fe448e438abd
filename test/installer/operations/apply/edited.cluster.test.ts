import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { noControlPlane } from '../../../support/cluster/index.js';
import { folderWith } from '../../../support/files.js';
import { commandsFor, KOURIER, NS } from '../../../support/installs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';

describeUnless(noControlPlane())('a first install with edited objects', () => {
  const bed = useCluster();
  const { run, diff } = commandsFor(() => bed.cluster);
  const patch = (kind: string, name: string | undefined, merge: object) => ({
    target: { kind, name },
    merge,
  });

  test('every misspelt field is named before any write, by a dry run and by diff too', async () => {
    await bed.empty();
    const config = {
      ...KOURIER,
      workloads: { activator: { affinity: { nodeAffinity: { requierd: {} } } } },
      patches: [
        patch('Deployment', 'controller', { spec: { minReadySecond: 5 } }),
        patch('Deployment', 'webhook', { spec: { minReadySeconds: -1 } }),
        patch('ClusterRole', 'knative-serving-core', { metadata: { lables: { a: 'b' } } }),
        patch('Image', undefined, { spec: { imag: 'x' } }),
        patch('Job', undefined, { spec: { backofLimit: 1 } }),
      ],
    };
    const yaml = JSON.stringify(config);
    const said = [
      await bed.refuse(['apply'], yaml),
      await bed.refuse(['apply', '--dry-run'], yaml),
      (await diff(config)).refusals[0].message,
    ];
    for (const text of said) {
      expect(text).toMatch(new RegExp(`${NS}/controller.*minReadySecond: field not declared`));
      expect(text).toContain('spec.minReadySeconds: Invalid value');
      expect(text).toContain('spec.imag: field not declared in schema; did you mean "image"?');
      for (const field of ['requierd', 'lables', 'backofLimit']) expect(text).toContain(field);
    }
  });

  test('a folder passes as it was written, and not once a field in it is misspelt', async () => {
    await bed.empty();
    const dist = join(folderWith(), 'dist');
    await run('synth', KOURIER, '--dist', dist);
    await bed.succeed(['apply', '--dry-run', '--dist', dist]);
    const file = join(dist, '50-workloads.yaml');
    writeFileSync(file, readFileSync(file, 'utf8').replace('serviceAccountName:', 'serviceAcountName:'));
    expect(await bed.refuse(['apply', '--dist', dist])).toContain('serviceAcountName');
  });

  test('only what a patch reaches costs a dry run', async () => {
    await bed.empty();
    const tried = async (config: object) => {
      const { result, requests } = await bed.cluster.audit<any>(() => diff(config));
      expect(result.refusals).toEqual([]);
      return requests.filter(({ dryRun }) => dryRun).map(({ resource }) => resource);
    };
    expect(await tried(KOURIER)).toEqual([]);
    const patches = [patch('Deployment', 'controller', { spec: { minReadySeconds: 5 } })];
    expect(await tried({ ...KOURIER, patches })).toEqual(['deployments']);
  });
});
