import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { apply, check, diff, doctor, NoCluster, synth, upgrade } from '../../api/index.js';
import { folderWith } from '../support/files.js';

const KOURIER = 'version: "1.22"\ningress: {provider: kourier}\n';

/** Options that name a configuration, and a kubeconfig that does not exist. */
function withoutCluster(yaml: string) {
  const folder = folderWith({ 'knative.yaml': yaml });
  return { config: join(folder, 'knative.yaml'), kubeconfig: join(folder, 'no-kubeconfig') };
}

test.each(Object.entries({ check, doctor }))(
  '%s with no cluster rejects with a result for each check',
  async (_name, run) => {
    const error: any = await run(withoutCluster(KOURIER)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(NoCluster);
    const [failed, ...others] = error.checks;
    expect(failed).toMatchObject({ id: expect.stringMatching(/^(kubectl|connection)$/), status: 'fail' });
    expect(new Set(others.map(({ status }: any) => status))).toEqual(new Set(['skip']));
  },
);

test.each(Object.entries({ apply, check, diff, upgrade }))(
  '%s tells of a wrong configuration before a missing cluster',
  async (_name, run) => {
    await expect(run(withoutCluster('version: "1.11"\ningress: {provider: gateway-api}\n'))).rejects.toThrow(
      /knative\.yaml:2/,
    );
  },
);

test('synth goes on after a configuration that fails, and returns both outcomes', async () => {
  const folder = folderWith({ 'bad.yaml': 'domian: a', 'good.yaml': KOURIER });
  const config = ['bad.yaml', 'good.yaml'].map((name) => join(folder, name));
  expect((await synth({ config, dist: join(folder, 'out') })).configurations).toMatchObject([
    { status: 'failed', error: expect.stringContaining('domian') },
    { status: 'written' },
  ]);
  expect(readdirSync(join(folder, 'out'))).toEqual(['good']);
});
