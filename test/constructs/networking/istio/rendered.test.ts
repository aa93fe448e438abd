import { expect, test } from '@jest/globals';
import { isShared } from '../../../../core/markers.js';
import { installWith, istioFrom, renderedCharts } from '../../../support/network.js';
import { EVENTING_STAND_IN, find, standIn, standInPath } from '../../../support/third-party.js';

const namespacesOf = (objects: any[]) => objects.filter(({ kind }) => kind === 'Namespace');

test.each([
  ['alone', {}],
  ['with policies', { networkPolicies: { enabled: true } }],
])('a manifest without its Namespace gets one that is never deleted, %s', async (_, config) => {
  const egress = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'a', namespace: 'egress' } };
  const { objects } = await installWith({ ...config, ingress: istioFrom([...renderedCharts(), egress]) });
  expect(namespacesOf(objects).map((each) => [each.metadata.name, isShared(each)])).toEqual([
    ['knative-serving', false],
    ['istio-system', true],
    ['egress', true],
  ]);
});

test("a Namespace of the user's own stands in for it", async () => {
  const own = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'istio-system', labels: { a: 'b' } } };
  const { objects } = await installWith({ ingress: istioFrom(renderedCharts()), manifests: [own] });
  expect(find(objects, 'Namespace', 'istio-system').metadata.labels.a).toBe('b');
});

const relabelled = () => {
  const objects = renderedCharts();
  const labels = { istio: 'edge' };
  find(objects, 'Service', 'istio-ingressgateway').spec.selector = labels;
  find(objects, 'Deployment', 'istio-ingressgateway').spec.template.metadata.labels = labels;
  return objects;
};

test.each([
  ['another name', () => renderedCharts('istio-ingress'), 'istio-system', 'istio-ingress', 'ingress'],
  [
    'another namespace',
    () => renderedCharts(undefined, 'edge'),
    'edge',
    'istio-ingressgateway',
    'ingressgateway',
  ],
  ['another selector', relabelled, 'istio-system', 'istio-ingressgateway', 'edge'],
])('a gateway with %s is refused, with settings that fit', async (_, objects, namespace, service, istio) => {
  await expect(installWith({ ingress: istioFrom(objects()) })).rejects.toThrow(
    `"namespace: ${namespace}" and "gateway: {service: ${service}, selector: {istio: ${istio}}}"`,
  );
  await installWith({
    ingress: istioFrom(objects(), { namespace, gateway: { service, selector: { istio } } }),
  });
});

test('a manifest without a gateway is refused, and so is a selector that fits only other pods', async () => {
  const minimal = standIn('istio').filter(({ metadata }) => metadata.name !== 'istio-ingressgateway');
  await expect(installWith({ ingress: istioFrom(minimal) })).rejects.toThrow('its ingress gateways: none');
  const ingress = istioFrom(standIn('istio'), { gateway: { selector: { istio: 'pilot' } } });
  await expect(installWith({ ingress })).rejects.toThrow('no pod behind the Service');
});

test("injectNamespaces labels Eventing's own Namespace, in which no Service is expected", async () => {
  const ingress = { istio: { injectNamespaces: ['knative-eventing'] } };
  const { objects, installation } = await installWith({ ingress, eventing: EVENTING_STAND_IN });
  const namespace = find(objects, 'Namespace', 'knative-eventing');
  expect([namespace.metadata.labels['istio-injection'], isShared(namespace)]).toEqual(['enabled', false]);
  expect(installation.settings.registry.workloadNamespaces).toEqual([]);
});

test('injectNamespaces refuses the namespace of a cert-manager that we install', async () => {
  const certManager = { install: 'manifest', manifest: { source: standInPath('cert-manager') } };
  const tls = { selfSigned: true, certManager };
  const ingress = { istio: { injectNamespaces: ['cert-manager'] } };
  await expect(installWith({ ingress, tls, domain: 'example.com' })).rejects.toThrow('start beside istiod');
});
