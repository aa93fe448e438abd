import { expect, test } from '@jest/globals';
import { bothOf, gatewayServicesOf, slashName } from '../../../installer/knative/gateways.js';
import { PROVIDERS, type Provider } from '../../../releases/providers/index.js';

async function servicesOf(provider: Provider, data: object, env: object[] = []) {
  const { configMap, controller } = PROVIDERS[provider];
  const snapshot: any = { within: async () => [{ metadata: { name: configMap }, data }] };
  const deployment = {
    metadata: { name: controller },
    spec: { template: { spec: { containers: [{ env }] } } },
  };
  const knative: any = { provider, namespace: 'serving', deployments: [deployment] };
  return bothOf(await gatewayServicesOf(snapshot, knative)).map(slashName);
}

test.each<[Provider, object, string[]]>([
  ['istio', {}, ['istio-system/istio-ingressgateway', 'istio-system/knative-local-gateway']],
  ['istio', { 'gateway.a.b': 'edge.mesh.svc.cluster.local', 'local-gateway.mesh': 'mesh' }, ['mesh/edge']],
  [
    'istio',
    { 'external-gateways': '[{service: a.one.svc, labelSelector: {}}, {service: b.two.svc}]' },
    ['two/b', 'istio-system/knative-local-gateway'],
  ],
  ['kourier', {}, ['serving/kourier', 'serving/kourier-internal']],
  ['contour', {}, ['contour-external/envoy', 'contour-internal/envoy']],
  ['contour', { visibility: 'ExternalIP: {service: edge/proxy}' }, ['edge/proxy', 'contour-internal/envoy']],
  ['gateway-api', {}, ['istio-system/istio-ingressgateway', 'istio-system/knative-local-gateway']],
  [
    'gateway-api',
    { 'external-gateways': '[{gateway: a/b}]', 'local-gateways': '[{gateway: a/c, service: a/d}]' },
    ['a/d'],
  ],
])('a live %s with the keys %j uses %j', async (provider, data, services) => {
  expect(await servicesOf(provider, data)).toEqual(services);
});

test("Kourier's gateway is in the namespace that its controller's variable names", async () => {
  expect(await servicesOf('kourier', {}, [{ name: 'KOURIER_GATEWAY_NAMESPACE', value: 'edge' }])).toEqual([
    'edge/kourier',
    'edge/kourier-internal',
  ]);
});
