import { expect, test } from '@jest/globals';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { EXTRAS, UNFINISHED_MARKER } from '../../core/settings.js';
import { changesTo } from '../../synth/folder/changes.js';
import { readDist } from '../../synth/folder/read.js';
import { withPlanFile } from '../../synth/files.js';
import { refuseUnsafeStep, writeFolder } from '../../synth/folder/write.js';
import { folderWith, readTree } from '../support/files.js';
import { synthesized } from '../support/synth.js';

const istio = await synthesized('version: 1.22\ntuning: fast-rollout');
const kourier = await synthesized('version: 1.21\ningress: {provider: kourier}');

function written(files = istio.files(), others = {}) {
  const folder = folderWith(others);
  writeFolder(folder, files);
  return folder;
}

test("new output replaces the old, and a user's files stay", () => {
  const mine = { 'notes.md': 'a', '99-mine.yaml': 'b', 'extras/mine.txt': 'c' };
  const folder = written(istio.files(), mine);
  writeFolder(folder, kourier.files());
  expect(readTree(folder)).toEqual({ ...kourier.files(), ...mine });
  expect(existsSync(join(folder, 'extras/tuning'))).toBe(false);
  expect(readdirSync(folder).filter((name) => name.startsWith('.'))).toEqual([]);
});

test("a user's file of the same name is not overwritten", () => {
  const folder = folderWith({ '10-crds.yaml': 'mine' });
  expect(() => writeFolder(folder, istio.files())).toThrow(/did not write: .*10-crds.yaml/);
  expect(readTree(folder)).toEqual({ '10-crds.yaml': 'mine' });
});

test('a write that fails half way leaves the earlier output', () => {
  const folder = written(kourier.files(), { 'extras/tuning': 'a file where a folder must go' });
  const before = readTree(folder);
  expect(() => writeFolder(folder, istio.files())).toThrow('could not write to');
  expect(readTree(folder)).toEqual(before);
});

test('a folder whose synth was killed is refused, and the next synth mends it', () => {
  const folder = written(kourier.files());
  writeFileSync(
    join(folder, UNFINISHED_MARKER),
    [...Object.keys(kourier.files()), 'extras/haproxy.cfg'].join('\n'),
  );
  writeFileSync(join(folder, 'extras/haproxy.cfg'), 'left behind');
  rmSync(join(folder, EXTRAS.plan));
  mkdirSync(join(folder, '.cdk8s-knative-staging'));
  expect(() => readDist(folder)).toThrow('half written');
  writeFolder(folder, istio.files());
  expect(readTree(folder)).toEqual(istio.files());
});

test('a plan that lists a file outside its folder deletes nothing', () => {
  const plan = { ...JSON.parse(istio.files()[EXTRAS.plan]), files: ['../precious'] };
  const parent = folderWith({ precious: 'x', [`dist/${EXTRAS.plan}`]: JSON.stringify(plan) });
  expect(() => writeFolder(join(parent, 'dist'), istio.files())).toThrow('is damaged');
  expect(existsSync(join(parent, 'precious'))).toBe(true);
});

test.each([
  'version: 1.11\ntuning: fast-rollout',
  'version: 1.22\ningress: {istio: {install: existing}, service: {externalIPs: [192.0.2.1], nodePorts: {http: 30080}}}',
])('a folder reads back as the install that was written: %j', async (yaml) => {
  const { installation, files } = await synthesized(yaml);
  expect(readDist(written(files()))).toEqual(installation);
});

test('a folder that lacks a file, repeats an object or has a later format is refused', () => {
  const files = istio.files();
  const { '50-workloads.yaml': workloads, ...withoutWorkloads } = files;
  expect(() => readDist(folderWith(withoutWorkloads))).toThrow('it lacks 50-workloads.yaml');
  expect(() => readDist(folderWith({ ...files, 'copy.yaml': workloads }))).toThrow('is in both');
  expect(() => readDist(folderWith({ ...files, [EXTRAS.plan]: '{"formatVersion": 2}' }))).toThrow(
    'format version 2',
  );
  expect(() => readDist(folderWith())).toThrow('does not hold Knative Serving');
});

const MIRRORED = 'registry: {mirrors: {gcr.io: registry.example.com}}';
const rich = (await synthesized(`version: 1.22\ntuning: fast-rollout\n${MIRRORED}`)).files();
const flux = await synthesized(
  `version: 1.22\ningress: {provider: kourier}\ngitops: {engine: flux, path: dist}\n${MIRRORED}`,
);
const WORKLOADS = '50-workloads.yaml';

