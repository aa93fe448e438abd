import { expect, test } from '@jest/globals';
import { podTemplateOf } from '../../../core/manifest.js';
import { componentOf, phaseOf } from '../../../core/markers.js';
import { endOf, policiesAgainst, type End } from '../../../installer/checks/shared/network-policy.js';
import { defaultDeny, installWith, istioFrom, MODES, renderedCharts } from '../../support/network.js';
import { problemsOf } from '../../support/synth.js';
import { EVENTING_STAND_IN } from '../../support/third-party.js';

const OUTSIDE: End = { namespaces: [], address: '192.0.2.1' };
const pod = (namespace: string, labels: Record<string, string>) => endOf({ metadata: { namespace, labels } });
const revision = (namespace: string) => pod(namespace, { 'serving.knative.dev/revision': 'shop-00001' });
const DATABASE = pod('team-a', { app: 'postgres' });
const GATEWAY = '3scale-kourier-gateway';

/** Judges connections between the install's real pod templates, with default-deny in `denied`. */
async function network(config: object, denied: string[] = []) {
  const { objects, installation } = await installWith(
    { networkPolicies: { namespaces: ['team-a'] } },
    config,
  );
  const policies = [...objects.filter(({ kind }) => kind === 'NetworkPolicy'), ...denied.map(defaultDeny)];
  const end = (given: End | string): End => {
    if (typeof given !== 'string') return given;
    const workloads = [...objects, ...installation.postInstall].filter(podTemplateOf);
    const { metadata, spec } = workloads.find((each) => each.metadata.name.replace(/(-\d+)+$/, '') === given);
    return endOf({
      ...spec.template,
      metadata: { ...spec.template.metadata, namespace: metadata.namespace },
    });
  };
  const allows = (from: End | string, to: End | string, port: number, protocol?: 'UDP') =>
    policiesAgainst({ from: end(from), to: end(to), port, protocol }, policies).length === 0;
  return { allows, objects, policies };
}

test('under default-deny a request wakes a Service, and little else gets through', async () => {
  const { allows } = await network({}, ['knative-serving', 'kourier-system', 'team-a']);
  const needed: Parameters<typeof allows>[] = [
    [OUTSIDE, GATEWAY, 8080],
    [GATEWAY, OUTSIDE, 53, 'UDP'],
    ['activator', pod('kube-system', { 'k8s-app': 'kube-dns' }), 1053, 'UDP'],
    [GATEWAY, 'net-kourier-controller', 18000],
    ['net-kourier-controller', GATEWAY, 8090],
    [GATEWAY, 'activator', 8012],
    [GATEWAY, revision('team-a'), 8013],
    ['activator', 'autoscaler', 8080],
    ['autoscaler', 'autoscaler', 8080],
    ['activator', revision('team-a'), 8012],
    ['activator', revision('not-listed'), 8012],
    ['autoscaler', revision('team-a'), 9090],
    [OUTSIDE, 'webhook', 8443],
    ['webhook', OUTSIDE, 6443],
    ['controller', OUTSIDE, 5000],
    ['storage-version-migration-serving', OUTSIDE, 443],
    ['cleanup-serving', OUTSIDE, 6443],
  ];
  const unneeded: typeof needed = [
    [DATABASE, revision('team-a'), 8012],
    [OUTSIDE, 'activator', 8012],
    [OUTSIDE, 'activator', 9090],
    [OUTSIDE, 'net-kourier-controller', 18000],
    [OUTSIDE, GATEWAY, 9000],
    [GATEWAY, OUTSIDE, 443],
    ['activator', revision('team-a'), 8080],
    ['activator', revision('team-a'), 8112],
    ['webhook', OUTSIDE, 5432],
  ];
  expect(needed.filter((flow) => !allows(...flow))).toEqual([]);
  expect(unneeded.filter((flow) => allows(...flow))).toEqual([]);
});

