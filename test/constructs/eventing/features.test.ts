import { expect, test } from '@jest/globals';
import { componentOf } from '../../../core/markers.js';
import { parseYaml } from '../../../core/yaml.js';
import { ignoreDifferences } from '../../../synth/extras/gitops/ignore-differences.js';
import { chartsOf } from '../../../synth/helm/layout.js';
import { objectsForHelm } from '../../../synth/helm/objects.js';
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
  expect(pods.map(({ nodeSelector }) => nodeSelector?.pool)).toEqual(Array(9).fill('system'));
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
