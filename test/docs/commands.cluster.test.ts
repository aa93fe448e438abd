import { beforeAll, expect, test } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli.js';
import { eventually, knativeService, noControlPlane } from '../support/cluster/index.js';
import { folderWith, readTree } from '../support/files.js';
import { KNATIVE_SERVICES, useCluster } from '../support/lifecycle.js';
import { describeUnless } from '../support/skip.js';
import { blocksOf, commandsIn, filesOf, needsInternet, shownCommands } from './pages.js';

const GETTING_STARTED = 'docs/getting-started.md';
const OPERATOR_FILE = { 'knative-serving.yaml': filesOf('docs/operator.md')['knative-serving.yaml'] };
const FLEET = filesOf('docs/fleets.md');
const SHOP = knativeService('shop', 'shop');
const APPS = { 'apps/shop.yaml': JSON.stringify(SHOP) };
// The install is of the newest release, so there is no route to an earlier one.
const EXPECTED_STOP = /There is no terminal to ask on|downgrade of the minor|no unfinished step/;

describeUnless(noControlPlane())("the manual's commands, on a real control plane", () => {
  const bed = useCluster({ loadBalancer: '192.0.2.20' });
  let env: Record<string, string>;

  beforeAll(async () => {
    const { cluster } = bed;
    const kubeconfig = join(folderWith({ config: readFileSync(cluster.kubeconfig) }), 'config');
    await cluster.kubectl(['config', 'rename-context', 'test', 'prod', `--kubeconfig=${kubeconfig}`]);
    env = { ...cluster.env, KUBECONFIG: kubeconfig };
  });

  const gettingStarted = bed.state(bed.empty, async () => {
    const cwd = folderWith();
    const runs = [];
    for (const block of blocksOf(GETTING_STARTED)) {
      if (block.language === 'yaml') writeFileSync(join(cwd, 'knative.yaml'), block.code);
      for (const args of commandsIn(block)) {
        const { exitCode, stderr } = await cli(args[0] === 'apply' ? [...args, '--yes'] : args, {
          cwd,
          env,
        });
        runs.push({ args, exitCode, stderr });
      }
    }
    return { runs, project: readTree(cwd) };
  });

  async function deployShop() {
    const { api } = bed.cluster;
    await api.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
    await api.create(SHOP);
    await eventually(
      'it has a status',
      async () => (await api.get(KNATIVE_SERVICES, 'shop/shop')).status?.url,
    );
  }

  test('getting started works from top to bottom', async () => {
    const { runs } = await gettingStarted();
    expect(runs.map(({ args }) => args[0])).toContain('apply');
    expect(runs.filter(({ args, exitCode }) => exitCode !== (args[0] === 'diff' ? 1 : 0))).toEqual([]);
  });

  /** Without --yes, a command that would change the cluster gets as far as its question. So they share a state. */
  async function expectToRun(lines: string[], project: Record<string, string>) {
    const failures = [];
    for (const line of lines) {
      const args = line
        .split(' ')
        .filter((word) => word !== '--yes')
        .flatMap((word) =>
          word === 'clusters/*.yaml'
            ? Object.keys(FLEET).filter((name) => name.startsWith('clusters/'))
            : word,
        );
      const files =
        args[0] === 'init'
          ? OPERATOR_FILE
          : { ...project, ...FLEET, ...APPS, 'knative/knative.yaml': project['knative.yaml'] };
      const cwd = folderWith(files);
      if (args.includes('--check'))
        await cli(
          args.filter((word) => word !== '--check'),
          { cwd, env },
        );

      const { exitCode, stderr } = await cli(args, { cwd, env });
      if (exitCode !== 0 && !EXPECTED_STOP.test(String(stderr))) failures.push({ line, exitCode, stderr });
    }
    expect(lines).not.toEqual([]);
    expect(failures).toEqual([]);
  }

  const lines = shownCommands.filter((line) => !needsInternet(line));
  const needsShop = (line: string) => line.includes('--namespace shop');

  test('each command runs against that install', async () => {
    const { project } = await gettingStarted();
    await expectToRun(
      lines.filter((line) => !needsShop(line)),
      project,
    );
  });

  test("each command for a team's namespace runs once that has an app", async () => {
    const { project } = await gettingStarted();
    await deployShop();
    await expectToRun(lines.filter(needsShop), project);
  });
});
