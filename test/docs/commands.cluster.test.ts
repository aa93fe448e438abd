import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli.js';
import { type Cluster, noControlPlane, startCluster } from '../support/cluster/index.js';
import { folderWith, readTree } from '../support/files.js';
import { describeUnless } from '../support/skip.js';
import { blocksOf, commandsIn, filesOf, needsInternet, shownCommands } from './pages.js';

const GETTING_STARTED = 'docs/getting-started.md';
const FLEET = filesOf('docs/fleets.md');

describeUnless(noControlPlane())("the manual's commands, on a real control plane", () => {
  let cluster: Cluster;
  let env: Record<string, string>;
  let project: Record<string, string>;

  beforeAll(async () => {
    cluster = await startCluster({ loadBalancer: '192.0.2.20' });
    const kubeconfig = join(folderWith({ config: readFileSync(cluster.kubeconfig) }), 'config');
    await cluster.kubectl(['config', 'rename-context', 'test', 'prod', `--kubeconfig=${kubeconfig}`]);
    env = { ...cluster.env, KUBECONFIG: kubeconfig };
  });
  afterAll(() => cluster?.stop());

  test('getting started works from top to bottom', async () => {
    const cwd = folderWith();
    for (const block of blocksOf(GETTING_STARTED)) {
      if (block.language === 'yaml') writeFileSync(join(cwd, 'knative.yaml'), block.code);
      for (const args of commandsIn(block)) {
        const { exitCode, stderr } = await cli(args[0] === 'apply' ? [...args, '--yes'] : args, { cwd, env });
        expect({ args, exitCode, stderr }).toMatchObject({ exitCode: args[0] === 'diff' ? 1 : 0 });
      }
    }
    project = readTree(cwd);
  });

  // Without --yes, a command that would change the cluster gets as far as its question.
  test.each(shownCommands.filter((line) => !needsInternet(line)))(
    '`%s` runs against that install',
    async (line) => {
      const args = line
        .split(' ')
        .filter((word) => word !== '--yes')
        .flatMap((word) =>
          word === 'clusters/*.yaml'
            ? Object.keys(FLEET).filter((name) => name.startsWith('clusters/'))
            : word,
        );
      const files =
        args[0] === 'init' ? {} : { ...project, ...FLEET, 'knative/knative.yaml': project['knative.yaml'] };
      const cwd = folderWith(files);
      if (args.includes('--check'))
        await cli(
          args.filter((word) => word !== '--check'),
          { cwd, env },
        );

      const { exitCode, stderr } = await cli(args, { cwd, env });
      const outcome = exitCode === 0 ? 'done' : stderr;
      // The install is of the newest release, so there is no route to an earlier one.
      expect(outcome).toMatch(/^done$|There is no terminal to ask on|Knative cannot go back/);
    },
  );
});
