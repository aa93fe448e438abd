import { expect, test } from '@jest/globals';
import { VERSION_LABEL } from '../../../core/markers.js';
import { pathRestarts, pathStages } from '../../../installer/addons/eventing/event-path.js';
import { ApiError } from '../../../installer/kube/api-error.js';
import { afterApply, changing, installationOf, planFor, refusalsOf, surveyOf } from '../../support/survey.js';
import { EVENTING_STAND_IN } from '../../support/third-party.js';

const [FILTER, DISPATCHER, INGRESS] = ['mt-broker-filter', 'imc-dispatcher', 'mt-broker-ingress'];
const RESTART = { eventing: { ...EVENTING_STAND_IN, config: { 'leader-election': { buckets: 2 } } } };
const newPodsFor = (name: string) => ({ workloads: { [name]: { priorityClassName: 'high' } } });

async function planOf(change: object, { release = '1.22.2', readyReplicas = 1, ...options }: any = {}) {
  const survey = [FILTER, DISPATCHER, INGRESS].reduce(
    (all, name) =>
      changing(all, `Deployment/${name}`, ({ metadata, ...live }) => ({
        ...live,
        metadata: { ...metadata, labels: { ...metadata.labels, [VERSION_LABEL]: release } },
        status: { readyReplicas },
      })),
    afterApply(await installationOf({ eventing: EVENTING_STAND_IN })),
  );
  return planFor(await installationOf({ eventing: EVENTING_STAND_IN, ...change }), survey, options);
}
const orderOf = (plan: any) => pathStages(plan).map(({ changes }) => changes![0].object.metadata.name);

test.each([
  ['no change', {}, [], []],
  ['a restart', RESTART, [FILTER, DISPATCHER, INGRESS], [FILTER, DISPATCHER, INGRESS]],
  ['new filters', newPodsFor(FILTER), [FILTER, DISPATCHER, INGRESS], [DISPATCHER, INGRESS]],
  ['new dispatchers', newPodsFor(DISPATCHER), [DISPATCHER, INGRESS], [INGRESS]],
  ['new ingresses', newPodsFor(INGRESS), [INGRESS], []],
])("after %s, the path is replaced from the subscriber's end", async (_, change, order, restarted) => {
  const plan = await planOf(change);
  expect(orderOf(plan)).toEqual(order);
  expect(pathRestarts(plan).map(({ name }) => name)).toEqual(restarted);
  expect(plan.restarts.filter(({ name }) => order.includes(name))).toHaveLength(restarted.length);
});

test('a first install, or a path that is down, waits for no order', async () => {
  expect(orderOf(await planFor(await installationOf(RESTART), surveyOf()))).toEqual([]);
  expect(orderOf(await planOf(RESTART, { readyReplicas: 0 }))).toEqual([]);
});

const holding = (async?: string, subscribers = [{ uid: 'a' }]) => {
  const annotations = { 'messaging.knative.dev/async-handler': async };
  const channel = { metadata: { name: 'orders', namespace: 'team', annotations }, spec: { subscribers } };
  return { list: async ({ kind }: any) => (kind === 'InMemoryChannel' ? [channel] : []) };
};

test.each([
  ['1.12.6', undefined, /in Eventing 1\.12\.6, .*\(team\/orders\)/],
  ['1.13.0', undefined, /^$/],
  ['1.22.2', 'false', /^$/],
  ['1.22.2', 'True', /would lose events .* with messaging\.knative\.dev\/async-handler/],
])(
  'a dispatcher of %s, with async-handler %s, restarts only if it holds no event',
  async (release, async, refusal) => {
    expect(refusalsOf(await planOf(RESTART, { release, ...holding(async) })).join()).toMatch(refusal);
  },
);

test('--stop-traffic, a channel with no subscriber, or a change that spares the dispatcher is not refused', async () => {
  expect(refusalsOf(await planOf(RESTART, { ...holding('true'), stopTraffic: true }))).toEqual([]);
  expect(refusalsOf(await planOf(RESTART, holding('true', [])))).toEqual([]);
  expect(refusalsOf(await planOf(newPodsFor(INGRESS), holding('true')))).toEqual([]);
  expect(refusalsOf(await planOf(newPodsFor(FILTER), holding('true')))).toHaveLength(1);
});

test('a dispatcher whose channels cannot be listed does not restart', async () => {
  const list = () => Promise.reject(new ApiError('list', { reason: 'Forbidden', code: 403, message: 'no' }));
  expect(refusalsOf(await planOf(RESTART, { list }))).toEqual([expect.stringContaining('cannot be listed')]);
});
