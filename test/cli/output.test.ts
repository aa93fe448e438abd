import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { CLI } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { describeUnless } from '../support/skip.js';

describeUnless(process.platform === 'linux' ? undefined : 'it needs /dev/full')('standard output', () => {
  const cwd = folderWith({ 'knative.yaml': 'version: 1.22\ningress: {provider: kourier}' });
  const run = (script: string) => execa('sh', ['-c', script, process.execPath, CLI], { cwd, reject: false });

  // A limit on a file's size cuts a write short, as a disk that fills up does.
  test.each([
    'ulimit -f 8; "$0" "$1" synth --stdout > out',
    'ulimit -f 1; "$0" "$1" --help > out',
    '"$0" "$1" versions > /dev/full',
  ])('that cannot be written whole is exit 2: %s', async (script) => {
    expect(await run(script)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('error: could not write to standard output'),
    });
  });

  test('is the same in a file as in a pipe', async () => {
    expect(await run('"$0" "$1" versions > whole && "$0" "$1" versions | cmp - whole')).toMatchObject({
      exitCode: 0,
    });
  });
});
