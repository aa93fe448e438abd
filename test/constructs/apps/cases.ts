const scaling = (annotations: object) => ({
  podMetadata: {
    annotations: Object.fromEntries(
      Object.entries(annotations).map(([name, value]) => [`autoscaling.knative.dev/${name}`, value]),
    ),
  },
});
const annotation = (name: string) => `podMetadata.annotations["autoscaling.knative.dev/${name}"]`;
const sidecar = (props: object) => ({ sidecars: { log: { image: 'example.com/log:1', ...props } } });

/** Props that no install takes, and the prop that the one problem names. */
export const REFUSED: [string, object][] = [
  ['scale.min', { scale: { min: 3, max: 2 } }],
  ['scale.target', { scale: { target: 0 } }],
  ['scale.target', { concurrency: 5, scale: { target: 6 } }],
  ['scale.utilization', { scale: { utilization: 0.7 } }],
  ['scale.window', { scale: { window: 5 } }],
  ['scale.downDelay', { scale: { downDelay: 3601 } }],
  ['scale.downDelay', { scale: { metric: 'cpu', downDelay: 60 } }],
  ['scale.metric', { scale: { metric: 'memory' } }],
  ['scale.min', { scale: { metric: 'cpu', min: 0 } }],
  [annotation('min-scal'), scaling({ 'min-scal': '1' })],
  [annotation('minScale'), { ...scaling({ minScale: '1' }), scale: { min: 2 } }],
  [annotation('min-scale'), { ...scaling({ 'min-scale': '1' }), scale: { min: 2 } }],
  [annotation('min-scale'), scaling({ 'min-scale': '1.0' })],
  [annotation('class'), scaling({ class: 'hpa.knative.dev' })],
  [annotation('metric'), scaling({ metric: 'cpu' })],
  [annotation('activation-scale'), scaling({ 'activation-scale': '1' })],
  [annotation('activation-scale'), { ...scaling({ 'activation-scale': '5' }), scale: { max: 4 } }],
  [annotation('panic-threshold-percentage'), scaling({ 'panic-threshold-percentage': '100' })],
  [annotation('target-burst-capacity'), scaling({ 'target-burst-capacity': '-2' })],
  ...[
    'autoscaling.knative.io/min-scale',
    'serving.knative.dev/progres-deadline',
    'networking.knative.dev/ingress-class',
    'queue.sidecar.serving.knative.dev/resource-percentage',
  ].map((name): [string, object] => [
    `podMetadata.annotations["${name}"]`,
    { podMetadata: { annotations: { [name]: '1' } } },
  ]),
  ...['autoscaling.knative.dev/min-scale', 'serving.knative.dev/rollout-duration'].map(
    (name): [string, object] => [
      `metadata.annotations["${name}"]`,
      { metadata: { name: 'shop', annotations: { [name]: '1' } } },
    ],
  ),
  ['traffic', { traffic: [{ percent: 90 }, { revision: 'v1', percent: 5 }] }],
  ['traffic[1].tag', { traffic: [{ percent: 100, tag: 'a' }, { tag: 'a' }] }],
  ['traffic[0].tag', { traffic: [{ percent: 100, tag: '1a' }] }],
  ['traffic[0].tag', { traffic: [{ percent: 100, tag: 'a'.repeat(60) }] }],
  ['metadata.name', { metadata: { name: '1shop' } }],
  ['revision', { revision: 'a'.repeat(60) }],
  ['image', { image: 'example.com/Shop' }],
  ['port', { port: 9090 }],
  ['env.PORT', { env: { PORT: 80 } }],
  ['sidecars.log.env.K_SERVICE', sidecar({ env: { K_SERVICE: 'x', PORT: 81 } })],
  ['sidecars.queue-proxy', { sidecars: { 'queue-proxy': { image: 'example.com/log:1' } } }],
  ['sidecars.log.probes.readiness', sidecar({ probes: { readiness: { path: '/' } } })],
  ['probes.readiness', { probes: { readiness: { path: '/', timeout: 2 } } }],
  ['volumes["/dev/"]', { volumes: { '/dev/': { emptyDir: {} } } }],
  ['volumes["/a/"]', { volumes: { '/a': { emptyDir: {} }, '/a/': { secret: 's' } } }],
  ['volumes["/a"].readOnly', { volumes: { '/a': { secret: 's', readOnly: false } } }],
  ['resources.requests.cpu', { resources: { requests: { cpu: 2 }, limits: { cpu: '500m' } } }],
  ['resources.limits.memroy', { resources: { limits: { memroy: '1Gi' } } }],
  ['resources.limits.memory', { resources: { limits: { memory: '256m' } } }],
  ['securityContext', { securityContext: { user: 0 } }],
  ['timeouts.responseStart', { timeouts: { request: 10, responseStart: 20 } }],
  ['tolerations[0]', { tolerations: [{ key: 'a', operator: 'Exists', value: 'b' }] }],
  ['domains[0]', { domains: ['shop'] }],
  ['domains[0]', { domains: ['shop.team.svc.cluster.local'] }],
  ['domains[1]', { domains: ['shop.example.com', 'Shop.example.com.'] }],
];

const features = (...flags: string[]) => ({
  config: { features: Object.fromEntries(flags.map((flag) => [flag, 'enabled'])) },
});

/** Props that a plain install refuses, the prop that is named, and the keys with which it takes them. */
export const NEEDS_KEYS: [string, object, any][] = [
  [
    'scale.metric',
    { scale: { metric: 'cpu', target: 70 }, resources: { requests: { cpu: 1 } } },
    { extensions: { hpa: true } },
  ],
  [
    'scale.initial',
    { scale: { initial: 0 } },
    { config: { autoscaler: { 'allow-zero-initial-scale': true } } },
  ],
  [
    'concurrency',
    { concurrency: 1001 },
    { config: { defaults: { 'container-concurrency-max-limit': 1001 } } },
  ],
  [
    'timeouts.request',
    { timeouts: { request: 601 } },
    { config: { defaults: { 'max-revision-timeout-seconds': 601 } } },
  ],
  ['nodeSelector', { nodeSelector: { disk: 'ssd' } }, features('kubernetes.podspec-nodeselector')],
  ['tolerations', { tolerations: [{ operator: 'Exists' }] }, features('kubernetes.podspec-tolerations')],
  ['fsGroup', { fsGroup: 2000 }, features('kubernetes.podspec-securitycontext')],
  [
    'volumes["/data"]',
    { volumes: { '/data': { claim: 'data', readOnly: true } } },
    features('kubernetes.podspec-persistent-volume-claim'),
  ],
  [
    'volumes["/data"]',
    { volumes: { '/data': { claim: 'data' } } },
    features('kubernetes.podspec-persistent-volume-claim', 'kubernetes.podspec-persistent-volume-write'),
  ],
  [
    'env.NODE',
    { env: { NODE: { valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } } } } },
    features('kubernetes.podspec-fieldref'),
  ],
  [
    'securityContext.capabilities',
    { securityContext: { capabilities: ['NET_BIND_SERVICE'] } },
    features('kubernetes.containerspec-addcapabilities'),
  ],
  [
    'sidecars.log.probes',
    sidecar({ probes: { liveness: { port: 81 } } }),
    features('multi-container-probing'),
  ],
];
