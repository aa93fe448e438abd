import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { silentProgress } from '../../core/progress.js';
import { ISTIO } from '../../releases/third-parties/istio.js';
import { locate, readThirdParty } from '../../synth/third-party.js';
import { folderWith } from '../support/files.js';

const MANIFEST = 'apiVersion: v1\nkind: Namespace\nmetadata: {name: istio-system}\n';
const OBJECTS = [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'istio-system' } }];

const read = (manifest: { source: string; sha256?: string }, release = '1.22.0', progress = silentProgress) =>
  readThirdParty('istio', release, manifest, progress);
const fileWith = (content: string | Uint8Array) => join(folderWith({ 'istio.yaml': content }), 'istio.yaml');

test('holds the official URL to our checksum, however it is named, and no other source', () => {
  const { url, sha256 } = ISTIO.officialManifest('1.22.0');
  const checksums = (source?: string) =>
    locate('istio', '1.22.0', { source })[0].checksums.map((each) => each.sha256);
  expect([checksums(), checksums(url), checksums('/istio.yaml')]).toEqual([[sha256], [sha256], []]);
});

test.each([
  ['a BOM', Buffer.from(`\uFEFF${MANIFEST}`)],
  ['UTF-16LE', Buffer.from(`\uFEFF${MANIFEST}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${MANIFEST}`, 'utf16le').swap16()],
  ['UTF-16 with no BOM', Buffer.from(MANIFEST, 'utf16le')],
])('reads %s', async (_name, bytes) => {
  expect(await read({ source: fileWith(bytes) })).toMatchObject({ objects: OBJECTS });
});
