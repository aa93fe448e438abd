import { expect, test } from '@jest/globals';
import { join } from 'node:path';
import { mergePatch } from '../../../../constructs/base/edit/merge.js';
import { ROOT } from '../../../support/files.js';
import { problemsOf, synthesized } from '../../../support/synth.js';

test('patches come after every other setting, in their own order', async () => {
  const { find } = await synthesized(`version: 1.22
workloads: {controller: {replicas: 2}}
patches:
  - target: {kind: Deployment, name: controller}
    jsonPatch: [{op: test, path: /spec/replicas, value: 2}, {op: replace, path: /spec/replicas, value: 3}]
  - target: {kind: Deployment, name: controller}
    jsonPatch: [{op: copy, from: /spec/replicas, path: /spec/minReadySeconds}]`);
  expect(find('Deployment', 'controller').spec).toMatchObject({ replicas: 3, minReadySeconds: 3 });
});

test('a merge keeps what it does not name, merges named items, and removes with null', async () => {
  const { find } = await synthesized(`version: 1.22
patches:
  - target: {kind: Deployment, name: controller}
    merge: {spec: {template: {spec: {affinity: null, containers: [{name: controller, env: [{name: A, value: b}]}]}}}}`);
  const pod = find('Deployment', 'controller').spec.template.spec;
  expect(pod.affinity).toBeUndefined();
  expect(pod.containers).toHaveLength(1);
  expect(pod.containers[0].image).toContain('cmd/controller@sha256:');
  expect(pod.containers[0].env.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['SYSTEM_NAMESPACE', 'A']),
  );
});

const mounts = (...paths: string[]) => paths.map((mountPath) => ({ name: 'v', mountPath }));
const inContainer = (field: string) => (list: object[]) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  spec: { containers: [{ name: 'c', [field]: list }] },
});
const inSpec = (apiVersion: string, kind: string, field: string) => (list: object[]) => ({
  apiVersion,
  kind,
  spec: { [field]: list },
});
const servicePorts = inSpec('v1', 'Service', 'ports');
const custom = inSpec('example.com/v1', 'Service', 'ports');

test.each<[string, (list: object[]) => any, object[], object[], object[]]>([
  [
    'keeps two mounts of one volume',
    inContainer('volumeMounts'),
    mounts('/a'),
    mounts('/b', '/c'),
    mounts('/a', '/b', '/c'),
  ],
  [
    'finds a mount by its name alone',
    inContainer('volumeMounts'),
    mounts('/a'),
    [{ name: 'v', readOnly: true }],
    [{ name: 'v', mountPath: '/a', readOnly: true }],
  ],
  [
    'renumbers a named port',
    servicePorts,
    [{ name: 'http', port: 80, targetPort: 1 }],
    [{ name: 'http', port: 81 }],
    [{ name: 'http', port: 81, targetPort: 1 }],
  ],
  [
    'keeps the protocols of one port apart',
    servicePorts,
    [{ port: 443 }],
    [{ port: 443, protocol: 'UDP' }],
    [{ port: 443 }, { port: 443, protocol: 'UDP' }],
  ],
  ['clears with an empty list', inContainer('env'), [{ name: 'A' }], [], []],
  [
    "merges a custom resource's named items",
    custom,
    [{ name: 'a', x: 1 }],
    [{ name: 'a', y: 2 }],
    [{ name: 'a', x: 1, y: 2 }],
  ],
  ['replaces its other lists', custom, [{ port: 1 }], [{ port: 2 }], [{ port: 2 }]],
  [
    'loses no item that repeats a name',
    custom,
    [{ name: 'a' }],
    [
      { name: 'a', x: 1 },
      { name: 'a', x: 2 },
    ],
    [
      { name: 'a', x: 1 },
      { name: 'a', x: 2 },
    ],
  ],
])('a merge %s', (_title, within, base, change, expected) => {
  expect(mergePatch(within(base), within(change))).toEqual(within(expected));
});

test("patches reach a third party's objects, and leave the next synth's copy alone", async () => {
  const base = `version: 1.22\ningress: {istio: {install: manifest, manifest: {source: ${join(ROOT, 'test/fixtures/istio.yaml')}}}}\n`;
  const patched = await synthesized(
    `${base}patches: [{target: {kind: Deployment, name: istiod}, merge: {spec: {minReadySeconds: 9}}}]`,
  );
  expect(patched.find('Deployment', 'istiod').spec.minReadySeconds).toBe(9);
  expect((await synthesized(base)).find('Deployment', 'istiod').spec.minReadySeconds).toBeUndefined();
});

test('patches reach the IstioOperator', async () => {
  const { installation } = await synthesized(
    'version: 1.22\npatches: [{target: {kind: IstioOperator}, merge: {spec: {meshConfig: {accessLogFile: /dev/stdout}}}}]',
  );
  expect(installation.istioOperator?.spec).toMatchObject({ meshConfig: { accessLogFile: '/dev/stdout' } });
});

test('an image that a patch adds is listed, and counts under strict', async () => {
  const config = (strict: boolean) => `version: 1.22
registry: {strict: ${strict}, mirrors: {"*": m.example.com}}
patches: [{target: {kind: Deployment, name: controller}, merge: {spec: {template: {spec: {containers: [{name: extra, image: "a.example.com/x:1"}]}}}}}]`;
  const { images } = (await synthesized(config(false))).settings;
  expect(images).toContainEqual({ source: 'a.example.com/x:1', target: 'a.example.com/x:1' });
  expect(images.filter(({ target }) => !target.startsWith('m.example.com/'))).toHaveLength(1);
  expect(await problemsOf(config(true))).toEqual([expect.stringContaining('a.example.com/x:1')]);
});
