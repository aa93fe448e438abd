import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Header, Pax } from 'tar';
import { sha256Of } from '../../../../io/checksum.js';
import { unpackBundle } from '../../../../installer/offline/bundle/unpack.js';
import { folderWith, readTree } from '../../../support/files.js';

const DESCRIPTION = {
  formatVersion: 1,
  createdBy: '0.1.0',
  version: '1.22.0',
  input: 'config',
  registry: {},
  images: [],
  downloads: [],
  tools: [],
};
const FILES: Record<string, string> = {
  'bundle.json': JSON.stringify(DESCRIPTION),
  'files/knative.yaml': 'version: 1.22.0\n',
};

function entry(path: string, content = '', more: object = {}) {
  const block = Buffer.alloc(512 + Math.ceil(content.length / 512) * 512);
  new Header({ path, type: 'File', size: content.length, mode: 0o644, ...more }).encode(block);
  block.write(content, 512);
  return block;
}

/** A bundle whose checksums list `listed`, and which holds `files` and then `more`. */
function bundleOf(files: typeof FILES, more: Buffer[] = [], listed = files) {
  const sums = Object.entries(listed).map(([path, content]) => `${sha256Of(content)}  ${path}\n`);
  const entries = Object.entries({ ...files, SHA256SUMS: sums.join('') }).map(([path, content]) =>
    entry(path, content),
  );
  return Buffer.concat([...entries, ...more, Buffer.alloc(1024)]);
}

const describedAs = (more: object) =>
  bundleOf({ ...FILES, 'bundle.json': JSON.stringify({ ...DESCRIPTION, ...more }) });

const unpack = (bytes: Buffer, parent = folderWith()) =>
  unpackBundle(join(folderWith({ 'bundle.tar': bytes }), 'bundle.tar'), join(parent, 'root'));

test('a sound bundle unpacks, also with folders and long names', async () => {
  const long = `files/${'n'.repeat(150)}`;
  const more = [
    entry('files/', '', { type: 'Directory' }),
    new Pax({ path: long }).encode(),
    entry('short', 'text'),
  ];
  const { root } = await unpack(bundleOf(FILES, more, { ...FILES, [long]: 'text' }));
  expect(readTree(root)).toMatchObject({ ...FILES, [long]: 'text' });
});

test('files larger than what is read at once come whole', async () => {
  const files = {
    ...FILES,
    'files/a': 'a'.repeat(5_000_001),
    'files/empty': '',
    'files/b': 'b'.repeat(2 ** 21),
  };
  const { checksums } = await unpack(bundleOf(files));
  expect(checksums.get('files/a')).toBe(sha256Of(files['files/a']));
});

test('a change to any byte is refused', async () => {
  const sound = bundleOf(FILES);
  // A header's own checksum has more than one spelling.
  const position = fc.nat(sound.length - 1).filter((at) => at % 512 < 148 || at % 512 > 155);
  await fc.assert(
    fc.asyncProperty(position, async (at) => {
      const damaged = Buffer.from(sound);
      damaged[at] ^= 0x80;
      await expect(unpack(damaged)).rejects.toThrow(/damaged/);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a cut at any length is refused', async () => {
  const sound = bundleOf(FILES);
  for (let length = 0; length < sound.length; length += 128) {
    await expect(unpack(sound.subarray(0, length))).rejects.toThrow(/truncated/);
  }
});

test.each([
  '../outside',
  'files/../../outside',
  'files\\..\\..\\outside',
  'C:/outside',
  'files/.. /outside',
  'ABSOLUTE',
])('the path %s is refused, even with a right checksum, and nothing is written there', async (written) => {
  const folder = folderWith();
  const path = written.replace('ABSOLUTE', join(folder, 'outside'));
  const files = { ...FILES, [path]: 'x' };
  for (const bytes of [
    bundleOf(files),
    bundleOf(FILES, [new Pax({ path }).encode(), entry('harmless', 'x')], files),
  ]) {
    await expect(unpack(bytes, folder)).rejects.toThrow(/could leave its folder/);
    expect(readdirSync(folder)).toEqual(['root']);
    rmSync(join(folder, 'root'), { recursive: true });
  }
});

test.each([
  [
    'a symbolic link',
    bundleOf(FILES, [entry('files/a', '', { type: 'SymbolicLink', linkpath: '..' })]),
    /is a link/,
  ],
  [
    'a hard link',
    bundleOf(FILES, [entry('files/a', '', { type: 'Link', linkpath: 'bundle.json' })]),
    /is a link/,
  ],
  ['a file twice', bundleOf(FILES, [entry('files/knative.yaml', 'other')]), /twice/],
  ['a file with no checksum', bundleOf(FILES, [entry('files/other', 'x')]), /not in SHA256SUMS/],
  ['a missing file', bundleOf(FILES, [], { ...FILES, gone: '' }), /"gone" is missing/],
  [
    'a blob under another name',
    bundleOf({ ...FILES, [`blobs/sha256/${sha256Of('a')}`]: 'b' }),
    /fails its checksum/,
  ],
  [
    'a download from outside',
    describedAs({ downloads: [{ path: '../a', urlKey: sha256Of('') }] }),
    /is missing/,
  ],
  [
    'a tool for outside the cache',
    describedAs({ tools: [{ name: 'kn', version: '..', os: 'a', arch: 'b' }] }),
    /bad value/,
  ],
  [
    'an option for an image',
    describedAs({ images: [{ source: '--help', target: 'a', digest: `sha256:${sha256Of('')}` }] }),
    /bad value/,
  ],
  [
    'a newer format',
    describedAs({ formatVersion: 2, images: 'other' }),
    /has format 2, and this cdk8s-knative reads format 1/,
  ],
  ['some other tar file', bundleOf({ a: 'b' }), /no bundle\.json/],
  ['a compressed bundle', gzipSync(bundleOf(FILES)), /decompress it first/],
  ['data after the end', Buffer.concat([bundleOf(FILES), entry('files/late', 'x')]), /stray data/],
  [
    'a file of an unknown type',
    bundleOf(FILES, [entry('files/a', 'x', { type: 'SparseFile' })]),
    /special file/,
  ],
  ['no tar file', Buffer.alloc(2000, 'text'), /not a tar file/],
])('%s is refused', async (_name, bytes, message) => {
  await expect(unpack(bytes)).rejects.toThrow(message);
});
