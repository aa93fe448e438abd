import { expect, test } from '@jest/globals';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '../../config/load.js';
import { folderWith } from '../support/files.js';
import { problemsOf } from '../support/synth.js';

const BASE = `version: 1.20
domain: apps.example.com
registry:
  mirrors: {gcr.io: a.example.com, quay.io: q.example.com}
  pullSecrets: [one, two]
`;

test('maps merge, lists replace and null removes', () => {
  const folder = folderWith({
    'base.yaml': BASE,
    'prod/k.yaml':
      'extends: ../base.yaml\ndomain: null\nregistry:\n  mirrors: {quay.io: ~, ghcr.io: g.example.com}\n  pullSecrets: three',
  });
  const { config, problems } = loadConfig(join(folder, 'prod/k.yaml'));
  expect(problems).toEqual([]);
  expect(config).toEqual({
    version: '1.20',
    registry: { mirrors: { 'gcr.io': 'a.example.com', 'ghcr.io': 'g.example.com' }, pullSecrets: ['three'] },
  });
});

test("a heading with nothing under it does not remove the base's section", async () => {
  const text = 'extends: base.yaml\ntls:\nregistry:\n  mirrors:\n    # gcr.io: b.example.com';
  expect(await problemsOf(text, { 'base.yaml': BASE })).toEqual([
    expect.stringMatching(
      /^knative.yaml:4: registry.mirrors: .*would remove the one from base.yaml:4\n.*"null"/,
    ),
  ]);
});

test('of several bases the later wins, and two may share one of their own', () => {
  const folder = folderWith({
    'base.yaml': BASE,
    'a.yaml': 'extends: base.yaml\nnamespace: a',
    'b.yaml': 'extends: base.yaml\nnamespace: b',
    'k.yaml': 'extends: [a.yaml, b.yaml]',
  });
  expect(loadConfig(join(folder, 'k.yaml')).config).toMatchObject({ version: '1.20', namespace: 'b' });
});

test('a path is relative to the file that holds it', () => {
  const folder = folderWith({
    'common/base.yaml':
      'version: 1.22\nregistry: {caBundle: ca.pem}\ningress: {istio: {manifest: {source: "istio-{version}.yaml"}}}',
    'common/ca.pem': 'one\r\ntwo\r\n',
    'k.yaml': 'extends: common/base.yaml\ningress: {istio: {install: manifest}}',
  });
  const { config } = loadConfig(join(folder, 'k.yaml'));
  expect(config.registry?.caBundle).toBe('one\ntwo\n');
  expect(config.ingress?.istio?.manifest?.source).toBe(join(folder, 'common/istio-{version}.yaml'));
});

test('a null within a patch stays', () => {
  const folder = folderWith({
    'base.yaml': BASE,
    'k.yaml': 'extends: base.yaml\npatches: {target: {kind: Deployment}, merge: {spec: {replicas: null}}}',
  });
  expect(loadConfig(join(folder, 'k.yaml')).config.patches?.[0].merge).toEqual({ spec: { replicas: null } });
});

test('an error points at the file where the value was written', async () => {
  const problems = await problemsOf('extends: common/base.yaml\ningress:\n  provider: nginx', {
    'common/base.yaml': 'version: 1.22\ningress:\n  service:\n    type: Public',
  });
  expect(problems).toEqual([
    expect.stringMatching(/^common\/base.yaml:4: ingress.service.type/),
    expect.stringMatching(/^knative.yaml:3: ingress.provider/),
  ]);
});

test('a missing base is reported where it is named', async () => {
  expect(await problemsOf('version: 1.22\nextends: gone.yaml')).toEqual([
    expect.stringMatching(/^knative.yaml:2: extends: gone.yaml: no such file/),
  ]);
});

test('a cycle is refused, through a link too', async () => {
  expect(await problemsOf('extends: a.yaml', { 'a.yaml': 'version: 1.22\nextends: knative.yaml' })).toEqual([
    expect.stringMatching(/^a.yaml:2: extends: .*cycle: knative.yaml -> a.yaml -> knative.yaml/),
  ]);
  const folder = folderWith({ 'k.yaml': 'extends: link.yaml' });
  symlinkSync('k.yaml', join(folder, 'link.yaml'));
  expect(() => loadConfig(join(folder, 'k.yaml'))).toThrow('cycle');
});
