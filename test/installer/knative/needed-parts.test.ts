import { expect, test } from '@jest/globals';
import { keyOf } from '../../../core/manifest.js';
import { lacksNeededPart, neededElsewhere } from '../../../installer/knative/plan/needed-parts.js';
import { minorsOf } from '../../../releases/index.js';
import {
  afterApply,
  installationOf,
  liveObject,
  planFor,
  refusalsOf,
  surveyOf,
} from '../../support/survey.js';
import { standInPath } from '../../support/third-party.js';

const idOf = ({ kind, metadata }: any) => `${kind}/${metadata.name}`;
const without = (installation: any, id: string) => ({
  ...installation,
  objects: installation.objects.filter((object: any) => idOf(object) !== id),
});
const kourier = await installationOf();
const istio = await installationOf({
  ingress: { istio: { install: 'manifest', manifest: { source: standInPath('istio') } } },
});
const INGRESSES = [
  { provider: 'kourier' },
  { istio: { install: 'existing' } },
  { provider: 'contour', contour: { install: 'existing' } },
];

test('every release is whole, and a step to the next may retire what it likes', async () => {
  const earlier = new Map();
  for (const version of minorsOf('serving').filter((minor) => minor !== '1.23')) {
    for (const ingress of INGRESSES) {
      const installation = await installationOf({ version, ingress });
      expect([version, neededElsewhere(installation)]).toEqual([version, []]);
      const plan = await planFor(installation, earlier.get(ingress) ?? surveyOf());
      expect([version, refusalsOf(plan)]).toEqual([version, []]);
      earlier.set(ingress, afterApply(installation));
    }
  }
}, 60_000);

test('only what Knative serves without can be removed', () => {
  const installed = afterApply(kourier);
  const dispensable = kourier.objects.filter((object) => {
    const rest = { ...kourier, objects: kourier.objects.filter((other) => other !== object) };
    return !lacksNeededPart(rest, installed, [object]);
  });
  // A namespace that holds our objects is never pruned.
  expect(
    dispensable
      .map(idOf)
      .filter((id) => !/^(Namespace|HorizontalPodAutoscaler|PodDisruptionBudget)\//.test(id))
      .sort(),
  ).toEqual([
    'Certificate/routing-serving-certs',
    'ClusterRole/knative-serving-addressable-resolver',
    'ClusterRole/knative-serving-namespaced-admin',
    'ClusterRole/knative-serving-namespaced-edit',
    'ClusterRole/knative-serving-namespaced-view',
    'ClusterRole/knative-serving-podspecable-binding',
    'ConfigMap/config-leader-election',
    'ConfigMap/config-tracing',
    'Image/queue-proxy',
    'Service/controller',
    'ValidatingWebhookConfiguration/config.webhook.serving.knative.dev',
  ]);
});

test.each([
  'Deployment/istiod',
  'Service/istio-ingressgateway',
  'Gateway/knative-local-gateway',
  'Deployment/net-istio-webhook',
])('no flag lets %s go', async (id) => {
  const flags = { adopt: true, forceConflicts: true, anyVersion: true };
  expect(refusalsOf(await planFor(without(istio, id), afterApply(istio), flags))).toEqual([
    expect.stringMatching(`would remove .*/${id.split('/')[1]}, which Knative needs`),
  ]);
});

test("a part that is left out must be in the cluster, as the user's own", async () => {
  const input = without(kourier, 'ConfigMap/config-domain');
  expect(refusalsOf(await planFor(input, surveyOf()))).toEqual([
    'the plan would leave out ConfigMap knative-serving/config-domain, which Knative needs',
  ]);
  const theirs = neededElsewhere(input).map((ref) => liveObject(ref, 'kubectl'));
  expect(theirs.map(keyOf)).toHaveLength(1);
  expect(refusalsOf(await planFor(input, surveyOf(theirs)))).toEqual([]);
});

test('a patch that names an account which nobody makes is refused', async () => {
  const merge = { spec: { template: { spec: { serviceAccountName: 'other' } } } };
  const patches = [{ target: { kind: 'Deployment', name: 'autoscaler' }, merge }];
  expect(refusalsOf(await planFor(await installationOf({ patches }), afterApply(kourier)))).toEqual([
    expect.stringContaining('would leave out ServiceAccount knative-serving/other'),
  ]);
});

const tls = { issuer: 'mine', certManager: { install: 'existing' } };
test.each([
  { ingress: { provider: 'gateway-api' } },
  { version: '1.13', domain: 'apps.example.com', tls },
  { version: '1.12', domain: 'apps.example.com', tls: { provider: 'http01' } },
  { namespace: 'other', platform: 'openshift' },
  { ingress: { istio: { install: 'existing', namespace: 'mesh', gateway: { service: 'edge' } } } },
])('the output of %j is whole', async (config) => {
  expect(neededElsewhere(await installationOf(config))).toEqual([]);
});

test('another provider, or one extension less, is no loss', async () => {
  const withHpa = await installationOf({ extensions: { hpa: true } });
  for (const [to, from] of [
    [kourier, istio],
    [istio, kourier],
    [kourier, withHpa],
  ]) {
    const plan = await planFor(to, afterApply(from));
    expect(plan.removals).not.toEqual([]);
    expect(refusalsOf(plan)).toEqual([]);
  }
});
