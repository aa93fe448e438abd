import { stripVTControlCharacters } from 'node:util';
import { beforeEach, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { CLI } from '../support/cli.js';
import { eventually, noControlPlane } from '../support/cluster/index.js';
import { configFile, KOURIER, readyDeployments } from '../support/installs.js';
import { useCluster } from '../support/lifecycle.js';
import { programOnPath } from '../support/programs.js';
import { describeUnless } from '../support/skip.js';

const script = programOnPath('script');
const notLinux = process.platform === 'linux' ? undefined : "the terminal comes from util-linux's script";

describeUnless(
  noControlPlane(),
  script.missing,
  notLinux,
)('apply on a terminal', () => {
  const bed = useCluster();
  beforeEach(bed.empty);

  async function answer(keys: string) {
    const command = 'stty cols 100 rows 30; exec "$NODE" "$CLI" apply --config "$CONFIG"';
    const child = execa(script.path, ['-qefc', command, '/dev/null'], {
      env: {
        ...bed.cluster.env,
        SHELL: '/bin/sh',
        TERM: 'xterm',
        NODE: process.execPath,
        CLI,
        CONFIG: configFile(KOURIER),
      },
      reject: false,
    });
    let output = '';
    child.stdout.on('data', (chunk) => (output += chunk));
    await eventually('it asks', () => output.includes('in context "test"? [y/N]'));
    child.stdin.write(keys);
    return { exitCode: (await child).exitCode, output: stripVTControlCharacters(output) };
  }

  test.each(['\r', '\x03'])('the answer %j changes nothing', async (keys) => {
    const { result, writes } = await bed.cluster.audit(() => answer(keys));
    expect(result).toEqual({ exitCode: 1, output: expect.stringContaining('\nerror: cancelled') });
    expect(writes).toEqual([]);
  });

  test('yes installs, and ticks off each step', async () => {
    expect(await answer('y\r')).toEqual({
      exitCode: 0,
      output: expect.stringContaining('✔ Applying the workloads'),
    });
    expect(await readyDeployments(bed.cluster)).toContain('activator');
  });
});
