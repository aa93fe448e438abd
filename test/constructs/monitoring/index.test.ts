import { expect, test } from '@jest/globals';
import { configAt } from '../../../constructs/base/props/at-release.js';
import { podTemplateOf } from '../../../core/manifest.js';
import { selects } from '../../../core/selectors.js';
import { toYaml } from '../../../core/yaml.js';
import { installWith, MODES } from '../../support/network.js';
import { problemsOf } from '../../support/synth.js';
import { EVENTING_STAND_IN } from '../../support/third-party.js';

const ZIPKIN = 'http://zipkin.tracing:9411/api/v2/spans';
const OTLP = 'http://collector.tracing:4318/v1/traces';

test('each release gets its own keys', async () => {
  const old = await installWith({
    version: '1.18',
    monitoring: { prometheus: true, tracing: { endpoint: ZIPKIN } },
  });
  expect(old.find('ConfigMap', 'config-observability').data).toEqual({
    'metrics.backend-destination': 'prometheus',
    'metrics.request-metrics-backend-destination': 'prometheus',
  });
  expect(old.find('ConfigMap', 'config-tracing').data).toEqual({
    backend: 'zipkin',
    'zipkin-endpoint': ZIPKIN,
    'sample-rate': '0.1',
  });
  const tracing = { endpoint: OTLP, sampleRate: 0.25 };
  const { find } = await installWith({ version: '1.19', monitoring: { prometheus: true, tracing } });
  expect(find('ConfigMap', 'config-observability').data).toEqual({
    'metrics-protocol': 'prometheus',
    'request-metrics-protocol': 'prometheus',
    'tracing-protocol': 'http/protobuf',
    'tracing-endpoint': OTLP,
    'tracing-sampling-rate': '0.25',
  });
  expect(find('PodMonitor', 'knative-activator').spec.scrapeProtocols).toEqual(['PrometheusText0.0.4']);
});

test('tracing alone adds no object, and port 4317 means gRPC', async () => {
  const { find, objects } = await installWith({
    monitoring: { tracing: { endpoint: 'http://collector:4317' } },
  });
  expect(find('ConfigMap', 'config-observability').data['tracing-protocol']).toBe('grpc');
  expect(objects.filter(({ apiVersion }) => apiVersion.startsWith('monitoring.'))).toEqual([]);
});

test('an upgrade from before 1.19 does without tracing until it gets there', () => {
  const config = { version: '1.20', monitoring: { prometheus: true, tracing: { endpoint: OTLP } } };
  expect(configAt(config, { version: '1.18.2' }).config.monitoring).toEqual({ prometheus: true });
  expect(configAt(config, { version: '1.19.9' }).config.monitoring).toEqual(config.monitoring);
});

test.each([
  ['1.11', MODES.kourier],
  ['1.14', { ...MODES['existing istio'], domain: 'example.com', tls: { selfSigned: true } }],
  ['1.22', MODES['gateway-api']],
  ['1.23', MODES.kourier],
])('at %s each Deployment has one monitor, which finds its port', async (version, mode) => {
  const monitoring = { prometheus: { labels: { release: 'stack' } } };
  const { objects, find } = await installWith(mode, { version, monitoring, extensions: { hpa: true } });
  const { rules } = find('PrometheusRule', 'knative').spec.groups[0];
  for (const { metadata, spec } of objects.filter(podTemplateOf)) {
    const monitors = objects.filter(
      (each) =>
        each.kind === 'PodMonitor' &&
        each.spec.namespaceSelector.matchNames?.includes(metadata.namespace) &&
        selects(each.spec.selector, spec.template.metadata.labels),
    );
    expect(monitors).toMatchObject([
      { metadata: { name: `knative-${metadata.name}`, ...monitoring.prometheus } },
    ]);
    expect(toYaml(monitors[0])).toContain(`app: ${metadata.name}`);
    const [{ port, relabelings }] = monitors[0].spec.podMetricsEndpoints;
    const [container] = spec.template.spec.containers;
    if (port) expect(container.ports.map(({ name }: any) => name)).toContain(port);
    else expect(relabelings[0]).toMatchObject({ action: 'keep', regex: container.name });
    expect(rules.map(({ labels }: any) => labels.job)).toContain(`knative/${metadata.name}`);
  }
});

test("Contour's two Envoys share a monitor, and a gateway that others run has no alert", async () => {
  const { find } = await installWith(MODES['existing contour'], { monitoring: { prometheus: true } });
  expect(find('PodMonitor', 'knative-envoy').spec.namespaceSelector).toEqual({
    matchNames: ['contour-external', 'contour-internal'],
  });
  expect(JSON.stringify(find('PrometheusRule', 'knative'))).not.toContain('envoy');
});

test.each([
  ['1.22', '{dashboards: true}', 'add "prometheus: true"'],
  ['1.19.1', '{prometheus: true}', 'wrong names'],
  ['1.22', `{tracing: {endpoint: "${ZIPKIN}"}}`, 'this is a Zipkin endpoint'],
  ['1.18', `{tracing: {endpoint: "${OTLP}"}}`, 'this is an OTLP endpoint'],
  ['1.18', `{tracing: {endpoint: "${ZIPKIN}", protocol: grpc}}`, 'only to Zipkin'],
  ['1.22', `{tracing: {endpoint: "${OTLP}", sampleRate: 10}}`, 'from 0 to 1'],
  ['1.22', '{prometheus: {lables: {a: b}}}', 'labels'],
  ['1.22', '{prometheus: true}\nconfig: {observability: {metrics-endpoint: ":9999"}}', 'conflicts'],
])('at %s, monitoring: %s is refused', async (version, section, words) => {
  expect(await problemsOf(`version: ${version}\nmonitoring: ${section}`)).toEqual([
    expect.stringContaining(words),
  ]);
});

test('the dashboard shows failed deliveries where there is a broker', async () => {
  const panelWith = async (config: object) => {
    const { find } = await installWith({ monitoring: { prometheus: true, dashboards: true }, ...config });
    const { panels } = JSON.parse(find('ConfigMap', 'knative-dashboard').data['knative-serving.json']);
    return panels.find(({ title }: any) => title === 'Event deliveries');
  };
  expect((await panelWith({ eventing: EVENTING_STAND_IN })).targets[0]).toMatchObject({
    legendFormat: expect.stringContaining('failed'),
    expr: expect.stringMatching(/kn_eventing_dispatch_duration_seconds_count.*!~"2\.\."/),
  });
  expect(await panelWith({})).toBeUndefined();
});
