import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { withTemporaryFolder, writeAtomically } from '../../io/atomic.js';
import { folderWith } from '../support/files.js';

const ofEndedProcess = (path: string) =>
  path.replace(`_${process.pid}-`, `_${spawnSync(process.execPath, ['-v']).pid}-`);

test('the next write removes the parts of killed runs, and nothing else', async () => {
  const folder = folderWith();
  const file = join(folder, 'a.tar');
  let running = '';
  await writeAtomically(file, (partial) => writeFile((running = partial), ''));
  const kept = [running, `${file}.elsewhere_1-0123abcd.partial`, `${file}.notes.partial`];
  const stale = `${file}.89abcdef.partial`;
  for (const path of [...kept, stale, ofEndedProcess(running)]) writeFileSync(path, '');
  for (const path of [stale, kept[2]]) utimesSync(path, 0, 0);

  await writeAtomically(file, (partial) => writeFile(partial, ''));
  expect(readdirSync(folder).sort()).toEqual([file, ...kept].map((path) => basename(path)).sort());
});

test('the next temporary folder removes those of killed runs', async () => {
  const folder = folderWith();
  const running = await withTemporaryFolder(join(folder, 'work-'), async (path) => path);
  for (const path of [running, ofEndedProcess(running)]) mkdirSync(path);
  await withTemporaryFolder(join(folder, 'work-'), async () => {});
  expect(readdirSync(folder)).toEqual([basename(running)]);
});
