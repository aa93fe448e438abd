import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { maskObject, scrubData, scrubLog } from '../../../installer/operations/support-bundle/mask.js';
import { Scrubber } from '../../../core/disclosure/scrubber.js';

function scrubberOf(...literals: string[]) {
  const scrubber = new Scrubber();
  literals.forEach(scrubber.add);
  return scrubber;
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
        expect(scrubberOf(value).text(`saw ${spelling} here`)).toMatch(
          /^saw ["\\]*\[redacted\]["\\=]* here$/,
        );
      }
    }),
    { seed: 5, numRuns: 100 },
  );
});

test('overlapping literals leave no remnant, and a short one is masked only as a word', () => {
  expect(scrubberOf('abcdefgh', 'efghijkl').text('x abcdefghijkl y')).toBe('x [redacted] y');
  expect(scrubberOf('info', 'true', '1').text('info: informer true 1')).toBe('[redacted]: informer true 1');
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
  expect(scrubLog(scrubberOf(), line)).not.toContain('hush');
});

test('what a diagnosis needs stays', () => {
  const lines = [
    'Liveness probe failed: HTTP probe failed with statuscode: 500',
    'pull gcr.io/a/b@sha256:0123abcd: no basic auth credentials',
    'Get "https://r.example/v2/a/manifests/sha256:0123"',
  ];
  expect(lines.map((line) => scrubData(scrubberOf(), line))).toEqual(lines);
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
