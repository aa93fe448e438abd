import { describe, expect, test } from '@jest/globals';
import { keyOf } from '../../../../core/manifest.js';
import { differencesOf } from '../../../../installer/knative/plan/types.js';
import {
  actionsOf,
  afterApply,
  changing,
  edited,
  installationOf,
  labelledAs,
  planFor,
  refusalsOf,
  surveyOf,
} from '../../../support/survey.js';

const window = (value: string) => installationOf({ config: { autoscaler: { 'stable-window': value } } });
const base = await window('90s');
const installed = afterApply(base);
const AUTOSCALER = 'ConfigMap/config-autoscaler';

describe('changes', () => {
  test('an empty cluster gets every object, and no Job or restart', async () => {
    const plan = await planFor(base, surveyOf());
    expect(differencesOf(plan).map(({ action, object }) => [action, object])).toEqual(
      base.objects.map((object) => ['create', object]),
    );
    expect(plan).toMatchObject({ refusals: [], jobs: [], restarts: [], fromVersion: undefined });
  });

  test('an unchanged install needs no write and no dry run', async () => {
    const plan = await planFor(base, installed, { dryRun: () => Promise.reject(new Error('asked')) });
    expect([differencesOf(plan), plan.objects.filter(({ needsWrite }) => needsWrite), plan.refusals]).toEqual(
      [[], [], []],
    );
  });

  test('a changed setting is one field, and only its object gets a dry run', async () => {
    const asked: string[] = [];
    const plan = await planFor(await window('70s'), installed, {
      dryRun: async ({ metadata }) => (asked.push(metadata.name), {}),
    });
    expect(asked).toEqual(['config-autoscaler']);
    expect(differencesOf(plan)).toMatchObject([
      {
        action: 'update',
        conflicts: [],
        fields: [{ path: ['data', 'stable-window'], before: '90s', after: '70s' }],
      },
    ]);
  });

  test("the API server's answer outranks the prediction", async () => {
    const plan = await planFor(await window('70s'), installed, {
      dryRun: async (object) => ({ result: installed.live.get(keyOf(object)) }),
    });
    expect(differencesOf(plan)).toEqual([]);
  });

  test('a deleted object is put back', async () => {
    const plan = await planFor(
      base,
      changing(installed, 'Service/controller', () => undefined),
    );
    expect(actionsOf(differencesOf(plan))).toEqual(['create Service/controller']);
  });

  test('what is in a namespace that is being deleted counts as absent', async () => {
    const survey = changing(installed, 'Namespace/kourier-system', (live) => ({
      ...live,
      metadata: { ...live.metadata, deletionTimestamp: '2026-01-01T00:00:00Z' },
    }));
    const plan = await planFor(base, survey);
    const inIt = base.objects.filter(({ metadata }) =>
      [metadata.name, metadata.namespace].includes('kourier-system'),
    );
    expect(plan.leaving.map(keyOf)).toEqual(inIt.map(keyOf));
    expect(actionsOf(differencesOf(plan))).toEqual(
      actionsOf(inIt.map((object) => ({ action: 'create', object }))),
    );
  });

  test.each([
    ['spec.minReadySeconds is invalid', 'update', 1],
    ['is invalid: cannot change roleRef', 'replace', 0],
  ])('the rejection "%s" gives %s', async (rejection, action, refusals) => {
    const plan = await planFor(await window('70s'), installed, { dryRun: async () => ({ rejection }) });
    expect(actionsOf(differencesOf(plan))).toEqual([`${action} ${AUTOSCALER}`]);
    expect(refusalsOf(plan)).toEqual(Array(refusals).fill(expect.stringContaining(rejection)));
  });

  test('a setting that is read at start restarts its readers, as does one that an earlier run left', async () => {
    const buckets = await installationOf({ config: { 'leader-election': { buckets: 3 } } });
    const plan = await planFor(buckets, installed);
    expect(plan.restarts.map(({ name }) => name).sort()).toEqual([
      'autoscaler',
      'controller',
      'net-kourier-controller',
      'webhook',
    ]);
    expect(plan.staleBuckets).toBe(true);

    const restarts = [{ namespace: 'knative-serving', name: 'webhook' }];
    expect((await planFor(base, afterApply(base, { restarts }))).restarts).toMatchObject(restarts);
  });
});

