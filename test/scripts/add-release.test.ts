import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { toYamlStream } from '../../core/yaml.js';
import { versionsOf } from '../../releases/index.js';
import { minorOf, versionParts } from '../../releases/version.js';
import { readRelease } from '../../scripts/releases/folder.js';
import { modelledObjects } from '../../scripts/releases/modelled.js';
import { recordOf } from '../../scripts/releases/record.js';
import { folderWith, readTree, ROOT } from '../support/files.js';
import { describeUnless } from '../support/skip.js';
import { noUpstream, upstreamPath } from '../support/upstream.js';

const RECORDS = 'releases/records.json';
const committed = readFileSync(join(ROOT, RECORDS), 'utf8');

const PARTS = ['package.json', 'config', 'constructs', 'core', 'imports', 'io', 'releases', 'scripts'];
// One folder for all tests, since tsx compiles each path anew.
const root = folderWith();
for (const name of PARTS) cpSync(join(ROOT, name), join(root, name), { recursive: true });
symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'), 'junction');

/** A copy of the project with the committed records, which the command may write. */
function projectCopy() {
  writeFileSync(join(root, RECORDS), committed);
  return {
    records: () => readFileSync(join(root, RECORDS), 'utf8'),
    forget(component: string, version: string) {
      const records = JSON.parse(committed);
      delete records[component][version];
      writeFileSync(join(root, RECORDS), JSON.stringify(records));
    },
    add: (args: string[], cwd = root) =>
      execa('npm', ['--prefix', root, 'run', '--silent', 'add-release', '--', ...args], {
        cwd,
        reject: false,
      }),
  };
}

/** The newest official release of a component under another version, with its files edited. */
function successor(component: any, version: string, edit = (text: string) => text) {
  const newest = versionsOf(component).at(-1)!;
  const files = Object.entries(readTree(upstreamPath(component, newest)));
  return folderWith(
    Object.fromEntries(files.map(([name, text]) => [name, edit(text.replaceAll(newest, version))])),
  );
}

const [major, minor] = versionParts(versionsOf('serving').at(-1)!);
const NEXT_MINOR = `${major}.${minor + 1}.0`;
const nextPatch = (component: any) => `${minorOf(versionsOf(component).at(-1)!)}.99`;

describeUnless(noUpstream)('add-release', () => {
  test.each([
    ['serving', '1.19.3'],
    ['net-istio', '1.18.0'],
  ])('records %s %s as it is committed, once that is forgotten', async (component, version) => {
    const project = projectCopy();
    project.forget(component, version);
    const { exitCode, stdout } = await project.add([version], upstreamPath(component));
    expect(stdout).toContain('The model equals the official files');
    expect(exitCode).toBe(0);
    expect(project.records()).toBe(committed);
  });

  test('a new patch with new digests takes no code', async () => {
    const project = projectCopy();
    const version = nextPatch('net-kourier');
    const digest = `sha256:${'7'.repeat(64)}`;
    const folder = successor('net-kourier', version, (text) => text.replace(/sha256:\w+/g, digest));
    expect(await project.add([folder])).toMatchObject({ exitCode: 0 });
    expect(JSON.parse(project.records())['net-kourier'][version].images.kourier).toContain(digest);
  });

  test('a new minor gets its missing facts and each differing field named', async () => {
    const folder = successor('serving', NEXT_MINOR, (text) =>
      text
        .replace('maxReplicas: 20', 'maxReplicas: 30')
        .replace('    enable-scale-to-zero:', '    brand-new: "1"\n$&'),
    );
    const { exitCode, stdout } = await projectCopy().add([folder]);
    expect(exitCode).toBe(1);
    expect(stdout.split('\n').filter((line) => line.startsWith('  '))).toEqual([
      expect.stringContaining(`the minimum Kubernetes of ${minorOf(NEXT_MINOR)}`),
      expect.stringContaining(`the cert-manager of ${minorOf(NEXT_MINOR)}`),
      '  releases/config-keys/: the key brand-new of config-autoscaler',
      '  HorizontalPodAutoscaler knative-serving/activator spec.maxReplicas: official 30, model 20',
    ]);
  });

  test('a program that the release no longer has is named', async () => {
    const folder = successor('net-istio', nextPatch('net-istio'), (text) =>
      text.replace('cmd/webhook@', 'cmd/hook@'),
    );
    const { exitCode, stdout } = await projectCopy().add([folder]);
    expect(stdout).toContain('has no image "webhook"');
    expect(exitCode).toBe(1);
  });

  test('a folder without istio.yaml keeps the Istio on record', async () => {
    const project = projectCopy();
    const files = { 'release.yaml': readFileSync(upstreamPath('net-istio', '1.18.0', 'net-istio.yaml')) };
    expect(await project.add([folderWith(files)])).toMatchObject({ exitCode: 0 });
    expect(project.records()).toBe(committed);
  });
});

describe('bad input', () => {
  const kourier = (version: string) => toYamlStream(modelledObjects('net-kourier', { version }));
  const istio = toYamlStream(modelledObjects('net-istio', { version: '1.22' }));

  test.each([
    [[], 'Usage'],
    [['no-such-folder'], 'is not a folder'],
  ])('the arguments %j give exit 2, and change no record', async (args, message) => {
    const project = projectCopy();
    expect(await project.add(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
    expect(project.records()).toBe(committed);
  });

  test.each([
    ['holds no Knative release', {}],
    ['lacks serving-crds.yaml, serving-hpa.yaml', { 'serving-core.yaml': '' }],
    ['mixes the files of net-istio and net-kourier', { 'net-istio.yaml': '', 'kourier.yaml': '' }],
    ['kourier.yaml:1: not valid YAML', { 'kourier.yaml': 'a: b: c' }],
    ['labels say nothing', { 'kourier.yaml': '' }],
    ['labels say 1.17.0, 1.18.0', { 'kourier.yaml': `${kourier('1.17')}---\n${kourier('1.18')}` }],
    ['labels say devel', { 'kourier.yaml': kourier('1.17').replaceAll('1.17.0', 'devel') }],
    ['is not an image reference', { 'kourier.yaml': kourier('1.17').replace('gcr.io/', 'ko://') }],
    ['istio.yaml has no pilot image', { 'net-istio.yaml': istio, 'istio.yaml': '' }],
  ])('a folder is refused with "%s"', (message, files) => {
    expect(() => recordOf(readRelease(folderWith(files)))).toThrow(message);
  });
});
