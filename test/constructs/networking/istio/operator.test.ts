import { describe, expect, test } from '@jest/globals';
import type { KnativeConfig } from '../../../../config/types.js';
import {
  existingIstioImages,
  istioOperator,
  istioReplaceableImages,
  istioWorkloadNames,
} from '../../../../constructs/networking/istio/istioctl/operator.js';
import { istioProblems } from '../../../../constructs/networking/istio/problems.js';
import type { IstioSettings } from '../../../../core/settings.js';
import { formatPath } from '../../../../core/problem.js';

const GATEWAY = 'istio-ingressgateway';
const CONTAINER = 'spec.template.spec.containers.[name:discovery]';

function inputs(settings: Partial<KnativeConfig>, istio: Partial<IstioSettings> = {}) {
  const plan = {
    clusterDomain: settings.clusterDomain ?? 'cluster.local',
    platform: settings.platform ?? 'kubernetes',
    istio: {
      install: 'istioctl',
      version: '1.29.2',
      namespace: 'istio-system',
      gateway: { service: GATEWAY, selector: { istio: 'ingressgateway' } },
      sidecarInjection: false,
      injectNamespaces: [],
      ...istio,
    },
  } as const;
  return [{ version: '1.22', ...settings }, plan] as const;
}

const specOf = (...args: Parameters<typeof inputs>): any => istioOperator(...inputs(...args)).operator.spec;
const patchesOf = (k8s: any, kind = 'Deployment') =>
  k8s.overlays.find((overlay: any) => overlay.kind === kind).patches;

test('with no settings it is the default profile, without the budgets that block a drain', () => {
  expect(specOf({ clusterDomain: 'corp.local' })).toEqual({
    profile: 'default',
    hub: 'docker.io/istio',
    tag: '1.29.2',
    meshConfig: { defaultConfig: { terminationDrainDuration: '20s' } },
    components: { ingressGateways: [{ name: GATEWAY, namespace: 'istio-system', enabled: true }] },
    values: {
      global: {
        istioNamespace: 'istio-system',
        proxy: { clusterDomain: 'corp.local' },
        defaultPodDisruptionBudget: { enabled: false },
      },
    },
  });
});

test("another gateway takes the place of the profile's own", () => {
  const spec = specOf({}, { namespace: 'mesh', gateway: { service: 'edge', selector: { istio: 'edge' } } });
  expect(spec.values.global.istioNamespace).toBe('mesh');
  expect(spec.components.ingressGateways).toEqual([
    { name: 'edge', namespace: 'mesh', enabled: true, label: { istio: 'edge' } },
    { name: GATEWAY, enabled: false },
  ]);
});

test('one node port restates all three ports', () => {
  const service = {
    type: 'NodePort',
    externalIPs: ['192.0.2.10'],
    nodePorts: { https: 30443 },
    annotations: { a: 'b' },
  } as const;
  expect(specOf({ ingress: { service } }).components.ingressGateways[0].k8s).toEqual({
    serviceAnnotations: { a: 'b' },
    service: {
      type: 'NodePort',
      externalIPs: ['192.0.2.10'],
      ports: [
        { name: 'status-port', port: 15021, targetPort: 15021, protocol: 'TCP' },
        { name: 'http2', port: 80, targetPort: 8080, protocol: 'TCP' },
        { name: 'https', port: 443, targetPort: 8443, protocol: 'TCP', nodePort: 30443 },
      ],
    },
  });
});

describe('images', () => {
  const mirrors = { 'docker.io': 'mirror.test' };

  test('are full references on the mirror, flattened ones too', () => {
    const { operator, images } = istioOperator(
      ...inputs({ registry: { mirrors, flatten: true, pullSecrets: ['regcred'] } }),
    );
    const [pilot, proxy] = images.map(({ target }) => target);
    expect(images.map(({ source }) => source)).toEqual([
      'docker.io/istio/pilot:1.29.2',
      'docker.io/istio/proxyv2:1.29.2',
    ]);
    expect(operator.spec).toMatchObject({
      values: {
        pilot: { image: pilot },
        global: { imagePullSecrets: ['regcred'], proxy: { image: proxy }, proxy_init: { image: proxy } },
      },
    });
    expect(JSON.stringify(operator)).not.toContain('docker.io');
  });

  test('keep their names with rewrite: false', () => {
    expect(specOf({ registry: { mirrors, rewrite: false } })).toEqual(specOf({}));
  });

  test.each([
    [GATEWAY, 'dev.test/proxy:1', undefined],
    ['istio-proxy', 'docker.io/istio/proxyv2:1.29.2', 'dev.test/proxy:1'],
  ])('replacing %s leaves the other proxy alone', (key, gateway, sidecar) => {
    const spec = specOf({ registry: { images: { [key]: 'dev.test/proxy:1' } } });
    expect(patchesOf(spec.components.ingressGateways[0].k8s).map(({ value }: any) => value)).toEqual([
      gateway,
    ]);
    expect(spec.values.global.proxy.image).toBe(sidecar);
  });

  test('of an existing Istio are listed, and none of its parts can be set', () => {
    const [config, plan] = inputs({ registry: { mirrors } }, { install: 'existing' });
    expect(existingIstioImages(config, plan).map(({ target }) => target)).toEqual([
      'mirror.test/istio/pilot:1.29.2',
      'mirror.test/istio/proxyv2:1.29.2',
    ]);
    expect([...istioWorkloadNames(plan), ...istioReplaceableImages(plan)]).toEqual([]);
  });

  test("on OpenShift include the profile's CNI plugin", () => {
    expect(specOf({ platform: 'openshift', registry: { mirrors } })).toMatchObject({
      profile: 'openshift',
      values: { cni: { image: 'mirror.test/istio/install-cni:1.29.2' } },
    });
  });
});

