import { expect, test } from '@jest/globals';
import { componentOf } from '../../../core/markers.js';
import { parseYaml } from '../../../core/yaml.js';
import { endOf, policiesAgainst } from '../../../installer/checks/shared/network-policy.js';
import { ignoreDifferences } from '../../../synth/extras/gitops/argocd.js';
import { chartsOf } from '../../../synth/helm/layout.js';
import { objectsForHelm } from '../../../synth/helm/objects.js';
import { defaultDeny } from '../../support/network.js';
import { problemsOf, synthesized } from '../../support/synth.js';
import { EVENTING_STAND_IN, find, podOf } from '../../support/third-party.js';

const file = (more: object, eventing: object = {}) =>
  JSON.stringify({
    version: '1.22',
    ingress: { provider: 'kourier' },
    eventing: { ...EVENTING_STAND_IN, ...eventing },
    ...more,
  });
const JOB = 'storage-version-migration-eventing';
const gitops = (engine: string) => ({
  gitops: { engine, repository: 'https://git.example.com/a.git', path: 'knative' },
});

function expectYieldedAdapter(objects: readonly any[]) {
  const { spec } = find(objects, 'Deployment', 'pingsource-mt-adapter');
  expect(spec).not.toHaveProperty('replicas');
  expect(spec.template.spec.containers[0].env.map(({ name }: any) => name)).toEqual([
    'NAMESPACE',
    'SYSTEM_NAMESPACE',
  ]);
}

test('workloads."*" reaches each of its pods, and a name reaches the StatefulSet and the Job', async () => {
  const workloads = {
    '*': { nodeSelector: { pool: 'system' } },
    'request-reply': { priorityClassName: 'high' },
    migrate: { priorityClassName: 'low' },
  };
  const { objects, postInstall } = (await synthesized(file({ workloads }))).installation;
  const own: any[] = [...objects, ...postInstall].filter(
    ({ metadata }) => metadata.namespace === 'knative-eventing',
  );
  const pods = own.flatMap(({ spec }) => spec?.template?.spec ?? []);
  expect(pods.map(({ nodeSelector }) => nodeSelector?.pool)).toEqual(Array(10).fill('system'));
  expect(podOf(own, 'request-reply', 'StatefulSet').priorityClassName).toBe('high');
  expect(podOf(own, JOB, 'Job').priorityClassName).toBe('low');
});

test.each([
  [{ 'pingsource-mt-adapter': { env: { A: 'b' } } }, 'a controller replaces the variables'],
  [{ 'request-reply': { replicas: 2 } }, 'request-reply is a StatefulSet'],
])('workloads: %j is refused', async (workloads, message) => {
  expect(await problemsOf(file({ workloads }))).toEqual([expect.stringContaining(message)]);
});

test('a Broker in manifests waits for the webhooks', async () => {
  const broker = {
    apiVersion: 'eventing.knative.dev/v1',
    kind: 'Broker',
    metadata: { name: 'events', namespace: 'default' },
  };
  const { find } = await synthesized(file({ manifests: [broker] }));
  expect(find('Broker', 'events').metadata.labels['cdk8s-knative/phase']).toBe('resources');
});

test('Flux waits for its workloads and its Job, and leaves the adapter to its controller', async () => {
  const { objects, files } = await synthesized(file(gitops('flux')));
  const [, text] = Object.entries(files()).find(([path]) => path.endsWith('/flux.yaml'))!;
  const awaited = parseYaml(text, 'flux').flatMap(({ spec }: any) => spec.healthChecks ?? []);
  expect(awaited.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['eventing-webhook', 'request-reply', JOB]),
  );
  expectYieldedAdapter(objects);
});

test('Argo CD syncs it in waves, and ignores what its controllers write', async () => {
  const { installation, objects } = await synthesized(file(gitops('argocd')));
  const waveOf = (kind: string, name: string) =>
    Number(find(objects, kind, name).metadata.annotations['argocd.argoproj.io/sync-wave']);
  expect(waveOf('Deployment', 'eventing-webhook')).toBe(waveOf('Deployment', 'webhook'));
  expect(waveOf('Job', JOB)).toBeGreaterThan(waveOf('Deployment', 'eventing-webhook'));
  const ignored = (name: string) =>
    (ignoreDifferences(installation) as any[]).find((each) => each.name === name).jqPathExpressions;
  expect(ignored('webhook.eventing.knative.dev')).toContain('.webhooks[]?.rules');
  expect(ignored('pingsource-mt-adapter')).toEqual(['.spec.template.spec.containers[].env']);
});

