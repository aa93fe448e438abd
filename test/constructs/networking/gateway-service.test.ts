import { expect, test } from '@jest/globals';
import { problemsOf, synthesized } from '../../support/synth.js';
import { standInPath } from '../../support/third-party.js';

const OWN_FIELDS = {
  externalTrafficPolicy: 'Local',
  loadBalancerIP: '203.0.113.10',
  loadBalancerSourceRanges: ['203.0.113.0/24', '2001:db8::/32'],
};
const SPEC = { ...OWN_FIELDS, loadBalancerClass: 'service.k8s.aws/nlb', ipFamilyPolicy: 'PreferDualStack' };
const labels = { 'example.com/team': 'a' };
const from = (name: any) => ({ install: 'manifest', manifest: { source: standInPath(name) } });
const yamlOf = (ingress: object, service: object = { ...SPEC, labels }) =>
  JSON.stringify({ version: '1.22', domain: 'sslip.io', ingress: { ...ingress, service } });

test.each([
  { provider: 'kourier' },
  { provider: 'contour', contour: from('contour') },
  { provider: 'contour', contour: { install: 'existing' } },
  { istio: from('istio') },
  { istio: { install: 'existing' } },
])("the gateway's Service gets every field: %#", async (ingress) => {
  const { installation, settings } = await synthesized(yamlOf(ingress));
  const reached = [...installation.objects, ...installation.foreignFields].filter(
    ({ spec }: any) => spec?.loadBalancerIP,
  );
  expect(reached).toMatchObject([
    { kind: 'Service', metadata: { ...settings.ingress.gateway, labels }, spec: SPEC },
  ]);
  expect(settings.domain).toBe('203.0.113.10.sslip.io');
});

test('istioctl gets as overlays the fields that its API may lack', async () => {
  const { installation } = await synthesized(yamlOf({}));
  const [{ k8s }] = (installation.istioOperator as any).spec.components.ingressGateways;
  const { ports, ...service } = k8s.service;
  expect(service).toEqual(OWN_FIELDS);
  expect(k8s.overlays).toEqual([
    {
      apiVersion: 'v1',
      kind: 'Service',
      name: 'istio-ingressgateway',
      patches: [
        { path: 'metadata.labels.example\\.com/team', value: 'a' },
        { path: 'spec.loadBalancerClass', value: SPEC.loadBalancerClass },
        { path: 'spec.ipFamilyPolicy', value: SPEC.ipFamilyPolicy },
      ],
    },
  ]);
});

test.each([
  [{ type: 'NodePort', loadBalancerClass: 'a' }, /loadBalancerClass.*NodePort Service has no load balancer/s],
  [{ type: 'ClusterIP', externalTrafficPolicy: 'Local' }, /gets no outside traffic/],
  [{ loadBalancerSourceRanges: ['203.0.113.7'] }, /prefix length/],
])('%j is refused', async (service, expected) => {
  expect((await problemsOf(yamlOf({ provider: 'kourier' }, service))).join('\n')).toMatch(expected);
});
