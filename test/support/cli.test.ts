import { expect, test } from '@jest/globals';
import { cli, freshCli } from './cli.js';
import { folderWith } from './files.js';

test('commands in a reused process end as they do in new ones, whatever ran before', async () => {
  const valid = folderWith({ 'knative.yaml': 'version: 1.22.0\ningress: {provider: kourier}' });
  const invalid = folderWith({ 'knative.yaml': 'domian: example.com' });
  const env = { KUBECONFIG: 'none' };
  const pids = new Set();
  const exitCodes = [];
  for (const [args, cwd] of [
    [['images'], valid],
    [['images'], invalid],
    [['--version'], invalid],
  ] as [string[], string][]) {
    const running = cli(args, { cwd, env });
    pids.add(running.pid);
    const { stdout, stderr, exitCode } = await freshCli(args, { cwd, env });
    expect(await running).toMatchObject({ stdout, stderr, exitCode });
    exitCodes.push(exitCode);
  }
  expect([pids.size, exitCodes]).toEqual([1, [0, 2, 0]]);
});