test("Helm has all of it, its Job as a hook, and restarts it for its own keys and not for Serving's", async () => {
  const { installation } = await synthesized(
    file({ leaderElection: { buckets: 3 } }, { config: { 'leader-election': { buckets: 2 } } }),
  );
  const objects = chartsOf(objectsForHelm(installation)).flatMap(([, members]) => members);
  const countIn = (all: readonly any[]) => all.filter((object) => componentOf(object) === 'eventing').length;
  expect(countIn(objects)).toBe(countIn(installation.objects));
  expect(find(objects, 'Job', JOB).metadata.annotations['helm.sh/hook']).toContain('post-upgrade');
  const startSettings = (name: string) =>
    find(objects, 'Deployment', name).spec.template.metadata.annotations['cdk8s-knative/start-settings'];
  expect([startSettings('eventing-controller'), startSettings('controller')]).toEqual([
    'buckets=2',
    'buckets=3',
  ]);
  expectYieldedAdapter(objects);
});

test('under default-deny an event gets through a Broker, and little else does', async () => {
  const { objects } = await synthesized(
    file({ networkPolicies: { namespaces: ['team-a'], alreadyIsolated: ['team-a'] } }),
  );
  const policies = [
    ...objects.filter(({ kind }) => kind === 'NetworkPolicy'),
    ...['knative-eventing', 'team-a'].map(defaultDeny),
  ];
  const pod = (namespace: string, labels: object) => endOf({ metadata: { namespace, labels } } as any);
  const own = (component: string) => pod('knative-eventing', { 'app.kubernetes.io/component': component });
  const service = pod('team-a', { 'serving.knative.dev/revision': 'shop-00001' });
  const outside = { namespaces: [], address: '192.0.2.1' };
  const allows = (from: any, to: any, port: number) =>
    policiesAgainst({ from, to, port }, policies).length === 0;
  expect([
    allows(service, own('broker-ingress'), 8080),
    allows(pod('sources', {}), own('broker-ingress'), 8080),
    allows(own('broker-ingress'), own('imc-dispatcher'), 8080),
    allows(own('imc-dispatcher'), pod('kourier-system', { app: '3scale-kourier-gateway' }), 8081),
    allows(outside, own('eventing-webhook'), 8443),
    allows(outside, own('imc-controller'), 8443),
    allows(own('eventing-controller'), outside, 6443),
  ]).not.toContain(false);
  expect([
    allows(outside, own('broker-ingress'), 8080),
    allows(service, own('eventing-controller'), 8080),
    allows(own('eventing-controller'), outside, 80),
  ]).not.toContain(true);
});

test.each([
  ['1.18', { 'metrics.backend-destination': 'prometheus' }, { backend: 'zipkin', 'sample-rate': '0.1' }],
  ['1.22', { 'metrics-protocol': 'prometheus', 'tracing-endpoint': 'http://collector' }, {}],
])('monitoring sets its keys at %s, and watches its pods', async (version, observability, tracing) => {
  const monitoring = { prometheus: true, tracing: { endpoint: 'http://collector' } };
  const { find } = await synthesized(file({ version, monitoring }));
  expect(find('ConfigMap', 'config-observability', 'knative-eventing').data).toMatchObject(observability);
  expect(find('ConfigMap', 'config-tracing', 'knative-eventing').data).toMatchObject(tracing);
  expect(find('PodMonitor', 'knative-mt-broker-ingress').spec.namespaceSelector.matchNames).toEqual([
    'knative-eventing',
  ]);
  const watched = find('PrometheusRule', 'knative').spec.groups[0].rules.map(({ labels }: any) => labels.job);
  expect(watched).toContain('knative/eventing-controller');
  expect(watched).not.toContain('knative/pingsource-mt-adapter');
});

test.each([{ 'metrics-protocol': 'none' }, { 'metrics-endpoint': ':1' }])(
  '%j conflicts with monitoring',
  async (keys) => {
    const text = file({ monitoring: { prometheus: true } }, { config: { 'config-observability': keys } });
    expect(await problemsOf(text)).toEqual([expect.stringContaining('follows from monitoring.prometheus')]);
  },
);
