import { describe, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDuration } from '../../cli/flags/common.js';
import { allCommands } from '../../cli/program.js';
import { cli } from '../support/cli.js';
import { folderWith } from '../support/files.js';

test.each(allCommands().map(({ words }) => [words.join(' '), words]))(
  '%s --help shows an example',
  async (name, words) => {
    const { exitCode, stdout } = await cli([...words, '--help']);
    expect(exitCode).toBe(0);
    expect(stdout).toContain(`$ cdk8s-knative ${name}`);
  },
);

test.each([
  [[]],
  [['aply']],
  [['synth', '--nope']],
  [['apply', '--timeout', 'soon']],
  [['apply', '--context', '']],
  [['diff', '--config', 'a', '--dist', 'b']],
])('the usage %j exits 2 with nothing on stdout', async (args) => {
  expect(await cli(args)).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining('help') });
});

test('a duration is read with its units', () => {
  expect(['90', '1.5s', '1h30m', '250ms'].map(parseDuration)).toEqual([90_000, 1500, 5_400_000, 250]);
  for (const text of ['', '0', '5 m', '-1s', '1d', '9999h'])
    expect(() => parseDuration(text)).toThrow('Write a duration');
});

test('versions lists each release with its Kubernetes and Istio', async () => {
  expect((await cli(['versions'])).stdout).toMatch(/^1\.22\.1 +1\.34\+ +1\.29\.2/m);
  const { releases } = JSON.parse(String((await cli(['versions', '-o', 'json'])).stdout));
  expect(releases[0]).toEqual({
    version: '1.11.0',
    minimumKubernetes: '1.25',
    istio: '1.18.7',
    istioTested: true,
    providers: { istio: '1.11.5', kourier: '1.11.6', contour: '1.11.5', 'gateway-api': null },
  });
});

describe('init', () => {
  test('writes a file that synthesizes, beside the schema that it names', async () => {
    const cwd = folderWith();
    expect(
      (
        await cli(['init', '--provider', 'kourier', '--release', '1.20', '--domain', 'a.example.com'], {
          cwd,
        })
      ).exitCode,
    ).toBe(0);
    const [, schema] = /\$schema=(\S+)/.exec(readFileSync(join(cwd, 'knative.yaml'), 'utf8'))!;
    expect(JSON.parse(readFileSync(join(cwd, schema), 'utf8')).properties.version).toBeDefined();
    expect((await cli(['synth'], { cwd })).stderr).toContain('Wrote Knative 1.20.3 with kourier');
  });

  test('keeps a file that is there', async () => {
    const cwd = folderWith({ 'knative.yaml': 'mine' });
    expect(await cli(['init'], { cwd })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('--force'),
    });
    expect(readFileSync(join(cwd, 'knative.yaml'), 'utf8')).toBe('mine');
  });

  test.each([
    [['--domain', 'a\nb: c']],
    [['--release', '1.2']],
    [['--release', '1.11', '--provider', 'gateway-api']],
  ])('refuses %j', async (flags) => {
    const cwd = folderWith();
    expect((await cli(['init', ...flags], { cwd })).exitCode).toBe(2);
    expect(existsSync(join(cwd, 'knative.yaml'))).toBe(false);
  });
});

test.each([
  ['up', ['upgrade']],
  ['bundle ', ['create', 'push']],
  ['bundle push --he', ['--help']],
  ['apply --yes --force', ['--force-conflicts']],
  ['status -o ', ['text', 'json']],
  ['synth --config ', []],
])('bash completes "%s"', async (line, expected) => {
  const script = (await cli(['completion', 'bash'])).stdout;
  const driver = 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _cdk8s_knative; echo "${COMPREPLY[*]}"';
  const { stdout } = await execa('bash', [
    '-c',
    `${script}\n${driver}`,
    'bash',
    'cdk8s-knative',
    ...line.split(' '),
  ]);
  expect(stdout.split(' ').filter(Boolean)).toEqual(expected);
});
