import { describe, expect, test } from '@jest/globals';
import { keyOf } from '../../../core/manifest.js';
import { ApiError } from '../../../installer/kube/api-error.js';
import {
  actionsOf,
  afterApply,
  changing,
  edited,
  installationOf,
  liveObject,
  planFor,
  refusalsOf,
} from '../../support/survey.js';

const object = (apiVersion: string, kind: string, name: string, rest: any = {}) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, namespace: 'default', uid: name, ...rest.metadata },
});
const CLAIM = object('v1', 'PersistentVolumeClaim', 'data');
const SECRET = object('v1', 'Secret', 'login', { data: { a: 'Yg==' } });
const MOUNTS = {
  containers: [],
  volumes: [{ secret: { secretName: 'login' } }, { persistentVolumeClaim: { claimName: 'data' } }],
};
const DEPLOYMENT = object('apps/v1', 'Deployment', 'db', { spec: { template: { spec: MOUNTS } } });
const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }: any) => ({
  ownerReferences: [{ apiVersion, kind, name, uid }],
});

const base = await installationOf();
const inManifests = (each: any) => ({
  ...each,
  metadata: { ...each.metadata, labels: { 'cdk8s-knative/component': 'manifests' } },
});
const having = (objects: any[], entry: object = { adopted: false }) => {
  const survey = afterApply({ ...base, objects: [...base.objects, ...objects.map(inManifests)] });
  const entries = survey.inventory!.objects.map((each) =>
    each.kind === 'Secret' ? { ...each, ...entry } : each,
  );
  return {
    ...survey,
    inventory: { ...survey.inventory!, objects: entries },
    entries: new Map(entries.map((each) => [keyOf(each), each])),
  };
};
const removals = async (...args: Parameters<typeof planFor>) => actionsOf((await planFor(...args)).removals);

describe('what holds data is disowned, and deleted only on request', () => {
  const filled = changing(having([SECRET]), 'Secret/login', (live) =>
    edited(live, { data: { key: 'Yg==' } }, 'a-controller'),
  );
  const database = object('postgresql.cnpg.io/v1', 'Cluster', 'pg');
  test.each<[string, any, string, any[]?]>([
    ['a claim', having([CLAIM]), 'PersistentVolumeClaim/data'],
    ['a volume', having([object('v1', 'PersistentVolume', 'disk')]), 'PersistentVolume/disk'],
    ['an adopted Secret', having([SECRET], { adopted: true }), 'Secret/login'],
    ['a Secret that a controller filled', filled, 'Secret/login'],
    [
      'a Secret of unknown origin',
      having(
        [{ ...SECRET, metadata: { ...SECRET.metadata, creationTimestamp: '2020-01-01T00:00:00Z' } }],
        {},
      ),
      'Secret/login',
    ],
    [
      "a claim's owner",
      having([database]),
      'Cluster/pg',
      [{ ...CLAIM, metadata: { ...CLAIM.metadata, ...ownedBy(database) } }],
    ],
  ])('%s', async (_, survey, id, others = []) => {
    expect((await planFor(base, survey, { others })).removals).toMatchObject([
      { action: 'release', reason: expect.stringContaining('--delete-data') },
    ]);
    expect(await removals(base, survey, { others, deleteData: true })).toEqual([`prune ${id}`]);
  });

  test('a Secret that is all our writing is pruned', async () => {
    expect(await removals(base, having([SECRET]))).toEqual(['prune Secret/login']);
  });

  test('the namespace of a claim stays with it', async () => {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default' } };
    expect(
      await removals(base, having([namespace, CLAIM]), { namespaceContents: async () => [CLAIM] }),
    ).toEqual(['release Namespace/default', 'release PersistentVolumeClaim/data']);
  });
});

test.each([
  { annotations: { 'helm.sh/resource-policy': 'keep' } },
  { annotations: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } },
  { annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false' } },
])('what is marked %j stays, whatever the flags', async (metadata) => {
  const survey = having([object('v1', 'ConfigMap', 'notes', { metadata })]);
  expect(await removals(base, survey, { deleteData: true })).toEqual(['release ConfigMap/notes']);
});

describe('what a pod uses', () => {
  const pod = (metadata = {}, phase = 'Running') =>
    object('v1', 'Pod', 'db-1', { spec: MOUNTS, metadata, status: { phase } });
  const both = ['prune PersistentVolumeClaim/data', 'prune Secret/login'];

  test.each([
    ['a running pod', [pod()], 'Pod default/db-1'],
    ['a workload with no pod', [DEPLOYMENT], 'Deployment default/db'],
  ])('stays under %s, even with --delete-data', async (_, others, user) => {
    const plan = await planFor(base, having([CLAIM, SECRET]), { others, deleteData: true });
    expect(plan.removals).toEqual([]);
    expect(plan.warnings).toEqual([
      expect.stringContaining(`default/data stays: ${user} uses it`),
      expect.stringContaining(`default/login stays: ${user} uses it`),
    ]);
  });

  test("goes with the pod's workload, and after a pod that has ended", async () => {
    const options = { deleteData: true, others: [pod(ownedBy(DEPLOYMENT))] };
    expect(await removals(base, having([CLAIM, SECRET, DEPLOYMENT]), options)).toEqual([
      ...both,
      'prune Deployment/db',
    ]);
    expect(
      await removals(base, having([CLAIM, SECRET]), { ...options, others: [pod({}, 'Succeeded')] }),
    ).toEqual(both);
  });

  test('stays while the pods cannot be listed', async () => {
    const list = () => Promise.reject(new ApiError('read pods', { code: 403, message: 'forbidden' }));
    expect(await removals(base, having([SECRET]), { list })).toEqual([]);
  });
});

describe('a kind that is served through a Service that goes', () => {
  const survey = having([object('v1', 'Service', 'converter')]);
  const service = { namespace: 'default', name: 'converter' };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'things.example.com' },
    spec: {
      conversion: { strategy: 'Webhook', webhook: { clientConfig: { service } } },
      versions: [
        { name: 'v1', served: true, storage: true },
        { name: 'v2', served: true },
      ],
    },
  };

  test('does without its conversion webhook, if the CRD is ours', async () => {
    const plan = await planFor(base, survey, { servedThroughServices: async () => [liveObject(crd)] });
    expect(plan).toMatchObject({
      refusals: [],
      conversions: [{ reason: expect.stringContaining('serves only v1') }],
    });
  });

  test.each([
    liveObject(crd, 'helm'),
    {
      apiVersion: 'apiregistration.k8s.io/v1',
      kind: 'APIService',
      metadata: { name: 'v1.example.com' },
      spec: { service },
    },
  ])("refuses the removal, if it is someone else's $kind", async (served) => {
    const plan = await planFor(base, survey, { servedThroughServices: async () => [served] });
    expect(refusalsOf(plan)).toEqual([expect.stringContaining('needs Service default/converter')]);
  });
});
