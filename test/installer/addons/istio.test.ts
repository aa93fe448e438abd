import { expect, test } from '@jest/globals';
import { afterApply, installationOf, planFor } from '../../support/survey.js';
import { standInPath } from '../../support/third-party.js';

const withIstio = (istio: object, more: object = {}) =>
  installationOf({
    ingress: {
      provider: 'istio',
      istio: { install: 'manifest', manifest: { source: standInPath('istio') }, ...istio },
    },
    ...more,
  });
const INJECTED = { sidecarInjection: true };
const RESOURCES = { proxy: { resources: { requests: { cpu: '20m' } } } };
const KNATIVE = ['activator', 'autoscaler', 'controller', 'net-istio-webhook', 'webhook'];

const restarted = ({ restarts }) => restarts.map(({ name }) => name).sort();

test.each([
  ['new resources', INJECTED, RESOURCES, {}, KNATIVE],
  ['a new image', INJECTED, {}, { registry: { images: { 'istio-proxy': 'example.com/proxy:1' } } }, KNATIVE],
  ['a change of istiod alone', INJECTED, {}, { workloads: { istiod: { replicas: 2 } } }, []],
  ['new resources where nothing is injected', {}, RESOURCES, {}, []],
])("Knative's pods get a new sidecar only when it changes: %s", async (_, istio, changes, more, names) => {
  const survey = afterApply(await withIstio(istio));
  expect(restarted(await planFor(await withIstio({ ...istio, ...changes }, more), survey))).toEqual(names);
});

test.each([
  [{ tag: '1.29.2' }, KNATIVE],
  [{ tag: '1.28.6', defaultPodDisruptionBudget: { enabled: false } }, []],
])("and so when istioctl changes the injector's values to %j", async (global, names) => {
  const installation = await installationOf({ ingress: { provider: 'istio', istio: INJECTED } });
  const [before, after] = [{ tag: '1.28.6' }, global].map((each) => JSON.stringify({ global: each }));
  const difference = {
    object: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'istio-sidecar-injector' } },
    action: 'update',
    fields: [{ path: ['data', 'values'], before, after }],
    conflicts: [],
  };
  const external = [{ differences: [difference], record: () => ({}) }];
  expect(restarted(await planFor(installation, afterApply(installation), { external }))).toEqual(names);
});
