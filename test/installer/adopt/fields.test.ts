import { expect, test } from '@jest/globals';
import { formatChanges } from '../../../cli/text/changes.js';
import { takenOver } from '../../../installer/adopt/fields.js';
import { differencesOf } from '../../../installer/knative/plan/types.js';
import { reportOf } from '../../../installer/operations/report.js';
import {
  changing,
  edited,
  installationOf,
  liveObject,
  planFor,
  refusalsOf,
  surveyOf,
} from '../../support/survey.js';

const base = await installationOf();
const ADOPT = { adopt: true };
const CLIENT_SIDE = 'kubectl-client-side-apply';

/** An object of the official files, which lack our labels, after `kubectl apply`. */
function official({ metadata, ...object }: any) {
  const labels = Object.entries(metadata.labels).filter(([key]) => !/^cdk8s-knative\/|managed-by$/.test(key));
  return liveObject(
    { ...object, metadata: { ...metadata, labels: Object.fromEntries(labels) } },
    CLIENT_SIDE,
    'Update',
  );
}
const byHand = surveyOf(base.objects.map(official));

test('an install made by hand is refused without --adopt, with the way to describe it', async () => {
  expect((await planFor(base, byHand)).refusals).toMatchObject([
    {
      message: expect.stringMatching(/^Deployment .* more objects were installed by other means/),
      remedy: expect.stringContaining('init --from-cluster'),
    },
  ]);
});

test('our own files, applied with kubectl, need only --adopt', async () => {
  const survey = surveyOf(base.objects.map((object) => liveObject(object, 'kubectl')));
  expect((await planFor(base, survey)).refusals).toMatchObject([
    { remedy: expect.stringContaining('our own files') },
  ]);
});

test('with --adopt every object is taken over, only labels change, and nothing restarts', async () => {
  const plan = await planFor(base, byHand, ADOPT);
  expect(plan).toMatchObject({ refusals: [], restarts: [], warnings: [], removals: [], jobs: [] });
  expect(plan.objects.filter(({ adoption, needsWrite }) => !adoption || !needsWrite)).toEqual([]);
  const paths = differencesOf(plan).flatMap(({ fields }) =>
    fields.map(({ path }) => path.slice(0, 2).join('.')),
  );
  expect(new Set(paths)).toEqual(new Set(['metadata.labels']));
});

test('a configuration that differs from a running Deployment warns that its pods are replaced', async () => {
  const changed = await installationOf({ workloads: { controller: { env: { GOGC: '50' } } } });
  expect((await planFor(changed, byHand, ADOPT)).warnings).toEqual([
    expect.stringMatching(/controller, so taking it over replaces its pods/),
  ]);
});

test.each([
  ['kubectl-edit', 1],
  [CLIENT_SIDE, 0],
])('a value that %s set, and that we would change, gives %d conflicts', async (manager, count) => {
  const survey = changing(byHand, 'ConfigMap/config-network', (live) =>
    edited(live, { data: { 'ingress-class': 'other' } }, manager),
  );
  expect(refusalsOf(await planFor(base, survey, ADOPT))).toEqual(
    Array(count).fill(expect.stringContaining('set it to "other"')),
  );
});

test("the release is the controller's, so adoption cannot skip a minor", async () => {
  const older = surveyOf((await installationOf({ version: '1.20.1' })).objects.map(official));
  expect(refusalsOf(await planFor(base, older, ADOPT))).toEqual([
    expect.stringContaining('1.20.1, and 1.22.0 would skip a minor'),
  ]);
});

test('while no Knative runs, its cluster-wide objects need no --adopt', async () => {
  const leftovers = base.objects.filter(({ metadata }) => !metadata.namespace).map(official);
  expect((await planFor(base, surveyOf(leftovers))).refusals).toEqual([]);
});

