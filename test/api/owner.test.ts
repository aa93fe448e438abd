import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { ownerNameOf } from '../../api/owner.js';
import { folderWith } from '../support/files.js';

test.each([
  'git@git.example.com:Acme/shop.git',
  'https://robot:s3cr3t@git.example.com/acme/shop',
  'ssh://git@git.example.com:2222/acme/shop.git/',
])('every checkout of %s gives a folder one name', async (remote) => {
  const cwd = folderWith({ 'deploy/dist/a.yaml': '' });
  await execa('git', ['init', '--quiet'], { cwd });
  await execa('git', ['remote', 'add', 'origin', remote], { cwd });
  expect(await ownerNameOf(join(cwd, 'deploy/dist'), {})).toBe('acme/shop:deploy/dist');
});

test('outside a repository it is the path, unless it is given', async () => {
  const folder = folderWith();
  expect(await ownerNameOf(`${folder}/.`, {})).toBe(realpathSync(folder));
  expect(await ownerNameOf(folder, { owner: 'team-a' })).toBe('team-a');
  await expect(ownerNameOf(folder, { owner: 'the install' })).rejects.toThrow('cannot name a folder');
});
