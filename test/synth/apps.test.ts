import { expect, test } from '@jest/globals';
import { readDist, readFolder } from '../../synth/folder/read.js';
import { folderWith } from '../support/files.js';

const object = (apiVersion: string, kind: string, labels = {}) =>
  JSON.stringify({ apiVersion, kind, metadata: { name: 'a', labels } });
const SERVICE = object('serving.knative.dev/v1', 'Service');
const NAMESPACE = object('v1', 'Namespace');

test('a folder of apps gives their objects, namespaces first, to diff and apply alone', () => {
  const folder = folderWith({
    '0000-a.k8s.yaml': SERVICE,
    '0001-b.k8s.yaml': NAMESPACE,
    '0002-all.k8s.yaml': '',
  });
  expect(readFolder(folder)).toMatchObject([{ kind: 'Namespace' }, { kind: 'Service' }]);
  expect(() => readDist(folder)).toThrow('only apps');
});

test('a folder whose last app has been retired is still one of apps', () => {
  expect(readFolder(folderWith({ 'a.yaml': NAMESPACE }))).toMatchObject([{ kind: 'Namespace' }]);
});

test.each<[string, Record<string, string>]>([
  ['no object', { 'a.yaml': '# nothing yet' }],
  [
    'a part of ours',
    { 'a.yaml': SERVICE, 'b.yaml': object('v1', 'ConfigMap', { 'cdk8s-knative/component': 'serving-core' }) },
  ],
  [
    'a part of the official files',
    {
      'a.yaml': SERVICE,
      'b.yaml': object('v1', 'ConfigMap', { 'app.kubernetes.io/name': 'knative-serving' }),
    },
  ],
  ['a lost chart', { '0001-shop.k8s.yaml': SERVICE }],
  ['an emptied chart', { 'platform.k8s.yaml': '', 'shop.k8s.yaml': SERVICE }],
])('a folder with %s is a Knative that is not whole', (_, files) => {
  expect(() => readFolder(folderWith(files))).toThrow('does not hold Knative Serving and a networking layer');
});

test('subfolders are read too, but for hidden ones, and an ending may have any case', () => {
  const folder = folderWith({
    'team/shop/a.YML': SERVICE,
    'b.yaml': NAMESPACE,
    '.github/ci.yaml': 'on: push',
  });
  expect(readFolder(folder)).toMatchObject([{ kind: 'Namespace' }, { kind: 'Service' }]);
});

test.each([
  ['kustomization.yaml', /is a kustomization/],
  ['overlays/prod/kustomization.yml', /overlays.prod is a kustomization/],
  ['shop/Chart.yaml', /shop is a Helm chart/],
])('a folder with %s is refused', (path, expected) => {
  expect(() => readFolder(folderWith({ 'a.yaml': SERVICE, [path]: 'name: a' }))).toThrow(expected);
});

test('an emptied file is refused', () => {
  expect(() => readFolder(folderWith({ 'a.yaml': SERVICE, 'b.yaml': '\n' }))).toThrow('b.yaml is empty');
});