test('every field of a workload is set, by an overlay where the API has none', () => {
  const affinity = {
    podAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'z', labelSelector: {} }],
    },
  };
  const passedOn = {
    nodeSelector: { a: 'b' },
    tolerations: [{ operator: 'Exists' as const }],
    affinity,
    priorityClassName: 'high',
  };
  const istiod = {
    ...passedOn,
    replicas: 7,
    resources: { limits: { cpu: 2 } },
    rollout: { maxUnavailable: 0 },
    disruptionBudget: { minAvailable: 2 },
    probes: {
      readiness: { periodSeconds: 9 },
      liveness: { initialDelaySeconds: 30 },
      startup: { failureThreshold: 60 },
    },
    env: { GOMAXPROCS: '2' },
    topologySpreadConstraints: [{ topologyKey: 'rack' }],
    hostNetwork: true,
    labels: { 'example.com/team': 'net' },
    annotations: { note: 'a: b' },
  };
  const spec = specOf({ workloads: { istiod } });
  const httpGet = { path: '/ready', port: 8080 };
  const { overlays, ...fields } = spec.components.pilot.k8s;
  expect(fields).toEqual({
    ...passedOn,
    hpaSpec: {
      minReplicas: 7,
      maxReplicas: 7,
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'istiod' },
    },
    resources: { limits: { cpu: '2' } },
    strategy: { rollingUpdate: { maxSurge: '100%', maxUnavailable: 0 } },
    podDisruptionBudget: { minAvailable: 2 },
    readinessProbe: { httpGet, periodSeconds: 9 },
    env: [{ name: 'GOMAXPROCS', value: '2' }],
    podAnnotations: { note: 'a: b' },
  });
  expect(overlays).toHaveLength(1);
  expect(
    Object.fromEntries(overlays[0].patches.map(({ path, value = 'removed' }: any) => [path, value])),
  ).toEqual({
    'spec.template.spec.topologySpreadConstraints': [
      {
        topologyKey: 'rack',
        maxSkew: 1,
        whenUnsatisfiable: 'DoNotSchedule',
        labelSelector: { matchLabels: { istio: 'pilot' } },
      },
    ],
    'spec.template.spec.hostNetwork': true,
    'spec.template.spec.dnsPolicy': 'ClusterFirstWithHostNet',
    [`${CONTAINER}.livenessProbe`]: { httpGet, initialDelaySeconds: 30 },
    [`${CONTAINER}.startupProbe`]: { httpGet, failureThreshold: 60 },
    [`${CONTAINER}.env.[name:GOMAXPROCS].valueFrom`]: 'removed',
    'metadata.labels.example\\.com/team': 'net',
    'spec.template.metadata.labels.example\\.com/team': 'net',
    'metadata.annotations': { note: 'a: b' },
  });
  expect(spec.components.ingressGateways[0].k8s).toEqual({ podDisruptionBudget: { maxUnavailable: 1 } });
});

test.each([
  ['1.18.0', true],
  ['1.24.2', true],
  ['1.29.2', false],
])(
  'high availability on %s gives both workloads pods, spreading and one kind of budget',
  (version, removesMinimum) => {
    const { components, values } = specOf({ highAvailability: { replicas: 3 } }, { version });
    expect([values.pilot.autoscaleMin, values.gateways[GATEWAY].autoscaleMin]).toEqual([3, 3]);
    expect(values.global.defaultPodDisruptionBudget).toBeUndefined();
    for (const { k8s } of [components.pilot, components.ingressGateways[0]]) {
      expect(k8s).toMatchObject({
        hpaSpec: { minReplicas: 3, maxReplicas: 5 },
        podDisruptionBudget: { maxUnavailable: 1 },
      });
      expect(patchesOf(k8s)[0].value).toHaveLength(2);
      expect(JSON.stringify(k8s).includes('{"path":"spec.minAvailable"}')).toBe(removesMinimum);
    }
  },
);

