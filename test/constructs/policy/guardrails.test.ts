import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { shareOfQuota } from '../../../constructs/policy/guardrails/index.js';
import { parseQuantity } from '../../../core/quantity.js';
import { synthesized } from '../../support/synth.js';

const GUARDRAILS =
  'version: 1.22\nguardrails:\n  namespaces: [a, b]\n  quota: {requests: {cpu: 8}, limits: {memory: 32Gi}}\n';

test('each namespace gets the defaults and an even share, and config-defaults stays empty', async () => {
  const { find } = await synthesized(GUARDRAILS);
  for (const namespace of ['a', 'b']) {
    expect(find('LimitRange', 'knative-guardrails', namespace).spec.limits).toEqual([
      {
        type: 'Container',
        defaultRequest: { cpu: '100m', memory: '128Mi' },
        default: { cpu: '1', memory: '256Mi' },
      },
    ]);
    expect(find('ResourceQuota', 'knative-guardrails', namespace).spec.hard).toEqual({
      'requests.cpu': '4',
      'limits.memory': '16Gi',
    });
    expect(find('Namespace', namespace).metadata.annotations).toEqual({ 'cdk8s-knative/shared': 'true' });
  }
  expect(find('ConfigMap', 'config-defaults').data ?? {}).toEqual({});
  expect(find('ConfigMap', 'config-deployment').data).toMatchObject({
    'queue-sidecar-cpu-request': '25m',
    'queue-sidecar-memory-limit': '128Mi',
  });
});

test('shares weigh the split', async () => {
  const { find } = await synthesized(`${GUARDRAILS}  shares: {a: 2}`);
  expect(find('ResourceQuota', 'knative-guardrails', 'a').spec.hard).toEqual({
    'requests.cpu': '5333m',
    'limits.memory': '21845Mi',
  });
  expect(find('ResourceQuota', 'knative-guardrails', 'b').spec.hard).toEqual({
    'requests.cpu': '2666m',
    'limits.memory': '10922Mi',
  });
});

test('OpenShift gets one quota for all', async () => {
  const { find } = await synthesized(`${GUARDRAILS}platform: openshift`);
  expect(find('ResourceQuota', 'knative-guardrails')).toBeUndefined();
  expect(find('ClusterResourceQuota', 'knative-guardrails').spec).toEqual({
    selector: {
      labels: {
        matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'In', values: ['a', 'b'] }],
      },
    },
    quota: { hard: { 'requests.cpu': '8', 'limits.memory': '32Gi' } },
  });
});

test('a namespace that also takes sidecars appears once, with its label', async () => {
  const { objects } = await synthesized(`${GUARDRAILS}ingress: {istio: {injectNamespaces: [a]}}`);
  const namespaces = objects.filter(({ kind, metadata }) => kind === 'Namespace' && metadata.name === 'a');
  expect(namespaces.map(({ metadata }) => metadata.labels['istio-injection'])).toEqual(['enabled']);
});

test('the shares never sum to more than the total, nor to much less', () => {
  const weights = fc.array(fc.integer({ min: 1, max: 1000 }), { minLength: 1, maxLength: 9 });
  const amount = fc.integer({ min: 1, max: 100_000 });
  fc.assert(
    fc.property(
      weights,
      amount,
      amount,
      fc.constantFrom('Mi', 'Gi', 'M', 'G'),
      (shares, millicores, size, unit) => {
        const namespaces = shares.map((_, index) => `n${index}`);
        const limits = { cpu: `${millicores}m`, memory: `${size}${unit}` };
        const guardrails = {
          namespaces,
          quota: { limits },
          shares: Object.fromEntries(namespaces.map((name, index) => [name, shares[index]])),
        };
        const parts = namespaces.map((name) => shareOfQuota(guardrails, name));
        const cpu = parts.reduce(
          (sum, part) => sum + Math.round(parseQuantity(part['limits.cpu']) * 1000),
          0,
        );
        const memory = parts.reduce((sum, part) => sum + parseQuantity(part['limits.memory']), 0);
        expect(cpu).toBeLessThanOrEqual(millicores);
        expect(cpu).toBeGreaterThan(millicores - shares.length);
        expect(memory).toBeLessThanOrEqual(parseQuantity(limits.memory));
        expect(memory).toBeGreaterThan(parseQuantity(limits.memory) * 0.99);
      },
    ),
    { seed: 11, numRuns: 300 },
  );
});
