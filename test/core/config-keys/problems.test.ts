import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { configProblems } from '../../../core/config-keys/index.js';
import { formatProblem } from '../../../core/problem.js';
import { CONFIG_MAPS } from '../../../releases/config-keys/index.js';

const report = (config: any, version = '1.22.1') => configProblems(config, version).map(formatProblem);
const only = (pattern: RegExp) => [expect.stringMatching(new RegExp(pattern.source, 's'))];

const GATEWAY = '- {name: a, namespace: b, service: c.d.svc}\n';

describe('names', () => {
  test.each<[object, RegExp]>([
    [{ autoscalar: {} }, /^config.autoscalar: .*did you mean "autoscaler"/],
    [{ 'config-netwrok': {} }, /did you mean "config-network"/],
    [{ constructor: {} }, /use one of: autoscaler, /],
    [{ 'config-activator': { a: 1 } }, /^config.config-activator: .*workloads\.activator\.probes/],
    [{ activator: { a: 1 } }, /workloads\.activator\.probes/],
    [{ gc: {}, 'config-gc': {} }, /^config.config-gc: the same ConfigMap as "gc"/],
    [
      { autoscaler: { minScale: 1 } },
      /^config.autoscaler.minScale: .*did you mean "min-scale".*uncheckedConfig/,
    ],
    [{ defaults: { 'min-scale': 1 } }, /belongs to config-autoscaler/],
    [{ defaults: { 'min-scal': 1 } }, /did you mean "min-scale" under autoscaler/],
    [{ gc: { everything: 1 } }, /use one of: retain-since-create-time.*uncheckedConfig/],
    [{ logging: { 'log-level.my-controller': 'info' } }, /did you mean "loglevel.my-controller"/],
    [{ logging: { 'loglevel.': 'info' } }, /no such key/],
    [{ logging: { 'loglevel.a b': 'info' } }, /not a valid ConfigMap key/],
    [{ domain: { '*.example.com': '' } }, /not a domain/],
    [{ domain: { _example: '' } }, /nothing inside _example/],
    [
      { observability: { 'metrics.backend-destination': 'prometheus' } },
      /removed in 1\.19.*use "metrics-protocol"/,
    ],
    [{ tracing: { 'sample-rate': 1 } }, /"tracing-sampling-rate" under observability/],
    [{ features: { 'kubernetes.podspec-dryrun': 'allowed' } }, /removed in 1\.20\s+remove it$/],
    [{ features: { 'kubernetes.podspec-volumes-ephemeral': true } }, /came in 1\.23.*version 1\.23 or later/],
  ])('%j is refused', (config, pattern) => {
    expect(report(config)).toEqual(only(pattern));
  });

  test("a later release's name is answered with this release's", () => {
    expect(report({ network: { 'external-domain-tls': true } }, '1.11.6')).toEqual(only(/use "auto-tls"/));
    expect(report({ istio: { 'local-gateways': GATEWAY } }, '1.13.0')).toEqual(
      only(/use "local-gateway\.\*"/),
    );
  });

  test('a key that came in a patch release is known from that patch, which a minor includes', () => {
    const config = { deployment: { 'queue-sidecar-tls-min-version': 1.3 } };
    expect(report(config, '1.21.1')).toEqual(only(/came in 1\.21\.2/));
    expect([...report(config, '1.21.2'), ...report(config, '1.21')]).toEqual([]);
  });

  test('all problems come at once, with paths as they were spelt', () => {
    const config = {
      'config-gc': { a: 1, 'min-non-active-revisions': -1 },
      network: { rolloutDuration: 'x' },
    };
    expect(configProblems(config, '1.22.1').map(({ path }) => path)).toEqual([
      ['config', 'config-gc', 'a'],
      ['config', 'config-gc', 'min-non-active-revisions'],
      ['config', 'network', 'rolloutDuration'],
    ]);
  });
});

