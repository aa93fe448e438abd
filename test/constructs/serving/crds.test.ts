import { describe, expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import { ServingCrds } from '../../../constructs/serving/crds/index.js';
import { findKeys } from '../../../releases/config-keys/index.js';
import { minorsOf } from '../../../releases/index.js';
import { describeUnless } from '../../support/skip.js';
import { noUpstream, upstreamObjects } from '../../support/upstream.js';

const build = (version: string, namespace?: string): readonly any[] =>
  new ServingCrds(Testing.chart(), 'crds', { version, namespace }).manifests;

const nodesOf = (value: any): any[] =>
  typeof value === 'object' && value !== null ? [value, ...Object.values(value).flatMap(nodesOf)] : [];

const descriptionsOf = (objects: readonly any[]) =>
  nodesOf(objects)
    .map((node) => node.description)
    .filter((text) => typeof text === 'string');

const REVISION_FIELDS = /^(containerConcurrency|containers|\w*[tT]imeoutSeconds)$/;

/** Every field by path, without those that are Kubernetes' own: a pod's, and the object's header. */
function knativeFields(schema: any, path: string): [string, any][] {
  const fields = Object.entries<any>((schema.items ?? schema).properties ?? {});
  const isPod = fields.some(([name]) => name === 'containers');
  const isRoot = !path.includes('.');
  return fields.flatMap(([name, field]): [string, any][] => {
    if (isRoot && name !== 'spec' && name !== 'status') return [];
    if (isPod) return REVISION_FIELDS.test(name) ? [[`${path}.${name}`, field]] : [];
    return [[`${path}.${name}`, field], ...knativeFields(field, `${path}.${name}`)];
  });
}

describe('ServingCrds', () => {
  test('a minor means its newest patch', () => {
    const versions = build('1.11').map((crd) => crd.metadata.labels['app.kubernetes.io/version']);
    expect(versions).toEqual(Array(12).fill('1.11.6'));
  });

  test('an unknown release is refused, with the minors that exist', () => {
    expect(() => build('1.10.0')).toThrow(/1\.10\.0[^]*1\.11/);
  });

  test('no namespace is named, so they serve an install in any', () => {
    expect(build('1.22', 'serverless')).toEqual(build('1.22'));
  });

  test.each(['1.11.0', '1.23.0'])('a patch to %s can reach no other field, CRD or build', (version) => {
    const nodes = nodesOf([build(version), build(version)]);
    expect(new Set(nodes).size).toBe(nodes.length);
  });

  test.each(minorsOf('serving'))('every feature flag that a description names exists in %s', (minor) => {
    const flags = descriptionsOf(build(minor)).flatMap((text) => text.match(/kubernetes\.podspec-\S+/) ?? []);
    expect(flags).toContain('kubernetes.podspec-affinity');
    expect(flags.filter((flag) => findKeys('features', flag, minor).length === 0)).toEqual([]);
  });

  test.each(minorsOf('serving'))("each of Knative's own fields is described in %s", (minor) => {
    const fields = build(minor)
      .filter((crd) => crd.spec.group === 'serving.knative.dev')
      .flatMap((crd) =>
        crd.spec.versions.flatMap(({ schema: { openAPIV3Schema: root } }: any) => [
          [crd.spec.names.kind, root],
          ...knativeFields(root, crd.spec.names.kind),
        ]),
      );
    expect(fields.map(([path]) => path)).toEqual(
      expect.arrayContaining([
        'Service.spec.template.spec.containerConcurrency',
        'Route.status.traffic.percent',
        'Configuration.spec.template.metadata.name',
        'Revision.spec.idleTimeoutSeconds',
        'DomainMapping.spec.tls.secretName',
      ]),
    );
    expect(fields.filter(([, field]) => !field.description).map(([path]) => path)).toEqual([]);
  });
});

describeUnless(noUpstream)('descriptions', () => {
  const plain = (text: string) => text.toLowerCase().replace(/\W+/g, ' ').trim();

  test.each(['1.11.0', '1.17.0', '1.23.0'])('no sentence of ours stands in the official %s', (version) => {
    const official = plain(
      descriptionsOf(upstreamObjects('serving', version, 'serving-crds.yaml')).join(' '),
    );
    const sentences = descriptionsOf(build(version)).flatMap((text) => text.split('. ').map(plain));
    const ours = sentences.filter((sentence) => sentence.split(' ').length > 2);
    expect(ours.length).toBeGreaterThan(100);
    expect(ours.filter((sentence) => official.includes(sentence))).toEqual([]);
  });
});
