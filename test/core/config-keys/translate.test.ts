import { describe, expect, test } from '@jest/globals';
import { configProblems, equivalentKeys, translateConfig } from '../../../core/config-keys/index.js';
import { minorsOf } from '../../../releases/index.js';

const RECENT = {
  'config-network': { 'external-domain-tls': 'enabled', 'system-internal-tls': 'disabled' },
  certmanager: { clusterLocalIssuerRef: 'name: ca' },
  observability: {
    'metrics-protocol': 'prometheus',
    'request-metrics-export-interval': '1m30s',
    'runtime-profiling': 'enabled',
    'tracing-sampling-rate': '0.5',
  },
  istio: { 'external-gateways': '- {name: public, namespace: edge, service: gw.edge.svc}' },
  autoscaler: { 'min-scale': 1 },
};

describe('translateConfig', () => {
  test('an older release is given its own names, in its own ConfigMaps', () => {
    expect(translateConfig(RECENT, '1.22.1', '1.11.6')).toEqual({
      problems: [],
      config: {
        'config-network': { 'auto-tls': 'enabled', 'internal-encryption': 'false' },
        certmanager: { clusterInternalIssuerRef: 'name: ca' },
        observability: {
          'metrics.backend-destination': 'prometheus',
          'metrics.request-metrics-reporting-period-seconds': '90',
          'profiling.enable': 'true',
        },
        tracing: { 'sample-rate': '0.5' },
        istio: { 'gateway.edge.public': 'gw.edge.svc' },
        autoscaler: { 'min-scale': 1 },
      },
    });
  });

  test.each(minorsOf('serving'))('the result is valid in %s', (minor) => {
    const { config, problems } = translateConfig(RECENT, '1.22.1', minor);
    expect([...problems, ...configProblems(config, minor)]).toEqual([]);
  });

  test('a newer release is given the successors, under the spelling that the ConfigMap has already', () => {
    const config = {
      tracing: { backend: 'none' },
      'config-observability': { 'metrics.reporting-period-seconds': 5 },
    };
    expect(translateConfig(config, '1.18.2', '1.19.0')).toEqual({
      problems: [],
      config: { 'config-observability': { 'tracing-protocol': 'none', 'metrics-export-interval': '5s' } },
    });
  });

  test('a key that we do not know passes through', () => {
    const config = { autoscaler: { mystery: 1 } };
    expect(translateConfig(config, '1.22.1', '1.12.4')).toEqual({ config, problems: [] });
  });

  test.each([
    ['features', 'kubernetes.podspec-hostipc', 'enabled', 'came in 1.16'],
    ['features', 'secure-pod-defaults', 'AllowRootBounded', 'takes only enabled, disabled or allowed'],
    ['observability', 'metrics-protocol', 'grpc', 'does not carry over to "metrics.backend-destination"'],
    ['observability', 'metrics-export-interval', '1500ms', 'does not carry over'],
    [
      'observability',
      'tracing-endpoint',
      'http://collector:4318',
      'does not carry over to "zipkin-endpoint"',
    ],
    [
      'istio',
      'local-gateways',
      '[{name: a, namespace: b, service: c}, {name: d, namespace: b, service: e, labelSelector: {}}]',
      'does not carry over',
    ],
  ])('%s %s: %j is refused for 1.13', (configMap, key, value, message) => {
    expect(translateConfig({ [configMap]: { [key]: value } }, '1.22.1', '1.13.2')).toEqual({
      config: {},
      problems: [
        {
          path: ['config', configMap, key],
          message: expect.stringContaining(message),
          remedy: expect.stringContaining('1.13.2'),
        },
      ],
    });
  });

  test('two keys that become one must agree', () => {
    const translate = (value: string) =>
      translateConfig({ network: { 'auto-tls': true, 'external-domain-tls': value } }, '1.22.1', '1.11.6');
    expect(translate('Enabled')).toEqual({ config: { network: { 'auto-tls': true } }, problems: [] });
    expect(translate('disabled').problems.map(({ path }) => path[2])).toEqual(['external-domain-tls']);
  });
});

test.each([
  ['config-network', 'ingress-class', ['ingress.class']],
  ['network', 'external-domain-tls', ['auto-tls', 'autoTLS']],
  ['network', 'autoTLS', ['auto-tls', 'external-domain-tls']],
  ['deployment', 'queueSidecarImage', ['queue-sidecar-image']],
  ['istio', 'gateway.knative-serving.knative-ingress-gateway', ['external-gateways']],
  ['observability', 'tracing-protocol', []],
  ['domain', 'example.com', []],
  ['network', 'mystery', []],
])('%s %s has the equivalent keys %j', (configMap, key, keys) => {
  expect(equivalentKeys(configMap, key)).toEqual(keys);
});
