import { expect, test } from '@jest/globals';
import { VERSION_LABEL } from '../../../core/markers.js';
import { imagesOf, newPulls } from '../../../installer/knative/plan/images.js';
import { differencesOf } from '../../../installer/knative/plan/types.js';
import { ApiError } from '../../../installer/kube/api-error.js';
import {
  actionsOf,
  afterApply,
  changing,
  edited,
  installationOf,
  planFor,
  refusalsOf,
  surveyOf,
} from '../../support/survey.js';
import { EVENTING_STAND_IN } from '../../support/third-party.js';

const withEventing = (eventing: object = {}, more: object = {}) =>
  installationOf({ eventing: { ...EVENTING_STAND_IN, ...eventing }, ...more });
const ADAPTER = 'Deployment/pingsource-mt-adapter';

const object = (kind: string, name: string, metadata: object = {}) => ({
  apiVersion: 'eventing.knative.dev/v1',
  kind,
  metadata: { name, namespace: 'team', uid: `${kind}/${name}`, ...metadata },
});
const broker = (name: string, brokerClass: string) =>
  object('Broker', name, { annotations: { 'eventing.knative.dev/broker.class': brokerClass } });
const channelOf = (uid: string) => object('InMemoryChannel', 'made', { ownerReferences: [{ uid }] });
const holding = (...objects: any[]) => ({ eventingObjects: async () => objects });

test('an adapter at zero is left there', async () => {
  const installation = await withEventing();
  expect(differencesOf(await planFor(installation, afterApply(installation)))).toEqual([]);
});

test("the count and the variables that its controller wrote are no drift, and a person's variables are", async () => {
  const installation = await withEventing();
  const rewritten = (manager: string) =>
    changing(afterApply(installation), ADAPTER, (live) => {
      const [container] = live.spec.template.spec.containers;
      const containers = [{ ...container, env: [{ name: 'K_SINK_TIMEOUT', value: '30' }] }];
      return edited(live, { spec: { replicas: 1, template: { spec: { containers } } } }, manager);
    });
  expect(differencesOf(await planFor(installation, rewritten('controller')))).toEqual([]);
  expect(actionsOf(differencesOf(await planFor(installation, rewritten('kubectl-edit'))))).toEqual([
    `update ${ADAPTER}`,
  ]);
});

test('a count that the configuration names replaces that of the controller', async () => {
  const survey = changing(afterApply(await withEventing()), ADAPTER, (live) =>
    edited(live, { spec: { replicas: 1 } }, 'controller'),
  );
  const plan = await planFor(
    await withEventing({}, { workloads: { 'pingsource-mt-adapter': { replicas: 2 } } }),
    survey,
  );
  expect([actionsOf(differencesOf(plan)), refusalsOf(plan)]).toEqual([[`update ${ADAPTER}`], []]);
});

test("a key that is read at start restarts Eventing's Deployments, and none of Serving's", async () => {
  const changed = await withEventing({ config: { 'leader-election': { buckets: 2 } } });
  const { restarts } = await planFor(changed, afterApply(await withEventing()));
  expect(restarts.map(({ name }) => name)).toContain('mt-broker-controller');
  expect(new Set(restarts.map(({ namespace }) => namespace))).toEqual(new Set(['knative-eventing']));
});

test('the images in variables and ConfigMaps are proven once', async () => {
  const installation = await withEventing();
  expect(imagesOf(newPulls(await planFor(installation, surveyOf())))).toEqual(
    expect.arrayContaining(['gcr.io/stand-in/adapter:1', 'gcr.io/stand-in/timer-source:1']),
  );
  expect(newPulls(await planFor(installation, afterApply(installation)))).toEqual([]);
});

test('without its key it is pruned but for its CRDs, unless something uses it', async () => {
  const [without, survey] = [await installationOf(), afterApply(await withEventing())];
  const unused = await planFor(without, survey);
  expect(refusalsOf(unused)).toEqual([]);
  expect(actionsOf(unused.removals)).toContain('prune Deployment/eventing-controller');
  expect(actionsOf(unused.removals).join()).not.toContain('CustomResourceDefinition');

  const users = holding(broker('a', 'Kafka'), channelOf('Broker/a'), object('PingSource', 'tick'));
  expect(refusalsOf(await planFor(without, survey, { ...users, removeShared: true }))).toEqual([
    'the traffic of 1 Broker would stop: team/a\nthe traffic of 1 PingSource would stop: team/tick',
  ]);
  expect(refusalsOf(await planFor(without, survey, { ...users, stopTraffic: true }))).toEqual([]);
});

test('it is not pruned while its users cannot be listed', async () => {
  const eventingObjects = () =>
    Promise.reject(new ApiError('list brokers', { reason: 'Forbidden', code: 403, message: 'no' }));
  const plan = await planFor(await installationOf(), afterApply(await withEventing()), { eventingObjects });
  expect(refusalsOf(plan)).toEqual([expect.stringContaining('the users of Eventing cannot be listed')]);
});

test.each([
  [[broker('a', 'Kafka'), object('PingSource', 'tick')], []],
  [
    [broker('a', 'MTChannelBasedBroker'), channelOf('Broker/a')],
    ['the traffic of 1 Broker would stop: team/a'],
  ],
  [
    [object('Sequence', 's'), channelOf('Sequence/s')],
    ['the traffic of 1 InMemoryChannel would stop: team/made'],
  ],
])('broker: none minds only what the in-memory parts serve (%#)', async (objects, refusals) => {
  const plan = await planFor(
    await withEventing({ broker: 'none' }),
    afterApply(await withEventing()),
    holding(...objects),
  );
  expect(refusalsOf(plan)).toEqual(refusals);
});

test.each([
  ['1.22.0', [], []],
  ['1.21.4', [], ['storage-version-migration-eventing']],
  [
    '1.20.3',
    ['the cluster has Eventing 1.20.3, and 1.22 would skip a minor'],
    ['storage-version-migration-eventing'],
  ],
  ['1.23.0', ['the cluster has Eventing 1.23.0, and 1.22 would be a downgrade of the minor'], []],
])('the release that runs counts, not our record: %s', async (running, refusals, jobs) => {
  const installation = await withEventing();
  const survey = changing(afterApply(installation), 'Deployment/eventing-controller', (live) =>
    edited(live, { metadata: { labels: { [VERSION_LABEL]: running } } }),
  );
  const plan = await planFor(installation, survey, { anyVersion: true });
  expect([refusalsOf(plan), plan.jobs.map(({ metadata }) => metadata.name)]).toEqual([refusals, jobs]);
  const inRollback = await planFor(installation, survey, { anyVersion: true, rollback: true });
  expect(refusalsOf(inRollback)).toEqual(refusals.filter((message) => !message.includes('downgrade')));
});