describe("other people's fields", () => {
  test('a changed one is a conflict, unless it is forced', async () => {
    const survey = changing(installed, AUTOSCALER, (live) =>
      edited(live, { data: { 'stable-window': '70s' } }),
    );
    expect(refusalsOf(await planFor(base, survey))).toEqual([
      expect.stringMatching(/data\.stable-window\s+kubectl-edit set it to "70s"/),
    ]);
    const forced = await planFor(base, survey, { forceConflicts: true });
    expect([forced.refusals, actionsOf(differencesOf(forced))]).toEqual([[], [`update ${AUTOSCALER}`]]);
  });

  test.each([
    [AUTOSCALER, { data: { 'max-scale': '9' } }, 'kubectl-edit', 'data.max-scale'],
    [AUTOSCALER, { data: { 'max-scale': '9' } }, 'Go-http-client', 'data.max-scale'],
    [
      'Deployment/webhook',
      { spec: { template: { spec: { hostPID: true } } } },
      'k9s',
      'spec.template.spec.hostPID',
    ],
  ])('an addition to %s, %j by %s, is drift and a conflict', async (id, patch, manager, path) => {
    const survey = changing(installed, id, (live) => edited(live, patch, manager));
    expect(refusalsOf(await planFor(base, survey))).toEqual([
      expect.stringContaining(`${path}\n    ${manager} set it`),
    ]);
    const forced = await planFor(base, survey, { forceConflicts: true });
    expect([forced.refusals, actionsOf(differencesOf(forced))]).toEqual([[], [`update ${id}`]]);
  });

  test.each([
    ["a controller's key", AUTOSCALER, { data: { 'max-scale': '9' } }, 'a-controller', undefined],
    ['a key that an adoption kept', AUTOSCALER, { data: { 'max-scale': '9' } }, 'before-adoption', undefined],
    ['the help text', AUTOSCALER, { data: { _example: 'x' } }, 'kubectl-edit', undefined],
    ['a label', AUTOSCALER, { metadata: { labels: { a: 'b' } } }, 'kubectl-label', undefined],
    [
      "an autoscaler's count",
      'Deployment/activator',
      { spec: { replicas: 7 } },
      'kube-controller-manager',
      'scale',
    ],
    [
      'aggregated rules',
      'ClusterRole/knative-serving-admin',
      { rules: [{ verbs: ['get'] }] },
      'clusterrole-aggregation-controller',
      undefined,
    ],
  ])('%s is no drift', async (_name, id, patch, manager, subresource) => {
    const plan = await planFor(
      base,
      changing(installed, id, (live) => edited(live, patch, manager, subresource)),
    );
    expect([differencesOf(plan), plan.refusals]).toEqual([[], []]);
  });
});

describe('releases', () => {
  const having = (version: string, settledVersion = version) =>
    afterApply(labelledAs(base, version), {
      settledVersion,
      state: version === settledVersion ? 'ready' : 'applying',
    });

  test.each([
    ['1.22.1', '1.22.1', []],
    ['1.21.0', '1.21.0', base.postInstall],
    ['1.22.0', '1.21.0', base.postInstall],
  ])(
    'from %s, last finished at %s, the post-install Jobs run only for a new minor',
    async (version, settled, jobs) => {
      expect(base.postInstall).not.toEqual([]);
      expect(await planFor(base, having(version, settled))).toMatchObject({
        refusals: [],
        fromVersion: settled,
        jobs,
      });
    },
  );

  test.each([
    ['1.23.0', '1.23.0', 'downgrade'],
    ['1.23.0', '1.22.0', 'downgrade'],
    ['1.20.1', '1.20.1', 'skip a minor'],
    ['1.21.0', '1.20.1', 'skip a minor'],
  ])('from %s, last finished at %s, it refuses: %s', async (version, settled, message) => {
    const survey = having(version, settled);
    expect(refusalsOf(await planFor(base, survey))).toEqual([expect.stringContaining(message)]);
    expect((await planFor(base, survey, { anyVersion: true })).refusals).toEqual([]);
    expect((await planFor(base, { ...survey, isInUse: false })).refusals).toEqual([]);
  });

  test('a pause holds the Jobs back through an apply, and bars the next minor, until an upgrade resumes', async () => {
    const from = { version: '1.21.0' };
    const held = { refusals: [], jobs: [], pausedFrom: from };
    expect(await planFor(base, having('1.21.0', '1.21.0'), { pauseFrom: from })).toMatchObject(held);
    const annotations = { 'cdk8s-knative/paused-from': JSON.stringify(from) };
    const paused = changing(installed, 'CustomResourceDefinition/services.serving.knative.dev', (live) =>
      edited(live, { metadata: { annotations } }),
    );
    expect(await planFor(base, paused)).toMatchObject(held);
    const resumed = await planFor(base, paused, { resume: true });
    expect([resumed.jobs, resumed.pausedFrom]).toEqual([base.postInstall, undefined]);
    expect(refusalsOf(await planFor(await installationOf({ version: '1.23.0' }), paused))).toEqual([
      expect.stringContaining('is paused'),
    ]);
  });

  test.each([
    ['1.23.0', 'config-gc', true],
    ['1.24.0', 'config-gc', false],
    ['1.24.0', 'config-network', true],
  ])(
    'whether %s needs %s: a minor that we do not know may have dropped it',
    async (version, name, isNeeded) => {
      const objects = base.objects.filter(({ metadata }) => metadata.name !== name);
      const plan = await planFor(labelledAs({ ...base, objects }, version), surveyOf());
      expect(refusalsOf(plan)).toEqual(isNeeded ? [expect.stringContaining(name)] : []);
    },
  );

  test('a second namespace is refused', async () => {
    expect(refusalsOf(await planFor(await installationOf({ namespace: 'other' }), installed))).toEqual([
      expect.stringContaining('installed in namespace knative-serving'),
    ]);
  });
});

describe('webhook configurations', () => {
  test('those whose Deployment is gone are removed, and created again', async () => {
    const plan = await planFor(
      base,
      changing(installed, 'Deployment/webhook', () => undefined),
    );
    const names = base.objects
      .filter(({ kind }) => kind.endsWith('WebhookConfiguration'))
      .map(({ kind, metadata }) => `${kind}/${metadata.name}`);
    expect(names).toHaveLength(3);
    expect(actionsOf(differencesOf(plan)).sort()).toEqual(
      ['create Deployment/webhook', ...names.flatMap((name) => [`create ${name}`, `prune ${name}`])].sort(),
    );
  });

  test('a dead one of an earlier install is removed', async () => {
    const dead = {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'MutatingWebhookConfiguration',
      metadata: { name: 'webhook.domainmapping.serving.knative.dev' },
    };
    expect((await planFor(base, { ...surveyOf(), deadWebhooks: [dead] })).orphans).toEqual([dead]);
  });
});