test.each([
  ['Helm', { annotations: { 'meta.helm.sh/release-name': 'knative' } }, 'kubectl-annotate'],
  ['Helm', { labels: { a: 'b' } }, 'helm'],
  ['the Knative Operator', { ownerReferences: [{ kind: 'KnativeServing' }] }, 'operator'],
  ['Flux', { labels: { 'kustomize.toolkit.fluxcd.io/name': 'knative' } }, 'kubectl-label'],
  ['Argo CD', { labels: { a: 'b' } }, 'argocd-controller'],
])('--adopt takes no object from %s, known by %j from %s', async (installer, metadata, manager) => {
  const survey = changing(byHand, 'Deployment/webhook', (live) => edited(live, { metadata }, manager));
  const plan = await planFor(base, survey, { adopt: true, forceConflicts: true, anyVersion: true });
  expect(refusalsOf(plan)).toEqual([
    expect.stringContaining(`${installer} manages Deployment knative-serving/webhook`),
  ]);
});

test("a takeover changes no value, inherits the file's fields but for the count, and leaves others theirs", () => {
  const object = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'a', annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{}' } },
    spec: { replicas: 2, minReadySeconds: 5 },
  };
  const live = edited(liveObject(object, CLIENT_SIDE, 'Update'), { spec: { paused: true } }, 'a-controller');
  const { metadata, spec } = takenOver(live, object) as any;
  expect([spec, metadata.annotations]).toEqual([live.spec, {}]);
  expect(metadata.managedFields.map(({ manager, fieldsV1 }: any) => [manager, fieldsV1['f:spec']])).toEqual([
    ['cdk8s-knative', { 'f:minReadySeconds': {} }],
    ['a-controller', { 'f:paused': {} }],
  ]);
});

test.each([
  ['operator', 'manifestival', { manifestival: 'new' }],
  ['helm', 'helm', { 'meta.helm.sh/release-name': 'knative' }],
] as const)('--adopt-from %s takes only what is marked by %s', async (adoptFrom, manager, annotations) => {
  const survey = changing(byHand, 'Deployment/webhook', (live) =>
    edited(live, { metadata: { annotations } }, manager),
  );
  expect((await planFor(base, survey, { adoptFrom })).refusals).toEqual([]);
  expect(
    (await planFor(base, survey, { adoptFrom: adoptFrom === 'helm' ? 'operator' : 'helm' })).refusals,
  ).toMatchObject([{ remedy: expect.stringContaining(`--adopt-from ${adoptFrom}`) }]);
});

test('a label that came with the files is left alone, an annotation by hand is no conflict, and the diff is short', async () => {
  const labelled = changing(byHand, 'ClusterRole/knative-serving-namespaced-edit', (live) =>
    edited(live, { metadata: { labels: { tenant: 'true' } } }, CLIENT_SIDE),
  );
  const survey = changing(labelled, 'ServiceAccount/controller', (live) =>
    edited(live, { metadata: { annotations: { role: 'a' } } }, 'kubectl-annotate'),
  );
  const plan = await planFor(base, survey, ADOPT);
  expect(plan.refusals).toEqual([]);
  expect(
    formatChanges(reportOf(plan))
      .split('\n')
      .map((line) => line.trim()),
  ).toEqual([
    expect.stringContaining('only counted here'),
    expect.stringMatching(/^objects that get our labels: \d+$/),
    expect.stringContaining('left as they are'),
    'metadata.labels.tenant of ClusterRole knative-serving-namespaced-edit',
    '',
    expect.stringMatching(/^Plan: /),
  ]);
});

test('a patch can leave an object out, but not one that is misspelt', async () => {
  const without = (name: string) =>
    installationOf({ patches: [{ target: { kind: 'PodDisruptionBudget', name }, delete: true }] });
  const namesOf = ({ objects }: any) => objects.map(({ metadata }: any) => metadata.name);
  expect(namesOf(await without('webhook-pdb'))).toEqual(
    namesOf(base).filter((name: string) => name !== 'webhook-pdb'),
  );
  await expect(without('webhok-pdb')).rejects.toThrow('matches nothing');
});