test("a listed namespace keeps its own traffic, and a Service's egress is written only where it is isolated", async () => {
  const sidecars = {
    ...MODES.istioctl,
    monitoring: { tracing: { endpoint: 'http://collector:4318/v1/traces' } },
  };
  const open = await network(sidecars);
  expect(open.allows(revision('team-a'), DATABASE, 5432)).toBe(true);
  expect(open.allows(OUTSIDE, DATABASE, 5432)).toBe(true);
  expect(open.allows(DATABASE, OUTSIDE, 443)).toBe(true);
  expect(open.allows(DATABASE, revision('team-a'), 8012)).toBe(true);

  const networkPolicies = { namespaces: ['team-a'], alreadyIsolated: ['team-a'] };
  const { allows } = await network({ ...sidecars, networkPolicies }, ['team-a', 'istio-system']);
  const istiod = pod('istio-system', { app: 'istiod' });
  expect(allows(revision('team-a'), istiod, 15012)).toBe(true);
  expect(allows('activator', istiod, 15012)).toBe(true);
  expect(allows(revision('team-a'), OUTSIDE, 53, 'UDP')).toBe(true);
  expect(allows(revision('team-a'), OUTSIDE, 4318)).toBe(true);
  expect(allows(revision('team-a'), pod('istio-system', { istio: 'ingressgateway' }), 8081)).toBe(true);
  expect(allows(revision('team-a'), OUTSIDE, 5432)).toBe(false);
});

const openOf = (ports: number[], allows: (port: number) => boolean) => ports.filter(allows);
const ISTIO_GATEWAY = pod('istio-system', { app: 'istio-ingressgateway', istio: 'ingressgateway' });
const PORTS = [{ name: 'http2', port: 80, targetPort: 9080 }];

test.each([
  ["Istio's gateway chart", () => ({ ingress: istioFrom(renderedCharts()) }), [80, 443, 8081]],
  ['istioctl', () => MODES.istioctl, [8080, 8081, 8443]],
  [
    'a patched IstioOperator',
    () => ({
      ...MODES.istioctl,
      patches: [
        {
          target: { kind: 'IstioOperator' },
          merge: { spec: { values: { gateways: { 'istio-ingressgateway': { ports: PORTS } } } } },
        },
      ],
    }),
    [8081, 9080],
  ],
])('with %s the gateway is open on the ports behind its Services', async (_, config, open) => {
  const { allows } = await network({ ...config(), eventing: EVENTING_STAND_IN });
  for (const from of [OUTSIDE, 'net-istio-controller'])
    expect(openOf([80, 443, 8080, 8081, 8443, 9080], (port) => allows(from, ISTIO_GATEWAY, port))).toEqual(
      open,
    );
});

test("a webhook's and a metrics port follow the objects", async () => {
  const ports = [
    { name: 'https-webhook', containerPort: 10443 },
    { name: 'metrics', containerPort: 19090 },
  ];
  const patches = [
    {
      target: { kind: 'Deployment', name: 'webhook' },
      jsonPatch: [{ op: 'replace', path: '/spec/template/spec/containers/0/ports', value: ports }],
    },
    {
      target: { kind: 'Service', name: 'webhook' },
      jsonPatch: [
        { op: 'replace', path: '/spec/ports', value: [{ port: 443, targetPort: 'https-webhook' }] },
      ],
    },
  ];
  const { allows } = await network({ patches, monitoring: { prometheus: true } });
  expect(openOf([8443, 9090, 10443, 19090], (port) => allows(OUTSIDE, 'webhook', port))).toEqual([
    10443, 19090,
  ]);
});

test('sidecars work in namespaces that the settings do not label', async () => {
  const networkPolicies = { namespaces: ['team-a'], alreadyIsolated: ['team-a'] };
  const config = { ...MODES['istio manifest'], eventing: EVENTING_STAND_IN, networkPolicies };
  const { allows } = await network(config, ['knative-serving', 'knative-eventing', 'istio-system', 'team-a']);
  const injected = pod('by-hand', { 'security.istio.io/tlsMode': 'istio' });
  for (const to of ['activator', revision('team-a')]) {
    expect([injected, revision('team-a'), DATABASE].map((from) => allows(from, to, 8012))).toEqual([
      true,
      true,
      false,
    ]);
  }
  const eventing = pod('knative-eventing', { 'app.kubernetes.io/component': 'eventing-controller' });
  for (const from of [injected, revision('team-a'), 'activator', eventing])
    expect(allows(from, 'istiod', 15012)).toBe(true);
});

