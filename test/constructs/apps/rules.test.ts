import { describe, expect, test } from '@jest/globals';
import { JsonPatch, Lazy, Testing } from 'cdk8s';
import { ConfigMap, Secret } from 'cdk8s-plus-27';
import fc from 'fast-check';
import { Broker, KnativeApp } from '../../../constructs/index.js';
import { standIn } from '../../support/third-party.js';
import { NEEDS_KEYS, REFUSED } from './cases.js';
import { IMAGE, pathsOf, shop } from './support.js';

test.each(REFUSED)('%s is refused in %j', (path, props) => {
  expect(pathsOf(shop(props).app)).toEqual([path]);
});

test('synth gives the problems of types, of values and of a later install at once', () => {
  const props = { scale: { min: 3, max: 2, mtric: 'rps' }, port: '80', nodeSelector: { disk: 'ssd' } };
  const { chart, app } = shop(props, {});
  expect(pathsOf(app)).toEqual(['port', 'scale.mtric', 'scale.min', 'nodeSelector']);
  expect(() => Testing.synth(chart)).toThrow(/\[apps\/shop\] scale\.mtric: .*\n {2}did you mean "metric"\?/);
});

test('a misspelt annotation gets the right spelling, and those of others pass', () => {
  const annotations = {
    'autoscaling.knative.dev/max-scal': '3',
    'autoscaling.knative.dev/minScale': '1',
    'autoscaling.keda.sh/paused': 'true',
    'serving.knative.dev/no-gc': 'true',
    'prometheus.io/scrape': 'true',
  };
  expect(shop({ podMetadata: { annotations } }).app.node.validate()).toEqual([
    expect.stringContaining('did you mean "autoscaling.knative.dev/max-scale"?'),
  ]);
});

describe('props from plain JavaScript', () => {
  test.each<[string, any]>([
    ['image', { image: undefined }],
    ['command', { command: 'serve' }],
    ['env.A', { env: { A: null } }],
    ['env.A.key', { env: { A: { secret: 's' } } }],
    ['volumes["/a"]', { volumes: { '/a': { secret: 's', configMap: 'c' } } }],
    ['volumes.a', { volumes: { a: { secret: 's' } } }],
    ['probes.liveness', { probes: { liveness: { path: '/', grpc: true } } }],
    ['timeouts.request', { timeouts: { request: '30s' } }],
    ['traffic[1].percent', { traffic: [{ percent: 90 }, { percent: '10' }] }],
    ['sidecars.log.image', { sidecars: { log: {} } }],
    ['visibility', { visibility: 'private' }],
    ['subscriptions.a.filter.Type', { subscriptions: { a: { broker: 'b', filter: { Type: 'x' } } } }],
    ['serviceAccount', (chart: any) => ({ serviceAccount: new ConfigMap(chart, 'other') })],
    ['envFrom[0]', (chart: any) => ({ envFrom: [new Secret(chart, 's', { metadata: { namespace: 'b' } })] })],
  ])('%s is named, and nothing else', (path, props) => {
    expect(pathsOf(shop(props).app)).toEqual([path]);
  });

  test('whatever is given, the constructor and the rules do not throw', () => {
    const names = 'image env scale traffic volumes sidecars probes domains metadata subscriptions resources';
    const words = 'image min secret key name /a readiness path percent broker limits cpu labels';
    const key = fc.constantFrom(...words.split(' '));
    const props = fc.dictionary(fc.constantFrom(...names.split(' ')), fc.anything({ key, maxDepth: 3 }));
    fc.assert(
      fc.property(props, (given) => {
        for (const problem of shop(given).app.node.validate()) expect(problem).toMatch(/^\w.*: .+\n {2}\S/s);
      }),
      { seed: 14, numRuns: 200 },
    );
  });
});

