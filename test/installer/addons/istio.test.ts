import { expect, test } from '@jest/globals';
import { keyOf } from '../../../core/manifest.js';
import { tagDifferences } from '../../../installer/addons/istio/drift.js';
import { istioManifest } from '../../support/installs.js';
import { describeUnless } from '../../support/skip.js';
import { afterApply, installationOf, liveObject, planFor } from '../../support/survey.js';
import { standInPath } from '../../support/third-party.js';
import { noUpstream } from '../../support/upstream.js';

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

test.each([
  ['1.11.1', false],
  ['1.22.1', true],
])('whether TLS turned on later restarts the controller of %s: %s', async (version, restarts) => {
  const config = { version, domain: 'apps.example.com' };
  const certManager = { install: 'manifest', manifest: { source: standInPath('cert-manager') } };
  const tls = { provider: 'cert-manager', issuer: 'ours', selfSigned: true, certManager };
  const survey = afterApply(await withIstio(INJECTED, config));
  const plan = await planFor(await withIstio(INJECTED, { ...config, tls }), survey);
  expect(restarted(plan).includes('controller')).toBe(restarts);
});

describeUnless(noUpstream)("Istio's official manifest", () => {
  test('each object fits in the annotation where plain kubectl apply keeps a copy', async () => {
    const { objects } = await installationOf({ ingress: istioManifest('1.22.0') });
    const sizes = objects.map((object) => Buffer.byteLength(JSON.stringify(object)));
    // An object's annotations may hold 256 KiB in all.
    expect(Math.max(...sizes)).toBeLessThan(250 * 1024);
  });
});

test.each([
  ['istio-kube-client', []],
  ['istio-operator', []],
  ['kubectl-edit', ['update']],
])("the default tag's injector differs only by a person's hand: %s", (manager, actions) => {
  const configuration = (kind: string, name: string, webhook: object) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: `${kind}WebhookConfiguration`,
    metadata: { name },
    webhooks: [{ name: 'object.sidecar-injector.istio.io', clientConfig: {}, ...webhook }],
  });
  const injector = configuration('Mutating', 'istio-sidecar-injector', { rules: [{ resources: ['pods'] }] });
  const objectSelector = { matchLabels: { 'istio.io/deactivated': 'never-match' } };
  const live = [
    configuration('Mutating', 'istio-sidecar-injector', { objectSelector }),
    configuration('Mutating', 'istio-revision-tag-default', { rules: [{ resources: ['pods'], scope: '*' }] }),
    configuration('Validating', 'istiod-default-validator', {}),
  ].map((object) => [keyOf(object), liveObject(object, manager, 'Update')]);
  const istio = { namespace: 'istio-system', version: '1.18.0' };
  expect(tagDifferences(istio, [injector], new Map(live)).map(({ action }) => action)).toEqual(actions);
});
