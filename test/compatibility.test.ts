import { expect, test } from '@jest/globals';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '../config/load.js';
import { readDist } from '../synth/folder/read.js';
import { unpackBundle } from '../installer/offline/bundle/unpack.js';
import { inventoryIn } from '../installer/knative/inventory.js';
import { synthesize } from '../synth/synthesize.js';
import { folderWith, ROOT } from './support/files.js';
import { publicNames } from './support/public-names.js';

// Written by releases, and never edited: a new format version gets a folder of its own.
const FORMATS = join(ROOT, 'test/fixtures/formats');
const VERSIONS = readdirSync(FORMATS);

test.each(VERSIONS)('a configuration of format %s synthesizes', async (version) => {
  const { installation } = await synthesize(loadConfig(join(FORMATS, version, 'knative.yaml')));
  expect(installation.settings).toMatchObject({
    version: '1.22.1',
    domain: 'apps.example.com',
    ingress: { provider: 'kourier' },
  });
});

test.each(VERSIONS)(
  'a bundle of format %s opens, and so does the synthesized folder in it',
  async (version) => {
    const { root, description } = await unpackBundle(join(FORMATS, version, 'bundle.tar'), folderWith());
    expect(description).toMatchObject({ version: '1.22.0', input: 'dist' });
    expect(description.images).toHaveLength(3);

    const { settings, objects, postInstall } = readDist(join(root, 'files/dist'));
    expect(settings).toMatchObject({ version: '1.22.0', ingress: { provider: 'kourier' } });
    expect(objects.filter(({ kind }) => kind === 'Deployment')).toHaveLength(6);
    expect(postInstall).toHaveLength(2);
  },
);

test.each(VERSIONS)('an inventory of format %s opens whole', (version) => {
  const text = readFileSync(join(FORMATS, version, 'inventory.json'), 'utf8');
  expect(inventoryIn({ metadata: { name: 'a' }, data: { 'inventory.json': text } } as any)).toMatchObject(
    JSON.parse(text),
  );
});

test('no export, key, command or flag of a release is gone', () => {
  const released = readFileSync(join(ROOT, 'test/fixtures/released-names.txt'), 'utf8').trim().split('\n');
  const present = new Set(publicNames());
  expect(released.filter((name) => !present.has(name))).toEqual([]);
});