describe('with a Knative in the App', () => {
  test.each(NEEDS_KEYS)('%s in %j needs a key, which the remedy names', (path, props, keys) => {
    const { app, addKnative, root } = shop(props);
    expect(pathsOf(app)).toEqual([]);
    addKnative({});
    expect([...new Set(pathsOf(app))]).toEqual([path]);
    for (const name of Object.values<any>(keys.config ?? keys).flatMap(Object.keys)) {
      expect(app.node.validate().join()).toContain(name);
    }
    root.node.tryRemoveChild('platform');
    addKnative(keys);
    expect(pathsOf(app)).toEqual([]);
  });

  test.each<[string, object, string, string]>([
    ['probes.readiness.grpc', { probes: { readiness: { grpc: true } } }, '1.11', '1.12'],
    ['volumes["/tmp"]', { volumes: { '/tmp': { emptyDir: {} } } }, '1.12', '1.13'],
    ['probes.startup', { probes: { startup: { path: '/' } } }, '1.14', '1.15'],
  ])('%s depends on the release', (path, props, before, since) => {
    expect(pathsOf(shop(props, { version: before }).app)).toEqual([path]);
    expect(pathsOf(shop(props, { version: since }).app)).toEqual([]);
  });

  test('"allowed" is enough for a node selector, and not for a claim', () => {
    const features = {
      'kubernetes.podspec-nodeselector': 'allowed',
      'kubernetes.podspec-persistent-volume-claim': 'allowed',
    };
    const props = { nodeSelector: { a: 'b' }, volumes: { '/a': { claim: 'a', readOnly: true } } };
    expect(pathsOf(shop(props, { config: { features } }).app)).toEqual(['volumes["/a"]']);
  });

  test("the install's bounds hold where the app has none", () => {
    const install = { config: { autoscaler: { 'max-scale': 5, 'max-scale-limit': 10 } } };
    expect(pathsOf(shop({ scale: { min: 6 } }, install).app)).toEqual(['scale.min']);
    expect(pathsOf(shop({ scale: { min: 6, max: 10 } }, install).app)).toEqual([]);
    expect(pathsOf(shop({ scale: { max: 0 } }, install).app)).toEqual(['scale.max']);
  });

  test("a named Revision must state the install's default resources", () => {
    const install = { config: { defaults: { 'revision-cpu-request': '100m' } } };
    expect(pathsOf(shop({ revision: 'v1' }, install).app)).toEqual(['resources.requests.cpu']);
    expect(pathsOf(shop({ revision: 'v1', resources: { requests: { cpu: 1 } } }, install).app)).toEqual([]);
    expect(pathsOf(shop({}, install).app)).toEqual([]);
  });

  test('a field from an escape hatch is judged too', () => {
    const { app } = shop({}, {});
    app.service.addJsonPatch(JsonPatch.add('/spec/template/spec/runtimeClassName', 'gvisor'));
    expect(app.node.validate()).toEqual([expect.stringContaining('kubernetes.podspec-runtimeclassname')]);
  });

  test('a second synth sees what has changed since the first', () => {
    let image = IMAGE;
    const lazy = shop({ image: Lazy.any({ produce: () => image }) }).app;
    expect(pathsOf(lazy)).toEqual([]);
    image = 'no image';
    expect(pathsOf(lazy)).toEqual(['image']);

    const { app, knative } = shop({}, {});
    expect(pathsOf(app)).toEqual([]);
    app.service.addJsonPatch(JsonPatch.add('/spec/template/spec/nodeSelector', { disk: 'ssd' }));
    const other = new KnativeApp(app.node.scope!, 'other', { image: IMAGE, nodeSelector: { disk: 'ssd' } });
    expect([app, other].flatMap(pathsOf)).toEqual(['nodeSelector', 'nodeSelector']);
    knative
      .object('ConfigMap', 'config-features')
      .addJsonPatch(JsonPatch.add('/data', { 'kubernetes.podspec-nodeselector': 'enabled' }));
    expect([app, other].flatMap(pathsOf)).toEqual([]);
  });

  test('a subscription needs Eventing', () => {
    const props = { subscriptions: { orders: { broker: 'default' } } };
    expect(shop(props, {}).app.node.validate()).toEqual([
      expect.stringMatching(/has no Eventing\n.*eventing: true/),
    ]);
    const install = { version: '1.22', eventing: true, thirdParty: { eventing: standIn('eventing') } };
    expect(shop(props, install).app.node.validate()).toEqual([]);
  });

  test('scaling by cpu needs a request, of its own or from the defaults', () => {
    const [props, extensions] = [{ scale: { metric: 'cpu' } }, { hpa: true }];
    expect(pathsOf(shop(props, { extensions }).app)).toEqual(['scale.metric']);
    const config = { defaults: { 'revision-cpu-request': '100m' } };
    expect(pathsOf(shop(props, { extensions, config }).app)).toEqual([]);
  });

  test('of several installs, the app takes the nearest or the one that it is given', () => {
    const { app, chart, addKnative } = shop({}, {});
    const knative = addKnative({ extensions: { hpa: true } }, 'second');
    const props = { image: IMAGE, scale: { metric: 'cpu' }, resources: { requests: { cpu: 1 } } } as const;
    expect(pathsOf(app)).toEqual(['knative']);
    expect(pathsOf(new KnativeApp(chart, 'given', { ...props, knative }))).toEqual([]);
    expect(pathsOf(new KnativeApp(knative.node.scope!, 'near', props))).toEqual([]);
  });
});

