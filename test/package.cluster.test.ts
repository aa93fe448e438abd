import { beforeAll, expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import { execa } from 'execa';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { create } from 'tar';
import { readDist } from '../synth/folder/read.js';
import { Knative, snapshotOf } from '../api/library.js';
import { noControlPlane } from './support/cluster/index.js';
import { folderWith, readTree, ROOT } from './support/files.js';
import { useCluster } from './support/lifecycle.js';
import { describeUnless } from './support/skip.js';

// `npm ci` has filled the cache with the packages of the lock file, so npm needs no registry.
const NPM = {
  npm_config_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};
const run = (cwd: string, program: string, args: string[], env = {}) =>
  execa(program, args, { cwd, env: { ...NPM, ...env }, stdin: 'ignore' });
const bin = (name: string) => join(ROOT, 'node_modules/.bin', name);
const FORMATS = ['c', 'm'];

let project: string;

/** The URL of a git repository of the files that a commit would hold now. */
async function repository() {
  const folder = folderWith();
  const { stdout: files } = await run(ROOT, 'git', [
    'ls-files',
    '--cached',
    '--others',
    '--exclude-standard',
  ]);
  for (const path of files.split('\n').filter((file) => existsSync(join(ROOT, file))))
    cpSync(join(ROOT, path), join(folder, path));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  for (const command of [
    ['init'],
    ['add', '.'],
    [...author, 'commit', '--no-verify', '--no-gpg-sign', '-m', 'test'],
  ])
    await run(folder, 'git', command);
  return `git+${pathToFileURL(folder)}`;
}

/** A project with nothing but our package. Its lock file pins the dependencies to ours, which the cache holds. */
async function consumer(source: string) {
  const lock = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  const sources = readTree(join(ROOT, 'test/fixtures/consumer'));
  const example = readFileSync(join(ROOT, 'examples/app/main.ts'), 'utf8');
  const files = {
    ...sources,
    'package.json': '{}',
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: { ...lock.packages, '': {} } }),
  };
  for (const format of FORMATS) {
    files[`main.${format}ts`] = example;
    files[`install.test.${format}ts`] = sources['snapshot.mts'];
  }
  const folder = folderWith(files);
  await run(folder, 'npm', ['install', '--omit=optional', source]);
  return folder;
}

let compiled: Promise<unknown> | undefined;

/** Type-checks and compiles the consumer, with every declaration file that it reaches. */
function compile() {
  const files = [
    'program.mts',
    ...FORMATS.flatMap((format) => [`main.${format}ts`, `install.test.${format}ts`]),
  ];
  const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node'];
  const flags = ['--strict', '--module', 'node16', '--target', 'es2022', '--skipDefaultLibCheck', ...types];
  return (compiled ??= run(project, bin('tsc'), [...flags, ...files]));
}

// npm clones the repository, builds it with the script `prepare`, packs it as `npm pack` does, and installs that.
beforeAll(async () => void (project = await consumer(await repository())));

test('publint and Are The Types Wrong find nothing', async () => {
  const tarball = join(folderWith(), 'package.tgz');
  const installed = join(project, 'node_modules/cdk8s-knative');
  await create({ file: tarball, cwd: installed, prefix: 'package', gzip: true }, readdirSync(installed));
  expect((await run(project, bin('publint'), ['run', tarball, '--strict'])).stdout).toContain('All good');
  const { stdout } = await run(project, bin('attw'), [tarball, '--no-definitely-typed']);
  expect(stdout).toContain('No problems found');
});

test('installed from a git URL, init and synth work', async () => {
  const cli = join(project, 'node_modules/.bin/cdk8s-knative');
  const env = { KUBECONFIG: join(project, 'no-kubeconfig') };
  await run(project, cli, ['init'], env);
  await run(project, cli, ['synth'], env);
  const [, schema] = /\$schema=(\S+)/.exec(readFileSync(join(project, 'knative.yaml'), 'utf8'))!;
  expect(schema).toContain('node_modules');
  expect(existsSync(join(project, schema))).toBe(true);
  expect(
    readDist(join(project, 'dist')).objects.filter(({ kind }) => kind === 'CustomResourceDefinition'),
  ).toHaveLength(12);
});

test.each(FORMATS)(
  'the example app type-checks as main.%sts, and synthesizes what apply can read',
  async (format) => {
    await compile();
    const folder = folderWith();
    await run(project, 'node', [`main.${format}js`], { CDK8S_OUTDIR: folder });
    const { settings, objects } = readDist(folder);
    expect(settings).toMatchObject({
      version: '1.22.1',
      domain: 'apps.example.com',
      ingress: { provider: 'kourier' },
    });
    expect(objects.filter(({ apiVersion }) => apiVersion.startsWith('serving.knative.dev/'))).toMatchObject([
      { kind: 'Service', spec: { traffic: [{ percent: 90 }, { percent: 10 }] } },
      { kind: 'DomainMapping' },
    ]);
  },
);

test("under Jest, as CommonJS and as an ES module, an install's snapshot is that of the source", async () => {
  await compile();
  const text = snapshotOf(new Knative(Testing.chart(), 'knative', { version: '1.22' }));
  const header = '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing';
  const stored = `${header}\n\nexports[\`install 1\`] = \`\n"${text.replace(/`|\\|\$\{/g, '\\$&')}"\n\`;\n`;
  const snapshots = Object.fromEntries(FORMATS.map((format) => [`install.test.${format}js.snap`, stored]));
  cpSync(folderWith(snapshots), join(project, '__snapshots__'), { recursive: true });
  const config = JSON.stringify({
    testMatch: ['**/*.test.[cm]js'],
    transform: {},
    cacheDirectory: folderWith(),
  });
  const args = ['--experimental-vm-modules', bin('jest'), '--ci', '--runInBand', '--config', config];
  expect((await run(project, 'node', args)).stderr).toMatch(/Tests: +4 passed[^]*Snapshots: +2 passed/);
});

test('an app that loads both builds has each class once, and the package brings no cdk8s of its own', async () => {
  const script = `
    const { Knative, CannotRun } = require('cdk8s-knative');
    Promise.all([import('cdk8s-knative'), import('cdk8s-knative/installer')]).then(([library, installer]) =>
      console.log(library.Knative === Knative, installer.CannotRun === CannotRun));`;
  expect((await run(project, 'node', ['--eval', script])).stdout).toBe('true true');
  const installed = JSON.parse(
    readFileSync(join(project, 'node_modules/cdk8s-knative/package.json'), 'utf8'),
  );
  expect(Object.keys(installed.dependencies).filter((name) => /^(cdk8s|constructs)/.test(name))).toEqual([]);
});

describeUnless(noControlPlane())('a program, with no command line', () => {
  const bed = useCluster({ loadBalancer: '192.0.2.10' });

  test('installs, diagnoses, and upgrades an app with its escape hatch, and nothing else is printed', async () => {
    await Promise.all([compile(), bed.empty()]);
    const { stdout, stderr } = await run(project, 'node', ['program.mjs'], bed.cluster.env);
    expect(stderr).toBe('');
    expect(JSON.parse(stdout)).toEqual({
      applied: '1.21.3',
      faults: [],
      ignoring: expect.stringMatching(/told to build Knative 1\.22\.1, and built Knative 1\.23\.0/),
      steps: ['1.22.1'],
      status: '1.22.1',
      events: expect.arrayContaining(['step-start', 'step-done', 'info']),
    });
    const { metadata } = await bed.cluster.api.get('deployments', 'knative-serving/activator');
    expect(metadata.labels).toMatchObject({ team: 'platform', 'app.kubernetes.io/version': '1.22.1' });
  });
});
