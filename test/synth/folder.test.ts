import { expect, test } from '@jest/globals';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXTRAS, UNFINISHED_MARKER } from '../../core/settings.js';
import { readDist } from '../../synth/folder/read.js';
import { writeFolder } from '../../synth/folder/write.js';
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
