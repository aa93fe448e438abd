import { expect, test } from '@jest/globals';
import { planOperatorTakeover, REPLICAS_ANNOTATION } from '../../../installer/adopt/takeover/operator.js';
import { refusalsOf } from '../../support/survey.js';

const deployment = (name: string, namespace: string, metadata = {}, replicas = 1): any => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name, namespace, ...metadata },
  spec: { replicas },
});
const instance = (kind: string, namespace: string, metadata = {}, spec = {}) => ({
  apiVersion: 'operator.knative.dev/v1beta1',
  kind,
  metadata: { name: 'a', namespace, uid: namespace, ...metadata },
  spec,
});
const operator = (metadata = {}, replicas = 3) => deployment('knative-operator', 'op', metadata, replicas);
const [SERVING, EVENTING] = [instance('KnativeServing', 'serving'), instance('KnativeEventing', 'eventing')];
const CONTROLLER = deployment('controller', 'serving', { annotations: { manifestival: 'new' } });
const OLM = { ownerReferences: [{ kind: 'ClusterServiceVersion', name: 'knative' }] };

const planned = (state: object, objects = [CONTROLLER]) =>
  planOperatorTakeover(
    { wanted: objects, live: objects },
    { instances: [SERVING, EVENTING], deployments: [operator()], leases: [], ...state },
  );
const stepsOf = (...args: Parameters<typeof planned>) =>
  planned(...args).steps.map(({ description }) => description);

test('a KnativeEventing stays with a running Operator, unless the configuration has Eventing', () => {
  expect(stepsOf({})).toEqual([
    expect.stringMatching(/^Stop the Operator/),
    expect.stringContaining('owner references to KnativeServing'),
    expect.stringContaining('finalizers of KnativeServing'),
    expect.stringMatching(/back to 3, for KnativeEventing/),
  ]);
  expect(stepsOf({}, [CONTROLLER, deployment('eventing-controller', 'eventing')]).slice(3)).toEqual([
    expect.stringContaining('owner references to KnativeEventing'),
    expect.stringContaining('finalizers of KnativeEventing'),
    expect.stringContaining('at 0, since it manages nothing else'),
  ]);
});

test('once the KnativeServing is gone, only an Operator that we stopped is touched', () => {
  expect(stepsOf({ instances: [EVENTING] })).toEqual([]);
  expect(stepsOf({ instances: [EVENTING], deployments: [operator({}, 0)] })).toEqual([]);
  const stopped = operator({ annotations: { [REPLICAS_ANNOTATION]: '2' } }, 0);
  expect(stepsOf({ instances: [EVENTING], deployments: [stopped] })).toEqual([
    expect.stringContaining('back to 2'),
  ]);
});

test.each([
  ['ClusterServiceVersion knative would start', { deployments: [operator(OLM)] }],
  ['Argo CD would start', { deployments: [operator({ labels: { 'argocd.argoproj.io/instance': 'a' } })] }],
  [
    'Flux manages KnativeServing',
    {
      instances: [
        instance('KnativeServing', 'serving', { labels: { 'kustomize.toolkit.fluxcd.io/name': 'a' } }),
      ],
    },
  ],
  ['KnativeServing other/a would go on', { instances: [SERVING, instance('KnativeServing', 'other')] }],
  [
    'no Deployment of it was found',
    { deployments: [], leases: [{ kind: 'Lease', metadata: { name: 'a' } }] },
  ],
])('it is refused: %s', (message, state) => {
  expect(refusalsOf(planned(state))).toEqual([expect.stringContaining(message)]);
});

test("an Operator that OLM holds at zero, and another cluster's KnativeServing, are no obstacle", () => {
  const remote = instance('KnativeServing', 'serving', { name: 'far' }, { clusterProfileRef: { name: 'b' } });
  const state = { instances: [SERVING, remote], deployments: [operator(OLM, 0)] };
  expect(refusalsOf(planned(state))).toEqual([]);
  expect(stepsOf(state).join()).not.toContain('far');
});

test('an install that an Operator runs from another cluster is refused', () => {
  const ownerReferences = [{ kind: 'ConfigMap', name: 'anchor', controller: true }];
  const spoke = deployment('controller', 'serving', { ...CONTROLLER.metadata, ownerReferences });
  expect(refusalsOf(planned({ instances: [], deployments: [] }, [spoke]))).toEqual([
    expect.stringContaining('belongs to ConfigMap anchor'),
  ]);
});
