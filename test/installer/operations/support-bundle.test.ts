import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { maskObject, maskData, maskLog } from '../../../installer/operations/support-bundle/mask.js';
import { redact, WithheldValues } from '../../../core/disclosure/redact.js';
import { ofKind } from '../../../core/manifest.js';
import { EVENTING_CONFIG_MAPS, EVENTING_RELEASES } from '../../../releases/third-parties/eventing.js';
import { describeUnless } from '../../support/skip.js';
import { noUpstream, upstreamObjects } from '../../support/upstream.js';

function withheldOf(...literals: string[]) {
  const withheld = new WithheldValues();
  literals.forEach(withheld.add);
  return withheld;
}

test('a literal is masked as it is, and in JSON, URLs and base64', () => {
  const literal = fc
    .string({ unit: fc.constantFrom(...'QZ79 "\\<&/%é\n'), minLength: 2 })
    .map((middle) => `QZQZ${middle}ZQZQ`);
  fc.assert(
    fc.property(literal, (value) => {
      const spellings = [
        value,
        JSON.stringify(value),
        JSON.stringify(JSON.stringify(value)),
        encodeURIComponent(value),
        Buffer.from(value).toString('base64'),
      ];
      for (const spelling of spellings) {
        expect(redact(`saw ${spelling} here`, withheldOf(value))).toMatch(
          /^saw ["\\]*\[redacted\]["\\=]* here$/,
        );
      }
    }),
    { seed: 5, numRuns: 100 },
  );
});

test('overlapping literals leave no remnant, and a short one is masked only as a word', () => {
  expect(redact('x abcdefghijkl y', withheldOf('abcdefgh', 'efghijkl'))).toBe('x [redacted] y');
  expect(redact('prod: products true 1', withheldOf('prod', 'true', '1'))).toBe(
    '[redacted]: products true 1',
  );
});

test.each([
  'Authorization: Bearer hush.hush-1',
  '{"headers":{"Authorization":["Basic aHVzaDpodXNo hush"]}}',
  'token eyJhbGciOi.hushhush.hush',
  'proxy http://me:hush@hush@proxy.example:3128 failed',
  'GET /v2?access_token=hush&x=1',
  '{"msg":"{\\"password\\":\\"hush\\"}"}',
  '-----BEGIN RSA PRIVATE KEY-----\nhush\n-----END RSA PRIVATE KEY-----',
  'Readiness probe failed: hush',
  'Container failed with: hush',
  'diff: Env: []v1.EnvVar{{Name: "A", Value: "hush"}}',
])('%j is masked with no literal known', (line) => {
  expect(maskLog(withheldOf(), line)).not.toContain('hush');
});

test('what a diagnosis needs stays', () => {
  const lines = [
    'Liveness probe failed: HTTP probe failed with statuscode: 500',
    'pull gcr.io/a/b@sha256:0123abcd: no basic auth credentials',
    'Get "https://r.example/v2/a/manifests/sha256:0123"',
  ];
  expect(lines.map((line) => maskData(withheldOf(), line))).toEqual(lines);
});

test("Knative's own settings stay, but not an unknown variable", () => {
  const env = [
    { name: 'KUBERNETES_MIN_VERSION', value: '1.30' },
    { name: 'AWS_SECRET_ACCESS_KEY', value: 'hush' },
  ];
  const masked: any = maskObject({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'a' },
    spec: { containers: [{ env }] },
  });
  expect(masked.spec.containers[0].env.map(({ value }: any) => value)).toEqual(['1.30', '[redacted]']);
});

test.each([
  ['config-features', 'Strict', 'knative-eventing', true],
  ['config-features', 'Strict', 'team', false],
  ['config-features', 'hush', 'knative-eventing', false],
  ['config-br-defaults', 'clusterDefault:\n  brokerClass: Kafka\n', 'knative-eventing', true],
  ['config-br-defaults', 'clusterDefault:\n  token: hush\n', 'knative-eventing', false],
  ['config-br-defaults', 'clusterDefault: # hush\n  kind: A\n', 'knative-eventing', false],
  ['eventing-integrations-images', 'me:hush@r.example/a:1', 'knative-eventing', false],
  ['constructor', 'hush', 'knative-eventing', false],
])('in %s, %j of %s is shown: %s', (name, key, namespace, isShown) => {
  const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace }, data: { key } };
  expect(maskObject(object)).toMatchObject({ data: { key: isShown ? key : '[redacted]' } });
});

test("a Trigger and a source keep their references, and lose their author's text everywhere", () => {
  const ref = { apiVersion: 'serving.knative.dev/v1', kind: 'Service', name: 'shop' };
  const uri = 'https://hooks.example/hush-path';
  const spec = {
    broker: 'events',
    filter: { attributes: { name: 'hush-1' } },
    filters: [{ all: [{ suffix: { type: 'hush-2' } }] }],
    ceOverrides: { extensions: { host: 'hush-3' } },
    data: 'hush-4',
    subscriber: { ref, uri },
  };
  const [metadata, status] = [{ name: 'a' }, { subscriberUri: uri }];
  const object = { apiVersion: 'eventing.knative.dev/v1', kind: 'Trigger', metadata, spec, status };
  const kept = maskData(new WithheldValues([object]), maskObject(object));
  expect(kept).toMatchObject({ spec: { broker: 'events', subscriber: { ref } } });
  expect(JSON.stringify(kept)).not.toContain('hush');
});

describeUnless(noUpstream)("Eventing's official files", () => {
  test('have no ConfigMap that a bundle leaves out, and none whose settings it masks', () => {
    const objects = [EVENTING_RELEASES[0], EVENTING_RELEASES.at(-1)].flatMap((release: any) =>
      ['eventing-core.yaml', 'in-memory-channel.yaml'].flatMap((file) =>
        ofKind(upstreamObjects('eventing', release, file), 'ConfigMap'),
      ),
    );
    expect(new Set(objects.map(({ metadata }) => metadata.name))).toEqual(
      new Set(Object.keys(EVENTING_CONFIG_MAPS)),
    );
    const settings = objects.filter(({ metadata }) => metadata.name !== 'config-logging');
    expect(JSON.stringify(settings.map((object) => (maskObject(object) as any).data))).not.toContain(
      'redacted',
    );
  });
});