describe('values', () => {
  test.each<[string, string, unknown, string]>([
    ['autoscaler', 'enable-scale-to-zero', 'maybe', 'true or false'],
    ['autoscaler', 'min-scale', 1.5, 'a whole number from 0 to 2147483647'],
    ['autoscaler', 'min-scale', 2 ** 31, 'a whole number'],
    ['autoscaler', 'min-scale', '', 'a whole number'],
    ['autoscaler', 'max-scale-up-rate', 1, 'a number above 1'],
    ['autoscaler', 'max-scale-up-rate', Infinity, 'a number above 1'],
    ['autoscaler', 'target-burst-capacity', -2, 'a number of at least 0 or -1'],
    ['autoscaler', 'container-concurrency-target-percentage', 101, 'above 0 and up to 100'],
    ['autoscaler', 'stable-window', 60, 'a duration from 6s to 3600s'],
    ['autoscaler', 'stable-window', '5s', 'a duration from 6s'],
    ['autoscaler', 'stable-window', '6500ms', 'whole seconds'],
    ['gc', 'retain-since-create-time', '2d', 'or disabled'],
    ['defaults', 'revision-memory-limit', '1GB', 'a quantity'],
    ['defaults', 'container-name-template', '{{.Name', 'Go template'],
    ['features', 'multi-container', 'enable', 'enabled, disabled or allowed'],
    ['features', 'secure-pod-defaults', 'allowed', 'AllowRootBounded'],
    ['leader-election', 'buckets', 11, 'from 1 to 10'],
    ['logging', 'loglevel.anything', 'verbose', 'debug, info'],
    ['logging', 'zap-logger-config', '{"level":', 'JSON'],
    ['network', 'domain-template', '{{.Name}}.{{.Nmespace}}', '.Namespace'],
    ['network', 'domain-template', '{{.Domain}}/{{.Name}}', 'host name'],
    ['network', 'namespace-wildcard-cert-selector', 'app: shop', 'matchLabels'],
    ['domain', 'example.com', 'selecter: {app: shop}', 'selector'],
    ['domain', 'example.com', 'selector: {', 'selector'],
    ['deployment', 'runtime-class-name', 'gvisor', 'RuntimeClass'],
    ['certmanager', 'issuerRef', 'letsencrypt', 'kind: ClusterIssuer'],
    ['istio', 'gateway.a.b', 'http://gateway', 'a DNS name'],
    ['istio', 'external-gateways', GATEWAY + GATEWAY, 'all but one'],
    ['gateway', 'local-gateways', '- {class: a, gateway: b}', 'NAMESPACE/NAME'],
    ['contour', 'visibility', 'ExternalIP: {class: a, service: b/c}', 'ClusterLocal'],
    ['contour', 'cors-policy', 'allowOrigin: [a]', 'allowMethods'],
    ['kourier', 'listen-ip-addresses', '::, 1', 'IP addresses'],
    ['kourier', 'extauthz-host', 'auth:70000', 'HOST:PORT'],
    ['kourier', 'tracing-endpoint', 'http://collector', 'with a port'],
  ])('%s %s: %j is refused', (configMap, key, value, remedy) => {
    expect(report({ [configMap]: { [key]: value } })).toEqual([expect.stringContaining(remedy)]);
  });

  test('any key and value gives problems or none, never an exception', () => {
    const known = [...CONFIG_MAPS].flatMap(([name, keys]) => keys.map((key) => [name, key.name]));
    const names = fc.oneof(
      fc.constantFrom(...known),
      fc.tuple(fc.constantFrom(...CONFIG_MAPS.keys()), fc.string()),
    );
    const values = fc.oneof(fc.string(), fc.double(), fc.boolean(), fc.json());
    const property = fc.property(names, values, ([configMap, key], value) => {
      for (const { path, message, remedy } of configProblems({ [configMap]: { [key]: value } }, '1.22.1')) {
        expect(path).toEqual(['config', configMap, key]);
        expect(message + remedy).not.toMatch(/\(undefined| undefined/);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('keys together', () => {
  test.each<[string, object, RegExp]>([
    ['autoscaler', { 'min-scale': 5, 'max-scale': 2 }, /min-scale \(5\) is above max-scale \(2\)/],
    ['autoscaler', { 'max-scale': 9, 'max-scale-limit': 5 }, /above max-scale-limit/],
    ['autoscaler', { 'max-scale-limit': 5 }, /max-scale \(0, the default\)/],
    ['autoscaler', { 'initial-scale': 0 }, /set allow-zero-initial-scale/],
    ['autoscaler', { 'container-concurrency-target-default': 0.01 }, /below 0\.01/],
    ['autoscaler', { 'max-scale-limit': 5, 'max-scale': 'many' }, /"many" is not allowed/],
    ['defaults', { 'revision-timeout-seconds': 900 }, /max-revision-timeout-seconds \(600, the default\)/],
    ['defaults', { 'max-revision-timeout-seconds': 60 }, /^config.defaults.max-revision-timeout-seconds: /],
    ['defaults', { 'revision-idle-timeout-seconds': 301 }, /above revision-timeout-seconds/],
    ['defaults', { 'container-concurrency': 1001 }, /above container-concurrency-max-limit/],
    ['defaults', { 'revision-memory-request': '1Gi', 'revision-memory-limit': '1G' }, /is above/],
    ['deployment', { queueSidecarCPULimit: '10m' }, /^config.deployment.queueSidecarCPULimit: .*25m/],
    ['gc', { 'max-non-active-revisions': 5 }, /min-non-active-revisions \(20, the default\)/],
    ['leader-election', { 'lease-duration': '15s' }, /must be below lease-duration/],
    ['leader-election', { 'retry-period': '35s' }, /1\.2 times/],
    ['observability', { 'metrics-protocol': 'grpc' }, /needs metrics-endpoint/],
    ['observability', { 'tracing-endpoint': 'http://a:1' }, /set tracing-protocol/],
    ['observability', { 'logging.enable-request-log': true, 'logging.request-log-template': '' }, /needs/],
    ['istio', { 'local-gateway.a.b': 'c', 'external-gateways': GATEWAY }, /beside external-gateways/],
    ['kourier', { 'extauthz-host': 'auth:80' }, /needs extauthz-protocol/],
    ['kourier', { 'extauthz-protocol': 'http', 'extauthz-pack-as-bytes': true }, /use grpc/],
    [
      'network',
      { domainTemplate: 'a', 'domain-template': 'b' },
      /^config.network.domainTemplate: an older name/,
    ],
    ['network', { 'auto-tls': true, 'external-domain-tls': false }, /keep only "external-domain-tls"/],
    ['network', { 'internal-encryption': true, 'system-internal-tls': false }, /an older name/],
  ])('%s %j is refused', (configMap, keys, pattern) => {
    expect(report({ [configMap]: keys })).toEqual(only(pattern));
  });

  test('Zipkin needs its endpoint, unless the newer key turns it off', () => {
    expect(report({ tracing: { backend: 'zipkin' } }, '1.18.0')).toEqual(only(/needs zipkin-endpoint/));
    expect(report({ tracing: { enable: true } }, '1.18.0')).toEqual(only(/needs zipkin-endpoint/));
    expect(report({ tracing: { enable: true, backend: 'none' } }, '1.18.0')).toEqual([]);
  });
});

test.each<object | undefined>([
  undefined,
  { tracing: {} },
  { autoscaler: { 'min-scale': 5, 'target-burst-capacity': '-1.0', 'stable-window': '1.1m' } },
  { autoscaler: { 'initial-scale': 0, 'allow-zero-initial-scale': 'yes', 'scale-down-delay': 0 } },
  { gc: { 'min-non-active-revisions': 5000, 'max-non-active-revisions': 'Disabled' } },
  { observability: { 'metrics-protocol': 'prometheus', 'logging.enable-request-log': true } },
  {
    network: { 'auto-tls': 'Enabled', 'external-domain-tls': true, 'namespace-wildcard-cert-selector': '{}' },
  },
  { network: { 'domain-template': '{{.Name}}.{{index .Annotations "a/b"}}.{{.Domain}}' } },
  { domain: { 'example.com': '', 'shop.example.org': 'selector:\n  public: true\n' } },
  { deployment: { 'runtime-class-name': '"": {}\ngvisor:\n  selector: {untrusted: "yes"}\nkata:\n' } },
  { logging: { 'loglevel.my-controller': 'DEBUG' }, 'leader-election': { 'map-lease-prefix.a': 'b' } },
  { istio: { 'external-gateways': `${GATEWAY}- {name: e, namespace: b, service: f, labelSelector: {}}` } },
  {
    kourier: {
      'listen-ip-addresses': '0.0.0.0, ::',
      'extauthz-host': '[::1]:80',
      'extauthz-protocol': 'grpc',
    },
  },
])('%j is accepted', (config) => {
  expect(report(config)).toEqual([]);
});
