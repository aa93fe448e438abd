import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { init } from '../../../api/init.js';
import { toYaml, toYamlStream } from '../../../core/yaml.js';
import { filesOf } from '../../docs/pages.js';
import { folderWith, readTree } from '../../support/files.js';
import { problemsOf, synthesized } from '../../support/synth.js';
import { operatorObject, translate, translateText } from './support.js';

const SHOWN = filesOf('docs/operator.md');
const KOURIER = {
  ingress: { kourier: { enabled: true } },
  config: { network: { 'ingress-class': 'kourier.ingress.networking.knative.dev' } },
};

/** The objects of a translation. */
async function install(serving: object) {
  const { config, unexpressed } = await translate(serving);
  const { find, objects } = await synthesized(toYaml(config));
  const pod = (name: string) => find('Deployment', name).spec.template.spec;
  return { config, unexpressed, find, objects, pod, container: (name: string) => pod(name).containers[0] };
}

test("init writes what the manual shows, and never over the Operator's file", async () => {
  const folder = folderWith(SHOWN);
  const [fromFile, config] = ['knative-serving.yaml', 'out.yaml'].map((name) => join(folder, name));
  expect(await init({ fromFile, config })).toMatchObject({ unexpressed: [] });
  const written = await synthesized(readTree(folder)['out.yaml']!);
  expect(written.objects).toEqual((await synthesized(SHOWN['knative.yaml']!)).objects);
  await expect(init({ fromFile, config: fromFile, force: true })).rejects.toThrow(/is the file to translate/);
});

