import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { sha256Of } from '../../io/checksum.js';
import { loadSettings } from '../../api/settings.js';
import { portableFiles } from '../../synth/portable.js';
import { folderWith, ROOT } from '../support/files.js';

const fixture = (name: string) => readFileSync(join(ROOT, 'test/fixtures', name), 'utf8');
const settingsOf = (config: string) => loadSettings({ config, from: '1.20' });

test('the folder gives every step of an upgrade as the original does', async () => {
  const istio = (version: string) => fixture('istio.yaml').replaceAll('1.29.2', version);
  const original = join(
    folderWith({
      '1.20.4.yaml': istio('1.27.9'),
      '1.21.3.yaml': istio('1.28.6'),
      '1.22.0.yaml': istio('1.29.2'),
      'one-for-all.yaml': fixture('cert-manager.yaml'),
      'knative.yaml': `
        version: "1.22"
        domain: example.com
        ingress: {istio: {install: manifest, manifest: {source: "{version}.yaml", sha256: ${sha256Of(istio('1.29.2'))}}}}
        tls: {issuer: ours, certManager: {install: manifest, manifest: {source: one-for-all.yaml}}}`,
    }),
    'knative.yaml',
  );
  const result = await settingsOf(original);
  const files = portableFiles(result.config!, result.settings.version, result.manifests);
  const folder = folderWith(Object.fromEntries(files.map(({ path, content }) => [path, content])));

  expect(files.map(({ path }) => path).sort()).toEqual([
    'knative.yaml',
    'manifests/cert-manager.yaml',
    ...['1.20.4', '1.21.4', '1.22.1'].map((release) => `manifests/istio-${release}.yaml`),
  ]);
  expect(result.onTheWay).toHaveLength(3);
  expect(await settingsOf(join(folder, 'knative.yaml'))).toMatchObject({
    settings: result.settings,
    onTheWay: result.onTheWay,
  });
});
