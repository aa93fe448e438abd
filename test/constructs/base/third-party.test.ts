import { expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import { CertManager } from '../../../constructs/tls/cert-manager.js';
import { Contour } from '../../../constructs/networking/contour/index.js';
import { prepareManifest } from '../../../constructs/base/third-party/prepare.js';
import { keyOf } from '../../../core/manifest.js';
import { parseManifests } from '../../../core/yaml.js';
import { describeUnless } from '../../support/skip.js';
import { built, standIn } from '../../support/third-party.js';
import { noUpstream, upstreamObjects } from '../../support/upstream.js';

const prepared = (yaml: string): any[] => prepareManifest(parseManifests(yaml, 'test'), 'home');

test('what the cluster and its controllers fill in is left out', () => {
  const objects = prepared(`
{apiVersion: v1, kind: Secret, metadata: {name: a, uid: u, resourceVersion: "1", creationTimestamp: null}, data: {k: dg==}, status: {}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: b}, aggregationRule: {}, rules: [{}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: c, annotations: null}
webhooks: [{clientConfig: {caBundle: "", url: u}, rules: [{}]}]`);
  expect(objects.map(({ apiVersion, kind, ...rest }) => rest)).toEqual([
    { metadata: { name: 'a', namespace: 'home' } },
    { metadata: { name: 'b' }, aggregationRule: {} },
    { metadata: { name: 'c' }, webhooks: [{ clientConfig: { url: 'u' }, rules: [{}] }] },
  ]);
});

test('each object comes once, with a name, and with a namespace only where it takes one', () => {
  const objects = prepared(`
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: first}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: home}, data: {k: last}}
---
{apiVersion: batch/v1, kind: Job, metadata: {generateName: job-}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: wides.a.test, namespace: x}, spec: {scope: Cluster, names: {kind: Wide}}}
---
{apiVersion: a.test/v1, kind: Wide, metadata: {name: w}}`);
  expect(objects.map(keyOf)).toEqual([
    '/ConfigMap/home/a',
    'batch/Job/home/job',
    'apiextensions.k8s.io/CustomResourceDefinition//wides.a.test',
    'a.test/Wide//w',
  ]);
  expect(objects[0].data).toEqual({ k: 'last' });
});

test('the given objects are never changed', () => {
  const objects = standIn('contour');
  built(Contour, { objects, platform: 'openshift', registry: { mirrors: { '*': 'mirror.test' } } });
  expect(objects).toEqual(standIn('contour'));
});

test('a Secret with data is refused, by its name alone', () => {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'ca' },
    stringData: { key: 'hunter2' },
  };
  const build = () =>
    new CertManager(Testing.chart(), 'part', { objects: [...standIn('cert-manager'), secret] });
  expect(build).toThrow(/holds the data of Secret ca, [^]*move the Secret to "manifests"/);
  expect(build).not.toThrow(/hunter2/);
});

test('a manifest that runs nothing is refused', () => {
  expect(() => built(CertManager, { objects: standIn('cert-manager').slice(0, 3) })).toThrow(
    /tls.certManager.manifest: the manifest holds no Deployment/,
  );
});

test("Service settings reach Contour's external Envoy only", () => {
  const objects = built(Contour, { objects: standIn('contour'), service: { type: 'NodePort' } });
  expect(
    objects
      .filter(({ kind }) => kind === 'Service')
      .map(({ metadata, spec }) => [metadata.namespace, spec.type]),
  ).toEqual([
    ['contour-external', 'NodePort'],
    ['contour-internal', 'ClusterIP'],
  ]);
});

describeUnless(noUpstream)('on the official files', () => {
  test.each([
    ['net-contour/1.11.5/contour.yaml', Contour],
    ['net-contour/1.22.0/contour.yaml', Contour],
    ['cert-manager/1.8.0/cert-manager.yaml', CertManager],
    ['cert-manager/1.18.0/cert-manager.yaml', CertManager],
  ])('with no settings, all of %s comes through', (file, Type) => {
    const objects = upstreamObjects(file);
    const result = new Map(built(Type, { objects }).map((object) => [keyOf(object), object]));
    expect(result.size).toBe(new Set(objects.map(keyOf)).size);
    for (const { metadata, status, ...rest } of objects) {
      const { metadata: ours, ...content } = result.get(keyOf({ ...rest, metadata }));
      expect(content).toEqual(JSON.parse(JSON.stringify(rest, (_key, value) => value ?? undefined)));
      expect(ours.labels).toMatchObject(metadata.labels ?? {});
    }
  });
});
