import { expect, jest, test } from '@jest/globals';
import { Lazy, Testing, type App } from 'cdk8s';
import fc from 'fast-check';
import { folderFiles } from '../../../api/library.js';
import { InvalidConfiguration, Knative, NetKourier, ServingCore } from '../../../constructs/index.js';
import { readProps } from '../../../constructs/knative/props.js';
import { formatProblem } from '../../../core/problem.js';
import { problemsOf as fileProblemsOf, synthesized } from '../../support/synth.js';

const BASE = { version: '1.22', ingress: { provider: 'kourier' } };
const install = (props) => new Knative(Testing.chart(), 'knative', { ...BASE, ...props });

function problemsOf(make) {
  try {
    make();
  } catch (error) {
    if (error instanceof InvalidConfiguration) return error.problems.map(formatProblem);
    throw error;
  }
  return [];
}

test('every mistake of form is told at once', () => {
  const props = {
    ingress: { provider: 'korier' },
    domian: 'a.example.com',
    workloads: { activator: { replicas: -1, toleration: [] } },
    eventing: { brokr: 'none' },
  };
  expect(problemsOf(() => install(props)).sort()).toEqual([
    'domian: unknown key\n  did you mean "domain"?',
    'eventing.brokr: unknown key\n  did you mean "broker"?',
    'ingress.provider: "korier" is not valid here\n  did you mean "kourier"?',
    'workloads.activator.replicas: -1 is not valid here\n  write a whole number, 0 or more',
    'workloads.activator.toleration: unknown key\n  did you mean "tolerations"?',
  ]);
});

test('mistakes of meaning come with them, but not those that only follow from a bad value', () => {
  const props = {
    domian: 'a.example.com',
    tls: { selfSigned: true },
    config: { autoscaler: { 'max-scal': 1 } },
  };
  expect(problemsOf(() => install(props))).toEqual([
    expect.stringMatching(/^domian/),
    expect.stringMatching(/^config.autoscaler.max-scal/),
  ]);
});

test.each([
  [{ version: undefined }, 'version: this key is required'],
  [{ provider: 'kourier' }, 'it belongs at ingress.provider'],
  [{ extends: ['base.yaml'] }, 'extends: unknown key'],
  [{ namespace: '' }, 'namespace: "" is not valid'],
  [{ registry: { mirrors: { '*': '' } } }, 'registry.mirrors["*"]: "" is not valid'],
  [{ ingress: { provider: '${PROVIDER}' } }, 'ingress.provider'],
  [{ highAvailability: {} }, 'highAvailability.replicas: this key is required'],
  [{ highAvailability: { replicas: NaN } }, 'NaN is not valid'],
  [{ patches: {} }, 'write an array'],
])('%j is refused', (props, text) => {
  expect(problemsOf(() => install(props))).toEqual([expect.stringContaining(text)]);
});

test.each([
  { $schema: 'x', formatVersion: 1, 'x-anchors': {}, labels: { a: 'b' } },
  { version: 1.22 },
  { domain: '', tls: false, edge: null, workloads: { activator: undefined } },
  { domain: '${DOMAIN}', namespace: '{{ .Release.Namespace }}' },
  { tags: {}, project: 'shop', name: 'a' },
  { workloads: { activator: { replicas: '2', env: { A: 1, B: false } } } },
  { workloads: { activator: { tolerations: [{ operator: 'Exists', effect: '' }] } } },
  { ingress: { provider: 'kourier', service: { annotations: { a: Lazy.any({ produce: () => 'b' }) } } } },
])('what a program may pass, though a file may not, works: %j', (props) => {
  expect(install(props).version).toBe('1.22.1');
});