test('two apps cannot have one domain', () => {
  const { chart, app } = shop({ domains: ['shop.example.com'] });
  const second = new KnativeApp(chart, 'second', { image: IMAGE, domains: ['shop.example.com'] });
  expect(pathsOf(app)).toEqual([]);
  expect(second.node.validate()).toEqual([expect.stringContaining('apps/shop has shop.example.com already')]);
  chart.node.tryRemoveChild('shop');
  expect(pathsOf(second)).toEqual([]);
});

describe("a share's template", () => {
  const template = { image: IMAGE };
  const split = (share: object, revision?: string) => ({
    revision,
    traffic: [{ percent: 90, template, ...share }, { percent: 10 }],
  });

  test.each<[string, object]>([
    ['traffic[0].template', split({})],
    ['traffic[0].template', split({ revision: 'v2' }, 'v2')],
    ['traffic[0].template', split({ revision: '00002' })],
    ['traffic[1].template', { traffic: [100, 0].map((percent) => ({ revision: 'v1', percent, template })) }],
    ['traffic[0].template.image', split({ revision: 'v1', template: {} })],
    ['traffic[0].template.domains', split({ revision: 'v1', template: { ...template, domains: [] } })],
    ['traffic[0].template.port', split({ revision: 'v1', template: { ...template, port: 8012 } })],
    ['traffic[0].template.fsGroup', split({ revision: 'v1', template: { ...template, fsGroup: 1 } })],
    ['traffic', split({ revision: 'v1', template: { ...template, args: ['a'.repeat(110_000)] } })],
  ])('%#: %s is refused', (path, props) => {
    expect(pathsOf(shop(props, {}).app)).toEqual([path]);
  });

  test('may describe a numbered Revision once the app names its own', () => {
    expect(pathsOf(shop(split({ revision: '00002' }, 'v3'), {}).app)).toEqual([]);
  });
});

test.each<[string, any]>([
  ['retry', () => ({ retry: -1 })],
  ['backoffPolicy', () => ({ backoffPolicy: 'constant' })],
  ['backoffDelay', () => ({ backoffDelay: 0.05 })],
  ['backoffDelay', () => ({ backoffDelay: 'PT1S' })],
  ['deadLetterSink', () => ({ deadLetterSink: 'failed' })],
  [
    'deadLetterSink',
    (chart: any) => ({ deadLetterSink: new Broker(chart, 'b', { metadata: { name: 'b' } }) }),
  ],
  [
    'deadLetterSink',
    (chart: any) => ({
      deadLetterSink: new KnativeApp(chart, 'far', { image: IMAGE, metadata: { namespace: 'other' } }),
    }),
  ],
])("%#: a delivery's %s is refused", (name, delivery) => {
  const { app } = shop((chart: any) => ({
    subscriptions: { a: { broker: 'b', delivery: delivery(chart) } },
  }));
  expect(pathsOf(app)).toEqual([`subscriptions.a.delivery.${name}`]);
});

test('bad props are named, and neither they nor a construct among them is changed', () => {
  const secret = new Secret(Testing.chart(), 'login');
  const keys = Object.keys(secret);
  const props = { image: undefined, scale: { min: -1, max: 2 }, env: { LOGIN: secret } };
  expect(shop(props).app.node.validate()).toEqual(
    expect.arrayContaining([
      'image: this key is required\n  add "image"',
      'scale.min: -1 is not valid here\n  write a whole number, 0 or more',
      expect.stringMatching(/^env\.LOGIN\.key: this key is required/),
    ]),
  );
  expect(props.scale).toEqual({ min: -1, max: 2 });
  expect(Object.keys(secret)).toEqual(keys);
});