test('an affinity that the API before 1.24 would refuse goes through an overlay', () => {
  const affinity = {
    podAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'z', namespaceSelector: {} }],
    },
  };
  const { k8s } = specOf({ workloads: { istiod: { affinity } } }, { version: '1.22.2' }).components.pilot;
  expect([k8s.affinity, patchesOf(k8s)]).toEqual([
    undefined,
    [{ path: 'spec.template.spec.affinity', value: affinity }],
  ]);
});

test('on OpenShift the ids that charts before 1.20 fix are removed', () => {
  const pilot = (version: string) => specOf({ platform: 'openshift' }, { version }).components.pilot;
  expect(patchesOf(pilot('1.18.0').k8s)).toContainEqual({ path: `${CONTAINER}.securityContext.runAsUser` });
  expect(pilot('1.20.2')).toBeUndefined();
});

test.each<[string, Partial<KnativeConfig>, Partial<IstioSettings>]>([
  [
    'ingress.istio.proxy.resources.requests.cpu',
    { ingress: { istio: { proxy: { resources: { requests: { cpu: 3 } } } } } },
    {},
  ],
  [
    'ingress.istio.proxy.resources',
    { ingress: { istio: { proxy: { resources: { limits: { cpu: 1 } } } } } },
    { install: 'existing' },
  ],
  ['ingress.istio.manifest', { ingress: { istio: { manifest: { source: 'istio.yaml' } } } }, {}],
  ['ingress.istio.version', {}, { version: '1.17.8' }],
  ['ingress.istio.gateway.selector', {}, { gateway: { service: 'edge', selector: {} } }],
  ['ingress.istio.gateway.service', {}, { gateway: { service: 'istiod', selector: { a: 'b' } } }],
  ['ingress.istio.injectNamespaces[0]', {}, { install: 'manifest', injectNamespaces: ['istio-system'] }],
  [
    `workloads.${GATEWAY}.resources.requests.memory`,
    { workloads: { [GATEWAY]: { resources: { requests: { memory: '2Gi' } } } } },
    {},
  ],
  [
    'workloads.istiod.resources.limits.memory',
    { workloads: { istiod: { resources: { limits: { memory: '1Gi' } } } } },
    {},
  ],
  ['workloads.istiod.replicas', { workloads: { istiod: { replicas: 0 } } }, {}],
  [
    'workloads.istiod.disruptionBudget',
    { workloads: { istiod: { disruptionBudget: { maxUnavailable: 1 } } } },
    {},
  ],
])('%s is refused where it cannot work', (path, settings, istio) => {
  expect(istioProblems(...inputs(settings, istio)).map((problem) => formatPath(problem.path))).toEqual([
    path,
  ]);
});

test('a toleration of zero seconds goes through an overlay where istioctl would drop the zero', () => {
  const tolerations = [{ key: 'gone', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 0 }] as any;
  const at = (version: string) =>
    specOf({ workloads: { istiod: { tolerations } } }, { version }).components.pilot.k8s;
  expect(at('1.22.2').tolerations).toBeUndefined();
  expect(patchesOf(at('1.22.2'))).toEqual([{ path: 'spec.template.spec.tolerations', value: tolerations }]);
  expect(at('1.23.6')).toEqual({ tolerations });
});

test('the tolerations for every pod come on top of the one that istiod is published with', () => {
  const tolerations = [{ key: 'dedicated', operator: 'Exists' as const }];
  const at = (version: string) => specOf({ workloads: { '*': { tolerations } } }, { version }).components;
  expect(at('1.22.2').pilot.k8s.tolerations).toEqual([
    { key: 'cni.istio.io/not-ready', operator: 'Exists' },
    ...tolerations,
  ]);
  expect(at('1.22.2').ingressGateways[0].k8s.tolerations).toEqual(tolerations);
  expect(at('1.21.1').pilot.k8s.tolerations).toEqual(tolerations);
});

test("before 1.20 a mirror reaches the proxy through the hub, which is all that istiod's gateway templates take", () => {
  const at = (version: string, flatten = false) =>
    specOf({ registry: { mirrors: { '*': 'm.test/x' }, flatten } }, { version });
  expect(at('1.19.7').hub).toBe('m.test/x/istio');
  expect(at('1.19.7').values.global.proxy.image).toBeUndefined();
  expect(at('1.19.7', true).values.global.proxy.image).toMatch(/^m\.test\/x\/proxyv2-/);
  expect(at('1.20.3').values.global.proxy.image).toBe('m.test/x/istio/proxyv2:1.20.3');
});
