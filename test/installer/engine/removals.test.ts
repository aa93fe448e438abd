import { expect, test } from '@jest/globals';
import { ApiError } from '../../../installer/kube/api-error.js';
import {
  actionsOf,
  afterApply,
  changing,
  installationOf,
  liveObject,
  planFor,
  surveyOf,
} from '../../support/survey.js';
import { standInPath } from '../../support/third-party.js';

const base = await installationOf();
const withHpa = afterApply(await installationOf({ extensions: { hpa: true } }));
const istio = (install: string) =>
  installationOf({
    ingress: {
      istio: { install, ...(install === 'manifest' && { manifest: { source: standInPath('istio') } }) },
    },
  });
const withIstio = afterApply(await istio('manifest'));
const removals = async (...args: Parameters<typeof planFor>) => actionsOf((await planFor(...args)).removals);

test('what has left the configuration is pruned, and nothing else', async () => {
  expect((await removals(base, withHpa)).sort()).toEqual([
    'prune Deployment/autoscaler-hpa',
    'prune Service/autoscaler-hpa',
  ]);
});

test.each([
  ['is gone', () => undefined],
  [
    'is being deleted',
    (live: any) => ({ ...live, metadata: { ...live.metadata, deletionTimestamp: '2026-01-01T00:00:00Z' } }),
  ],
  [
    'someone else has made anew',
    ({ apiVersion, kind, metadata: { name, namespace } }: any) =>
      liveObject({ apiVersion, kind, metadata: { name, namespace } }, 'kubectl-create', 'Update'),
  ],
])('an object that %s is left alone', async (_name, change) => {
  expect(await removals(base, changing(withHpa, 'Service/autoscaler-hpa', change))).toEqual([
    'prune Deployment/autoscaler-hpa',
  ]);
});

test('nothing is pruned that the inventory does not record', async () => {
  expect(await removals(base, surveyOf([...withHpa.live.values()]))).toEqual([]);
});

test("an object of a user's own chart is remembered, and deleted only on request", async () => {
  const mine = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'mine', namespace: 'default' } };
  const survey = afterApply({ ...base, objects: [...base.objects, mine] });
  expect(await planFor(base, survey)).toMatchObject({ removals: [], left: [mine] });
  expect(await removals(base, survey, { prune: true })).toEqual(['prune ConfigMap/mine']);
});

test("another provider prunes Istio's workloads, and never a CRD", async () => {
  const all = await removals(base, withIstio);
  expect(all).toEqual(expect.arrayContaining(['prune Deployment/istiod', 'prune Namespace/istio-system']));
  expect([...withIstio.entries.values()]).toContainEqual(
    expect.objectContaining({ component: 'istio', kind: 'CustomResourceDefinition' }),
  );
  expect(all.filter((line) => line.includes('CustomResourceDefinition'))).toEqual([]);
});

test('an Istio that stays in use is disowned', async () => {
  const all = await removals(await istio('existing'), withIstio);
  expect(all).toContain('release Deployment/istiod');
  expect(all.filter((line) => !line.startsWith('release '))).toEqual([]);
});

test.each([
  ['prune', 'Service', 'istiod'],
  ['release', 'ConfigMap', 'mine'],
])('%s a namespace that holds the %s %s', async (action, kind, name) => {
  const namespaceContents = async (namespace: string) => [
    { apiVersion: 'v1', kind, metadata: { name, namespace } },
  ];
  expect(await removals(base, withIstio, { namespaceContents })).toContain(
    `${action} Namespace/istio-system`,
  );
});

test('a namespace stays when a group hides its objects', async () => {
  const namespaceContents = () =>
    Promise.reject(new ApiError('read /apis/x/v1', { code: 503, message: 'down' }));
  expect(await removals(base, withIstio, { namespaceContents })).toContain('release Namespace/istio-system');
});

test.each([
  ['enabled', 'cdk8s-knative', { metadata: { labels: { 'istio-injection': 'disabled' } } }],
  ['theirs', 'kubectl-label', undefined],
])(
  "a label on a user's namespace, now %s by %s, goes back only while it is ours",
  async (value, manager, patch) => {
    const ref = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'team' } };
    const fields = [
      { path: ['metadata', 'labels', 'istio-injection'], value: 'enabled', previous: 'disabled' },
    ];
    const { live, inventory } = afterApply(base);
    const team = liveObject(
      { ...ref, metadata: { name: 'team', labels: { 'istio-injection': value } } },
      manager,
      'Update',
    );
    const objects = [...inventory!.objects, { ...ref, phase: 'namespaces' as const, fields }];
    const plan = await planFor(base, surveyOf([...live.values(), team], { ...inventory!, objects }));
    expect([plan.removals, plan.foreignFields.map((change) => change.patch)]).toEqual([[], [patch]]);
  },
);
