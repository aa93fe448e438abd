import { beforeAll, describe, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readDist } from '../synth/folder/read.js';
import { folderWith, readTree, ROOT } from './support/files.js';

// `npm ci` has filled the cache with the packages of the lock file, so npm needs no registry.
const env = {
  npm_config_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};
const run = (cwd: string, program: string, ...args: string[]) =>
  execa(program, args, { cwd, env, stdin: 'ignore' });

/** A git repository of the files that a commit would hold now. */
async function repository() {
  const folder = folderWith();
  const { stdout } = await run(ROOT, 'git', 'ls-files', '--cached', '--others', '--exclude-standard');
  for (const path of stdout.split('\n').filter((file) => existsSync(join(ROOT, file))))
    cpSync(join(ROOT, path), join(folder, path));
  await run(folder, 'git', 'init', '--quiet');
  await run(folder, 'git', 'add', '.');
  await run(
    folder,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-qm',
    'test',
  );
  return folder;
}

/** A project with nothing but our package. Its lock file pins the dependencies to ours, which the cache holds. */
async function projectWith(source: string) {
  const lock = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  const folder = folderWith({
    'package.json': '{"type": "module"}',
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: { ...lock.packages, '': {} } }),
  });
  await run(folder, 'npm', 'install', '--omit=optional', source);
  return folder;
}

async function expectInitAndSynth(project: string) {
  await run(project, 'npx', 'cdk8s-knative', 'init');
  await run(project, 'npx', 'cdk8s-knative', 'synth');
  const [, schema] = /\$schema=(\S+)/.exec(readFileSync(join(project, 'knative.yaml'), 'utf8'))!;
  expect(schema).toContain('node_modules');
  expect(existsSync(join(project, schema))).toBe(true);
  expect(
    readDist(join(project, 'dist')).objects.filter(({ kind }) => kind === 'CustomResourceDefinition'),
  ).toHaveLength(12);
}

describe('from npm pack', () => {
  let project: string;
  beforeAll(async () => {
    const source = await repository();
    symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
    const { stdout } = await run(source, 'npm', 'pack', '--silent');
    project = await projectWith(join(source, stdout.split('\n').at(-1)!));
  });

  test('init and synth work', () => expectInitAndSynth(project));

  test('the example app type-checks, and synthesizes a folder that apply can read', async () => {
    cpSync(join(ROOT, 'examples/app/main.ts'), join(project, 'main.ts'));
    writeFileSync(
      join(project, 'wrong.ts'),
      `import type { KnativeProps } from 'cdk8s-knative';
// @ts-expect-error There is no such provider.
export const props: KnativeProps = { version: '1.22', ingress: { provider: 'nginx' } };`,
    );
    await run(
      project,
      join(ROOT, 'node_modules/.bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      'main.ts',
      'wrong.ts',
    );
    await execa('node', ['main.js'], { cwd: project, env: { CDK8S_OUTDIR: 'app' } });

    expect(Object.keys(readTree(join(project, 'app')))).toHaveLength(2);
    const { settings, objects } = readDist(join(project, 'app'));
    expect(settings).toMatchObject({
      version: '1.22.1',
      domain: 'apps.example.com',
      ingress: { provider: 'kourier' },
    });
    expect(objects.slice(-3)).toMatchObject([
      { kind: 'Service', spec: { traffic: [{ percent: 90 }, { percent: 10 }] } },
      { kind: 'ClusterDomainClaim' },
      { kind: 'DomainMapping' },
    ]);
  });

  test('CommonJS can load the library', async () => {
    const { stdout } = await run(
      project,
      'node',
      '--input-type=commonjs',
      '--print',
      "typeof require('cdk8s-knative').Knative",
    );
    expect(stdout).toBe('function');
  });
});

test('from a git URL, init and synth work', async () => {
  await expectInitAndSynth(await projectWith(`git+${pathToFileURL(await repository())}`));
});