test.each([
  ['existing istio', 'istio-system'],
  ['existing contour', 'contour-external'],
  ['gateway-api', 'edge'],
] as const)('with %s the gateway may be anywhere, and is not isolated by us', async (mode, namespace) => {
  const { allows, objects } = await network(MODES[mode]);
  expect(allows(OUTSIDE, 'activator', 8012)).toBe(true);
  expect(allows(OUTSIDE, revision('team-a'), 8012)).toBe(true);
  const there = objects.filter(({ metadata }) => [metadata.namespace, metadata.name].includes(namespace));
  expect(there.filter((object) => componentOf(object) === 'network-policies')).toEqual([]);
});

test('a pod on the host network is reached, and reaches others, by its address', async () => {
  const workloads = { webhook: { hostNetwork: true }, [GATEWAY]: { hostNetwork: true } };
  const { allows } = await network({ workloads }, ['knative-serving', 'team-a']);
  expect(allows(GATEWAY, 'activator', 8012)).toBe(true);
  expect(allows(GATEWAY, 'net-kourier-controller', 18000)).toBe(true);
  expect(allows('net-kourier-controller', GATEWAY, 8090)).toBe(true);
});

test('keys open the ports that they need, and no others', async () => {
  const { allows } = await network({
    config: { network: { 'system-internal-tls': 'Enabled' } },
    networkPolicies: { apiServerPorts: [16443], dnsPorts: [9953], prometheusNamespace: 'metrics' },
  });
  expect(allows(GATEWAY, 'activator', 8112)).toBe(true);
  expect([9953, 53].map((port) => allows('activator', OUTSIDE, port, 'UDP'))).toEqual([true, false]);
  expect([16443, 6443].map((port) => allows('activator', OUTSIDE, port))).toEqual([true, false]);
  expect(['metrics', 'other'].map((name) => allows(pod(name, {}), 'activator', 9090))).toEqual([true, false]);
});

test.each([
  ...Object.entries(MODES),
  ['1.11 with http01', { version: '1.11', domain: 'example.com', tls: { provider: 'http01' } }],
  ['1.14 with cert-manager', { version: '1.14', domain: 'example.com', tls: { selfSigned: true } }],
])(
  'with %s every pod of ours has one policy, which comes before it and after its namespace',
  async (_, mode) => {
    const guardrails = { namespaces: ['team-a'] };
    const { objects, policies } = await network({ ...mode, guardrails, extensions: { hpa: true } });
    const namespaces = objects
      .filter(({ kind }) => kind === 'Namespace')
      .map(({ metadata }) => metadata.name);
    for (const each of policies) {
      expect(phaseOf(each)).toBe('dependencies');
      expect(namespaces).toContain(each.metadata.namespace);
    }
    const own = objects.filter(
      (each) => podTemplateOf(each) && each.metadata.namespace === 'knative-serving',
    );
    for (const { metadata, spec } of own) {
      const to = pod(metadata.namespace, spec.template.metadata.labels);
      const against = policiesAgainst({ from: OUTSIDE, to, port: 8008 }, policies);
      expect(against.map((each) => each.metadata.name)).toEqual([`knative-${metadata.name}`]);
    }
  },
);

test('enabled: false writes nothing, and an isolated namespace must have a use', async () => {
  const { policies } = await network({ networkPolicies: { enabled: false, namespaces: ['team-a'] } });
  expect(policies).toEqual([]);
  expect(await problemsOf('version: 1.22\nnetworkPolicies: {alreadyIsolated: [team-a]}')).toEqual([
    expect.stringContaining('add it to "namespaces" too'),
  ]);
});