/** As they were written before files had an end line. */
function withoutEndLines(files: Record<string, string>) {
  const { endLines, ...plan } = JSON.parse(files[EXTRAS.plan]);
  const texts = Object.entries(files).map(([path, text]) => [path, text.replace(/^. End of .*\n/m, '')]);
  return { ...Object.fromEntries(texts), [EXTRAS.plan]: JSON.stringify(plan) };
}

test('any file that is cut anywhere, or is missing, is refused', () => {
  const folder = folderWith(rich);
  const ends = (text: string, mark: RegExp) => [0, ...[...text.matchAll(mark)].map(({ index }) => index + 1)];
  for (const [path, text] of Object.entries(rich)) {
    const whole = text.trimEnd();
    const length = fc.oneof(
      fc.nat(whole.length - 1),
      fc.constantFrom(...ends(whole, /\n/g)),
      fc.constantFrom(...ends(whole, /\n(?=---|# End)/g)),
    );
    const isRefused = (kept: number) => {
      writeFileSync(join(folder, path), text.slice(0, kept));
      expect(() => readDist(folder)).toThrow(/is incomplete|is damaged/);
    };
    fc.assert(fc.property(length, isRefused), { seed: 1, numRuns: 15 });
    rmSync(join(folder, path));
    expect(() => readDist(folder)).toThrow(`it lacks ${path}`);
    writeFileSync(join(folder, path), text);
  }
});

const MINE = '---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: mine}\n';
test.each<[string, (text: string) => string, number]>([
  ['a changed value', (text) => text.replace('maxReplicas: 20', 'maxReplicas: 2'), 0],
  ['a removed object', (text) => text.split('---\n').toSpliced(1, 1).join('---\n'), -1],
  ['an appended object', (text) => text + MINE, 1],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n'), 0],
  ['no last line end', (text) => text.trimEnd(), 0],
  ['no comments', (text) => text.replace(/^#.*\n/gm, ''), 0],
])('a file with %s is read', (_name, edit, more) => {
  const files = kourier.files();
  expect(edit(files[WORKLOADS])).not.toBe(files[WORKLOADS]);
  const { objects } = readDist(folderWith({ ...files, [WORKLOADS]: edit(files[WORKLOADS]) }));
  expect(objects).toHaveLength(kourier.objects.length + more);
});

test('a folder without end lines is read, unless a file has no object or ends within a line', () => {
  const files = withoutEndLines(kourier.files());
  expect(readDist(folderWith(files))).toEqual(kourier.installation);
  for (const text of [`${files[WORKLOADS].split('\n')[0]}\n`, files[WORKLOADS].slice(0, -2)])
    expect(() => readDist(folderWith({ ...files, [WORKLOADS]: text }))).toThrow('is cut short');
});

test.each([
  ['extras', rich],
  ['Flux', flux.files()],
  ['no end lines', withoutEndLines((await synthesized('version: 1.22')).files())],
])("without the plan file, stale files still go, and a user's stay: %s", (_name, earlier) => {
  const { [EXTRAS.plan]: plan, ...left } = earlier;
  const copy = left[WORKLOADS];
  const mine = { '55-copy.yaml': copy, [`extras/old/${WORKLOADS}`]: copy, '30-dependencies.yaml': MINE };
  const folder = folderWith({ ...left, ...mine });
  const stale = Object.keys(left).filter((path) => !(path in kourier.files()));
  const going = changesTo(folder, kourier.files()).filter(({ after }) => after === undefined);
  expect(stale).not.toEqual([]);
  expect(going.map(({ path }) => path).sort()).toEqual(stale.sort());
  writeFolder(folder, kourier.files());
  expect(readTree(folder)).toEqual({ ...kourier.files(), ...mine });
});

test('under an engine, a step that skips a minor of Istio is refused', async () => {
  const { settings } = await synthesized(
    'version: 1.16\ningress: {istio: {install: existing}}\ngitops: {engine: flux}',
  );
  const at = (version: string): any => ({
    ...settings,
    istio: { ...settings.istio, install: 'manifest', version },
  });
  const folder = folderWith(withPlanFile({}, at('1.22.1')));
  expect(() => refuseUnsafeStep(folder, at('1.23.0'))).not.toThrow();
  expect(() => refuseUnsafeStep(folder, at('1.24.2'))).toThrow('would skip 1.23');
});
