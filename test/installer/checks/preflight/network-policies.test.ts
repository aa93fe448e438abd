import { expect, test } from '@jest/globals';
import {
  networkIsolation,
  networkPolicies,
} from '../../../../installer/checks/preflight/network-policies.js';
import { Snapshot } from '../../../../installer/kube/snapshot.js';
import {
  defaultDeny,
  installWith,
  istioFrom,
  MODES,
  policy,
  renderedCharts,
} from '../../../support/network.js';

const shop = (namespace: string) => ({
  kind: 'Deployment',
  apiVersion: 'apps/v1',
  metadata: { namespace, name: 'shop' },
  spec: { template: { metadata: { labels: { 'serving.knative.dev/revision': 'shop-00001' } } } },
});
const pod = (namespace: string, app: string) => ({
  kind: 'Pod',
  metadata: { namespace, name: app, labels: { app, istio: 'ingressgateway' } },
});
const apiServer = (port: number) => ({
  kind: 'EndpointSlice',
  metadata: { namespace: 'default', name: 'kubernetes' },
  ports: [{ port }],
  endpoints: [{ addresses: ['192.0.2.1'] }],
});

const dns = (port: number) => ({
  kind: 'EndpointSlice',
  metadata: { namespace: 'kube-system', name: 'kube-dns' },
  ports: [
    { port, protocol: 'UDP' },
    { port: 9153, protocol: 'TCP' },
  ],
});

async function run(check: typeof networkPolicies, config: object, live: any[]) {
  const { installation } = await installWith(config);
  const scan = async (kind: string, { namespace }: any) =>
    live.filter((each) => each.kind === kind && (!namespace || each.metadata.namespace === namespace));
  return check.run({ ...installation, snapshot: new Snapshot({ scan } as any) } as any);
}

test('default-deny is named flow by flow', async () => {
  const outcome = await run(networkPolicies, {}, [
    defaultDeny('knative-serving'),
    apiServer(6443),
    dns(1053),
  ]);
  expect(outcome).toMatchObject({
    status: 'warn',
    remedy: expect.stringContaining('networkPolicies.enabled'),
  });
  expect(outcome.message).toContain('knative-serving/deny');
  expect(outcome.evidence).toEqual(
    expect.arrayContaining([
      'the API server to knative-serving/webhook, port 8443, for admission',
      'knative-serving/activator and knative-serving/autoscaler to knative-serving/autoscaler, port 8080, for request counts',
      'knative-serving/autoscaler to queue-proxy, port 9090, for the load of each pod',
      expect.stringMatching(/ to the API server, port 6443,/),
      expect.stringMatching(/ to DNS, port 1053, for/),
    ]),
  );
});

test('a policy for the own namespace allows neither DNS nor the gateway', async () => {
  const own = [{ podSelector: {} }];
  const live = [policy('knative-serving', 'own', { ingress: [{ from: own }], egress: [{ to: own }] })];
  const evidence = (await run(networkPolicies, {}, live)).evidence!.join('\n');
  expect(evidence).toMatch(/to DNS/);
  expect(evidence).toMatch(/gateway to knative-serving\/activator, port 8012, 8013/);
  expect(evidence).not.toMatch(/request counts/);
});

test.each(Object.entries(MODES))('with %s our policies leave no flow cut', async (name, mode) => {
  const theirs = { 'existing istio': ['istio-system'], 'gateway-api': ['edge'] }[name] ?? [];
  if (name === 'existing contour') theirs.push('contour-external', 'contour-internal');
  const all = [
    'knative-serving',
    'kourier-system',
    'istio-system',
    'contour-external',
    'contour-internal',
    'edge',
  ];
  const live = [...[...all, 'team-a'].map(defaultDeny), shop('team-a'), apiServer(6443), dns(1053)];
  const gateways = theirs.map((namespace) => pod(namespace, 'envoy'));
  const config = (alreadyIsolated: string[]) => ({
    ...mode,
    monitoring: { prometheus: true, tracing: { endpoint: 'http://collector:4317' } },
    networkPolicies: { namespaces: ['team-a'], alreadyIsolated },
  });
  const isolated = ['team-a', ...theirs];
  const outcome = await run(networkPolicies, config(isolated), [...live, ...gateways]);
  expect([outcome.status, outcome.evidence]).toEqual(['pass', undefined]);
  const { remedy } = await run(networkPolicies, config([]), [...live, ...gateways]);
  for (const namespace of isolated) expect(remedy).toMatch(new RegExp(`${namespace}.*alreadyIsolated`));
});

