import { expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import { Istio, type IstioProps } from '../../../../constructs/networking/istio/manifest/index.js';
import { istioVersionOf } from '../../../../constructs/networking/istio/manifest/values.js';
import { Mesh } from '../../../../constructs/networking/istio/mesh.js';
import { parseYaml } from '../../../../core/yaml.js';
import { describeUnless } from '../../../support/skip.js';
import { built, find, injectorValues, officialIstios, podOf, standIn } from '../../../support/third-party.js';
import { noUpstream, upstreamObjects } from '../../../support/upstream.js';

const GATEWAY = 'istio-ingressgateway';
const istio = (props: Partial<IstioProps> = {}) => built(Istio, { objects: standIn('istio'), ...props });
const budgets = (objects: any[]) => objects.filter(({ kind }) => kind === 'PodDisruptionBudget');
const domainOf = (objects: any[], name: string) => {
  const { args } = podOf(objects, name).containers[0];
  return args[args.indexOf('--domain') + 1];
};

function expectEverySetting(source: any[]) {
  const objects = istio({
    objects: source,
    clusterDomain: 'corp.local',
    registry: { pullSecrets: ['regcred'] },
    service: { externalIPs: ['192.0.2.10'], nodePorts: { http: 30080 } },
    istio: { namespace: 'mesh', proxy: { resources: { limits: { cpu: 0.5 } } } },
  }).filter(({ kind }) => kind !== 'CustomResourceDefinition');

  expect([domainOf(objects, 'istiod'), domainOf(objects, GATEWAY)]).toEqual([
    'corp.local',
    '$(POD_NAMESPACE).svc.corp.local',
  ]);
  expect(injectorValues(objects)).toMatchObject({
    istioNamespace: 'mesh',
    imagePullSecrets: ['regcred'],
    proxy: { clusterDomain: 'corp.local', resources: { limits: { cpu: '0.5' }, requests: { cpu: '100m' } } },
  });
  expect(parseYaml(find(objects, 'ConfigMap', 'istio').data.mesh, 'mesh')[0]).toMatchObject({
    trustDomain: 'cluster.local',
    rootNamespace: 'mesh',
    defaultConfig: { discoveryAddress: 'istiod.mesh.svc:15012' },
  });
  expect(JSON.stringify(objects)).not.toContain('istio-system');
  expect(find(objects, 'MutatingWebhookConfiguration', 'istio-sidecar-injector-mesh')).toBeDefined();

  expect(find(objects, 'Deployment', GATEWAY).spec.replicas).toBe(1);
  expect(find(objects, 'Deployment', 'istiod').spec.replicas).toBeUndefined();
  expect(find(objects, 'HorizontalPodAutoscaler', 'istiod').spec.minReplicas).toBe(1);
  expect(budgets(objects)).toEqual([]);

  const { spec } = find(objects, 'Service', GATEWAY);
  expect(spec.externalIPs).toEqual(['192.0.2.10']);
  expect(spec.ports.map(({ nodePort }: any) => nodePort)).toEqual([undefined, 30080, undefined]);
}

test('every setting reaches the stand-in', () => expectEverySetting(standIn('istio')));

describeUnless(noUpstream)('on the official files', () => {
  test.each(officialIstios())('every setting reaches Istio $istio', ({ istio: version, release }) => {
    const objects = upstreamObjects('net-istio', release, 'istio.yaml');
    expect(istioVersionOf(objects)).toBe(version);
    expectEverySetting(objects);
  });
});

test("the default cluster domain leaves the injector's bytes alone", () => {
  const data = (objects: any[]) => find(objects, 'ConfigMap', 'istio-sidecar-injector').data;
  expect(data(istio({ clusterDomain: 'cluster.local' }))).toEqual(data(standIn('istio')));
});

test.each([
  ['v1.29.2', []],
  ['1.28.0', [expect.stringMatching(/holds Istio 1.29.2.*not the 1.28.0/)]],
])("version %s is reported only when it is not the manifest's", (version, omissions) => {
  expect(
    new Istio(Testing.chart(), 'istio', { objects: standIn('istio'), istio: { version } }).omissions,
  ).toEqual(omissions);
});

test('high availability raises the counts again, with budgets that allow a drain', () => {
  const objects = istio({ highAvailability: { replicas: 2 } });
  expect(find(objects, 'HorizontalPodAutoscaler', 'istiod').spec.minReplicas).toBe(2);
  expect(find(objects, 'Deployment', GATEWAY).spec.replicas).toBe(2);
  expect(budgets(objects).map(({ spec }) => spec.maxUnavailable)).toEqual([1, 1]);
});

test('a liveness probe that is asked for tests what the readiness probe does', () => {
  const objects = istio({ workloads: { istiod: { probes: { liveness: { initialDelaySeconds: 30 } } } } });
  expect(podOf(objects, 'istiod').containers[0].livenessProbe).toEqual({
    httpGet: { path: '/ready', port: 8080 },
    initialDelaySeconds: 30,
  });
  expect(podOf(objects, GATEWAY).containers[0].livenessProbe).toBeUndefined();
});

test("a namespace that YAML would read as a number stays text in the mesh's settings", () => {
  const { mesh } = find(istio({ istio: { namespace: '123' } }), 'ConfigMap', 'istio').data;
  expect(parseYaml(mesh, 'mesh')[0]).toMatchObject({ rootNamespace: '123' });
});

test('a manifest made for another namespace is used there, and refused elsewhere', () => {
  const objects = istio({ istio: { namespace: 'mesh' } });
  expect(
    find(istio({ objects, istio: { namespace: 'mesh' } }), 'Deployment', 'istiod').metadata.namespace,
  ).toBe('mesh');
  expect(() => istio({ objects })).toThrow(/ingress.istio.namespace: the manifest installs Istio in "mesh"/);
});

test.each([
  [{ service: 'edge' }, /gateway.service: the manifest has no Service istio-system\/edge/],
  [{ selector: { istio: 'edge' } }, /gateway.selector: no pod/],
])('a gateway %j that the manifest lacks is refused', (gateway, message) => {
  expect(() => istio({ istio: { gateway } })).toThrow(message);
});

test.each([
  [{}, undefined],
  [{ sidecarInjection: true }, 'PERMISSIVE'],
  [{ sidecarInjection: true, mtls: 'none' }, undefined],
  [{ mtls: 'STRICT' }, 'STRICT'],
] as const)('with %j the mTLS mode is %s', (settings, mode) => {
  const policy = find(built(Mesh, { namespace: 'kn', istio: settings }), 'PeerAuthentication', 'default');
  expect(policy && [policy.metadata.namespace, policy.spec.mtls.mode]).toEqual(mode && ['kn', mode]);
});

test("users' namespaces are labelled once, and stay theirs", () => {
  const injectNamespaces = ['a', 'a', 'knative-serving', 'guarded'];
  const objects = built(Mesh, { istio: { injectNamespaces }, exceptNamespaces: ['guarded'] });
  expect(objects).toMatchObject([
    {
      metadata: {
        name: 'a',
        labels: { 'istio-injection': 'enabled' },
        annotations: { 'cdk8s-knative/shared': 'true' },
      },
    },
  ]);
});