test.each([
  SHOWN['knative-serving.yaml']!,
  `kind: Namespace\n---\n${SHOWN['knative-serving.yaml']}`,
  toYaml({ kind: 'List', items: [operatorObject('KnativeServing', {})] }),
])("as a configuration, the Operator's file gets one pointer (%#)", async (text) => {
  expect(await problemsOf(text)).toEqual([expect.stringMatching(/Operator's object.*\n.*init --from-file/)]);
});

test('what the Operator does unasked is written down', async () => {
  expect(await translate({})).toEqual({
    config: {
      version: '1.23.0',
      ingress: { provider: 'istio', istio: { install: 'existing' } },
      extensions: { hpa: true },
    },
    unexpressed: [],
  });
  const moved = operatorObject('KnativeServing', KOURIER, {
    metadata: { name: 'a', namespace: 'serverless' },
  });
  expect((await translateText(toYaml(moved))).config).toMatchObject({
    namespace: 'serverless',
    ingress: { provider: 'kourier', kourier: { namespace: 'serverless' } },
  });
});

test.each([
  ['spec: {version: 1.20}', /^1\.20\./, 1],
  ['spec: {version: "1.21"}\nstatus: {version: 1.21.0}', /^1\.21\.0$/, 0],
  ['spec:\nstatus: {version: 1.19.0}', /^1\.19\.0$/, 0],
  ['spec: {version: latest}', /^1\.23\./, 1],
])('the release of %j', async (text, version, notes) => {
  const { config, unexpressed } = await translateText(`kind: KnativeServing\n${text}`);
  expect([config.version, unexpressed.length]).toEqual([expect.stringMatching(version), notes]);
});

test("replicas follow the Operator's sums, and change no pod", async () => {
  const { find, pod } = await install({
    'high-availability': { replicas: '3' },
    workloads: [
      { name: 'webhook', replicas: 2 },
      { name: 'autoscaler', replicas: 1 },
    ],
  });
  expect(find('HorizontalPodAutoscaler', 'activator').spec).toMatchObject({
    minReplicas: 3,
    maxReplicas: 22,
  });
  expect(find('HorizontalPodAutoscaler', 'webhook').spec).toMatchObject({ minReplicas: 2, maxReplicas: 6 });
  expect(['controller', 'autoscaler'].map((name) => find('Deployment', name).spec.replicas)).toEqual([3, 1]);
  expect(pod('controller')).toEqual((await install({})).pod('controller'));
});

test('images go by workload and container, then by container, then by the default', async () => {
  const { container, find, config, unexpressed } = await install({
    ...KOURIER,
    registry: {
      default: 'r.example.com/${NAME}:1',
      override: { 'net-kourier-controller/controller': 'r.example.com/k:1', controller: 'r.example.com/c:1' },
    },
  });
  const names = ['net-kourier-controller', 'controller', 'autoscaler-hpa', '3scale-kourier-gateway'];
  expect(names.map((name) => container(name).image.replace('r.example.com/', ''))).toEqual([
    'k:1',
    'c:1',
    'autoscaler-hpa:1',
    'envoy:1',
  ]);
  expect(config.registry.images.migrate).toBe('r.example.com/migrate:1');
  expect(find('Image', 'queue-proxy').spec.image).toBe('r.example.com/queue:1');
  expect(find('ConfigMap', 'config-deployment').data['queue-sidecar-image']).toMatch(/^gcr.io/);
  expect(unexpressed).toEqual([expect.stringContaining('does not reach the sidecar')]);
});

test('overrides reach the pod as the Operator puts them', async () => {
  const affinity = { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [] } };
  const valueFrom = { secretKeyRef: { name: 'a', key: 'b' } };
  const { pod, container, unexpressed } = await install({
    resources: [
      { container: 'controller', limits: { cpu: 3 } },
      { container: 'webhook', limits: { cpu: 3 } },
    ],
    'controller-custom-certs': { type: 'ConfigMap', name: 'ca' },
    workloads: [
      {
        name: 'controller',
        affinity,
        resources: [{ container: 'controller', limits: { memory: '2Gi' } }],
        env: [{ container: 'controller', envVars: [{ name: 'TOKEN', valueFrom }] }],
        readinessProbes: [{ container: 'controller' }],
        livenessProbes: [{ container: 'controller', periodSeconds: 7, timeoutSeconds: 0 }],
      },
    ],
  });
  expect(unexpressed).toEqual([]);
  expect(pod('controller').affinity).toEqual(affinity);
  expect(pod('controller').volumes).toEqual([{ name: 'custom-certs-ca', configMap: { name: 'ca' } }]);
  expect(container('controller').resources.limits).toEqual({ cpu: '1', memory: '2Gi' });
  expect(container('webhook').resources.limits.cpu).toBe('3');
  expect(container('controller').env.slice(-2)).toEqual([
    { name: 'TOKEN', valueFrom },
    { name: 'SSL_CERT_DIR', value: '/custom-certs' },
  ]);
  expect(container('controller').readinessProbe).toBeUndefined();
  expect(container('controller').livenessProbe.periodSeconds).toBe(7);
});

test("Istio's gateways may be anywhere, and differ", async () => {
  const keys = {
    'gateway.knative-serving.knative-ingress-gateway': 'edge.outside.svc.cluster.local',
    'local-gateway.knative-serving.knative-local-gateway': 'knative-local-gateway.mesh.svc.cluster.local',
  };
  const server = { port: { number: 443, target_port: 8443 }, tls: { mode: 'SIMPLE', minProtocolVersion: 3 } };
  const { find } = await install({
    config: { istio: keys },
    ingress: {
      istio: {
        enabled: true,
        'knative-ingress-gateway': { servers: [server] },
        'knative-local-gateway': { selector: { gateway: 'local' } },
      },
    },
  });
  expect(find('ConfigMap', 'config-istio').data).toEqual(keys);
  expect(find('Service', 'knative-local-gateway', 'mesh').spec.selector).toEqual({ gateway: 'local' });
  expect(find('Gateway', 'knative-ingress-gateway').spec).toEqual({
    selector: { istio: 'ingressgateway' },
    servers: [
      { port: { number: 443, targetPort: 8443 }, tls: { mode: 'SIMPLE', minProtocolVersion: 'TLSV1_2' } },
    ],
  });
});

test('what has no equal is listed with no value, and the rest synthesizes', async () => {
  const secret = 'hunter2-hunter2';
  const { find, unexpressed } = await install({
    config: { autoscaler: { 'stable-window': secret, 'max-scale': 5 }, kourier: { a: secret } },
    additionalManifests: [{ URL: `https://user:${secret}@example.com/a.yaml` }],
    registry: { override: { activator: `user:${secret}@example.com/a` } },
    services: [{ name: 'nowhere', annotations: { token: secret } }],
    workloads: [{ name: 'webhook', env: [{ container: 'other', envVars: [{ name: 'A', value: secret }] }] }],
    future: secret,
  });
  expect(unexpressed.join()).not.toContain(secret);
  expect(unexpressed.map((note: string) => note.split(':')[0]).sort()).toEqual([
    'KnativeServing spec.additionalManifests',
    'KnativeServing spec.config.kourier',
    'KnativeServing spec.future',
    'KnativeServing spec.workloads[0].env[0]',
    'config.autoscaler.stable-window stands under uncheckedConfig',
    'registry.images.activator is left out',
    'the change to Service nowhere is left out',
  ]);
  expect(find('ConfigMap', 'config-autoscaler').data).toEqual({ 'max-scale': '5', 'stable-window': secret });
});

test('a KnativeEventing beside it joins the same configuration', async () => {
  const { config, unexpressed } = await translate(
    { registry: { imagePullSecrets: [{ name: 'a' }] } },
    {
      'high-availability': { replicas: 2 },
      registry: {
        override: { 'imc-controller/controller': 'r.example.com/imc:1' },
        imagePullSecrets: [{ name: 'a' }],
      },
      config: { 'config-features': { 'kreference-group': 'enabled' } },
      defaultBrokerClass: 'Kafka',
      source: { kafka: { enabled: true }, redis: { enabled: false } },
    },
  );
  expect(config).toMatchObject({
    eventing: {
      version: '1.23.0',
      config: {
        features: { 'kreference-group': 'enabled' },
        'br-defaults': { 'default-br-config': expect.stringContaining('brokerClass: Kafka') },
      },
    },
    registry: { images: { 'imc-controller': 'r.example.com/imc:1' }, pullSecrets: ['a'] },
    workloads: {
      'imc-controller': { replicas: 2 },
      'mt-broker-filter': { autoscaling: { min: 2, max: 11 } },
    },
  });
  expect(Object.keys(config.workloads)).not.toContain('pingsource-mt-adapter');
  expect(unexpressed).toEqual([expect.stringContaining('spec.source.kafka')]);
});

test('an image that the Operator would give to two programs stays with the first', async () => {
  const registry = { default: 'r.example.com/${NAME}:1' };
  const { config, unexpressed } = await translate({ registry }, { registry });
  const images = Object.values(config.registry.images);
  expect(images).toEqual([...new Set(images)]);
  expect(config.registry.images.controller).toBe('r.example.com/controller:1');
  for (const key of ['net-istio-controller', 'eventing-controller'])
    expect(unexpressed).toContainEqual(
      expect.stringContaining(`${key} is left out: controller is given the same`),
    );
});

test.each([
  ['kind: ConfigMap', /holds no KnativeServing/],
  ['kind: KnativeEventing', /only beside Serving/],
  [toYamlStream([{ kind: 'KnativeServing' }, { kind: 'KnativeServing' }]), /more than one KnativeServing/],
  ['kind: KnativeServing\nspec: {version: "1.9"}', /not a release that we know/],
  [
    'kind: KnativeServing\nspec: {workloads: [{name: a, replicas: two}]}',
    /spec.workloads\[0\].replicas: expected number/,
  ],
  ['kind: KnativeServing\nspec: [', /operator.yaml:\d+: not valid YAML/],
])('a file that cannot be translated gets its cause (%#)', async (text, message) => {
  await expect(translateText(text)).rejects.toThrow(message);
});

test.each(['1.23.1', '1.24.0'])(
  'a release that we do not know, %s, is kept, and no file is read for it',
  async (version) => {
    const { config, unexpressed } = await translate({ version, 'high-availability': { replicas: 2 } });
    expect({ version: config.version, unexpressed }).toEqual({ version, unexpressed: [] });
  },
);