test.each([
  [{ highAvailability: { replicas: 1 } }, true],
  [{ kubernetes: { version: 'v1.34.3+k3s1' } }, true],
  [{ workloads: { activator: { rollout: { maxSurge: '200%' }, env: { '1st': 'x' } } } }, true],
  [{ workloads: { activator: { resources: { limits: { 'example.com/card': 1 } } } } }, true],
  [{ guardrails: { namespaces: [] } }, true],
  [{ registry: { proxy: { http: 'proxy:3128' } } }, true],
  [{ highAvailability: { replicas: 0 } }, false],
  [{ workloads: { activator: { resources: { limits: { memmory: '1Gi' } } } } }, false],
  [{ workloads: { activator: { probes: { liveness: { periodSeconds: 0 } } } } }, false],
  [{ guardrails: { namespaces: ['a', 'b'], shares: { a: 0 }, quota: { requests: { cpu: 9 } } } }, false],
  [{ registry: { images: { activator: 'ko://example.com/a' } } }, false],
  [{ registry: { skipTagResolving: ['registry'] } }, false],
])('props and a file agree that %j is right: %s', async (props, isRight) => {
  const file = JSON.stringify({ ...BASE, ...props });
  expect(problemsOf(() => install(props))).toHaveLength(isRight ? 0 : 1);
  expect(await fileProblemsOf(file)).toHaveLength(isRight ? 0 : 1);
  if (isRight) expect((await synthesized(file)).objects).toEqual(install(props).installation.objects);
});

test('a value takes the type of its key', () => {
  const knative = install({ workloads: { controller: { replicas: '2', env: { A: 1, B: false } } } });
  const { spec } = knative.object('Deployment', 'controller').toJson();
  expect(spec.replicas).toBe(2);
  expect(spec.template.spec.containers[0].env.slice(-2)).toEqual([
    { name: 'A', value: '1' },
    { name: 'B', value: 'false' },
  ]);
});

test("a wrapper's own prop only warns", () => {
  expect(install({ team: 'platform' }).warnings).toContain(
    '"team" is not a prop of Knative, and has no effect.',
  );
});

test('a single component checks the props that it shares with the file', () => {
  const core = { version: '1.22', ingressProvider: 'korier', workloads: { webhook: { replicas: -1 } } };
  expect(problemsOf(() => new ServingCore(Testing.chart(), 'core', core))).toHaveLength(2);
  const kourier = { version: '1.22', service: { type: 'Nodeport' } };
  expect(problemsOf(() => new NetKourier(Testing.chart(), 'net', kourier))).toEqual([
    expect.stringContaining('did you mean "NodePort"?'),
  ]);
});

test("a single component checks Knative's keys, and writes them as Knative reads them", () => {
  const core = (features) =>
    new ServingCore(Testing.chart(), 'core', { version: '1.22', config: { features } });
  expect(problemsOf(() => core({ 'multi-contaner': true }))).toEqual([
    expect.stringContaining('"multi-container"'),
  ]);
  const { data } = core({ 'multi-container': false }).object('ConfigMap', 'config-features').toJson();
  expect(data).toEqual({ 'multi-container': 'disabled' });
});

test('app.synth() names the settings whose files it does not write, and synthFolder has no need to', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const props = { tuning: ['fast-rollout'], gitops: { engine: 'flux' } };
  folderFiles(install(props));
  expect(warn).not.toHaveBeenCalled();
  (install(props).node.root as App).synth();
  expect(warn.mock.calls).toEqual([[expect.stringContaining('writes no files for tuning and gitops')]]);
  warn.mockRestore();
});

test('whatever is passed, it stays as it was, and what is left of it has no problem', () => {
  const key = fc.constantFrom(
    ...'ingress provider service workloads replicas patches target kind tuning edge nodes eventing x'.split(
      ' ',
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(undefined, null, '', 'a', '2', -1, 2, true, false),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
    ),
  }));
  fc.assert(
    fc.property(fc.dictionary(key, value, { maxKeys: 4 }), (rest) => {
      const props = { ...rest, version: '1.22' };
      const before = JSON.stringify(props);
      expect(readProps(readProps(props).config).problems).toEqual([]);
      expect(JSON.stringify(props)).toBe(before);
    }),
    { seed: 1, numRuns: 300 },
  );
});