test('the remedy names an unlisted namespace and the ports of the API server and DNS', async () => {
  const live = [defaultDeny('team-b'), shop('team-b'), apiServer(8443), dns(9953)];
  expect((await run(networkPolicies, { networkPolicies: { enabled: true } }, live)).remedy).toBe(
    "Add team-b to networkPolicies.namespaces. Add the API server's port to networkPolicies.apiServerPorts. Add the DNS pods' port to networkPolicies.dnsPorts.",
  );
});

test('a cut that our own policies would cause is a failure', async () => {
  const live = [apiServer(8443)];
  const statusWith = async (given: object) =>
    (await run(networkPolicies, { networkPolicies: given }, live)).status;
  expect(await statusWith({ enabled: true })).toBe('fail');
  expect(await statusWith({ apiServerPorts: [8443] })).toBe('pass');
});

test("one pod that gets through is enough in an unknown gateway's namespace", async () => {
  const open = policy('edge', 'open', {
    podSelector: { matchLabels: { app: 'proxy' } },
    ingress: [{}],
    egress: [{}],
  });
  const live = [defaultDeny('edge'), pod('edge', 'proxy'), pod('edge', 'other'), shop('team-a')];
  expect((await run(networkPolicies, MODES['gateway-api'], live)).status).toBe('warn');
  expect((await run(networkPolicies, MODES['gateway-api'], [...live, open])).status).toBe('pass');
});

test.each([
  ['ours', () => ({ ingress: istioFrom(renderedCharts()) }), []],
  ['live', () => MODES['existing istio'], renderedCharts()],
])("a policy must open the ports behind the gateway's Services, %s", async (_, config, gateway) => {
  const evidenceWith = async (...open: number[]) => {
    const ports = open.map((port) => ({ port }));
    const only = policy('istio-system', 'only', {
      podSelector: { matchLabels: { istio: 'ingressgateway' } },
      ingress: [{ ports }],
    });
    return (await run(networkPolicies, config(), [...gateway, pod('istio-system', 'edge'), only])).evidence;
  };
  expect(await evidenceWith(8080, 8081)).toEqual([
    'any address to istio-system/istio-ingressgateway, port 80, for requests',
    expect.stringMatching(/net-istio-controller .* port 80, for probing/),
  ]);
  expect(await evidenceWith(80)).toEqual([expect.stringMatching(/port 8081, for probing/)]);
  expect(await evidenceWith(80, 8081)).toBeUndefined();
});

test('sidecars in a namespace that was labelled by hand must reach istiod', async () => {
  const labels = { 'istio-injection': 'enabled' };
  const live = [shop('team-a'), policy('team-a', 'out', { policyTypes: ['Egress'] })];
  const labelled = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'team-a', labels } };
  expect((await run(networkPolicies, MODES['istio manifest'], live)).status).toBe('pass');
  expect((await run(networkPolicies, MODES['istio manifest'], [...live, labelled])).evidence).toEqual([
    expect.stringMatching(/^team-a\/queue-proxy to istio-system\/istiod, port 15012/),
  ]);
});

const ingressOnly = policy('team-a', 'in', { policyTypes: ['Ingress'] });

test.each([
  ['an empty namespace', [], [], undefined],
  ['an open Service', [], [shop('team-a')], ['team-a: shop, for ingress']],
  ['a Service elsewhere', [], [shop('team-b')], undefined],
  ['an isolated Service', [], [shop('team-a'), ingressOnly], undefined],
  ['a wrong claim', ['team-a'], [ingressOnly], ['team-a: future queue-proxy pods, for egress']],
  ['a true claim', ['team-a'], [shop('team-a'), defaultDeny('team-a')], undefined],
])('what our policies would newly isolate, given %s', async (_, alreadyIsolated, live, evidence) => {
  const config = { networkPolicies: { namespaces: ['team-a'], alreadyIsolated } };
  const outcome = await run(networkIsolation, config, live);
  expect([outcome.status, outcome.evidence]).toEqual([evidence ? 'fail' : 'pass', evidence]);
});
