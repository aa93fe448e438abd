import { describe, expect, test } from '@jest/globals';
import { Duration, Lazy, Testing } from 'cdk8s';
import { ConfigMap, EnvValue, ResourceFieldPaths, Secret, ServiceAccount } from 'cdk8s-plus-27';
import { Broker, KnativeApp, KnativeService } from '../../../constructs/index.js';
import { IMAGE, shop } from './support.js';

const SECURE = {
  runAsNonRoot: true,
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};
const REF = { apiVersion: 'serving.knative.dev/v1', kind: 'Service', name: 'shop' };

function synthesized(props: any) {
  const objects = Testing.synth(shop(props).chart);
  const ofKind = (kind: string) => objects.filter((object) => object.kind === kind);
  const [service] = ofKind('Service');
  return { ofKind, service, template: service.spec.template, pod: service.spec.template.spec };
}

test('an image alone gives one Service, which is secure', () => {
  const chart = Testing.chart();
  const app = new KnativeApp(chart, 'shop', { image: IMAGE });
  expect(app.name).toMatch(/^test-shop-[0-9a-f]{8}$/);
  expect(app.service).toBeInstanceOf(KnativeService);
  const container = { image: IMAGE, ports: [{ containerPort: 8080 }], securityContext: SECURE };
  expect(Testing.synth(chart)).toEqual([
    {
      apiVersion: 'serving.knative.dev/v1',
      kind: 'Service',
      metadata: { name: app.name },
      spec: {
        template: {
          metadata: { annotations: {}, labels: {} },
          spec: { automountServiceAccountToken: false, containers: [container] },
        },
      },
    },
  ]);
});

test("it takes cdk8s-plus's objects, or their names", () => {
  const { pod } = synthesized((chart: any) => {
    const secret = new Secret(chart, 'db', { metadata: { name: 'db' } });
    const configMap = ConfigMap.fromConfigMapName(chart, 'settings', 'settings');
    return {
      serviceAccount: new ServiceAccount(chart, 'account', { metadata: { name: 'account' } }),
      imagePullSecrets: [secret, 'registry'],
      envFrom: [secret, configMap],
      env: {
        A: 1,
        B: secret.envValue('b'),
        C: { configMap, key: 'c', optional: true },
        D: EnvValue.fromValue('d'),
        E: EnvValue.fromResource(ResourceFieldPaths.MEMORY_LIMIT, { divisor: '1Mi' }),
        F: Lazy.any({ produce: () => 'f' }),
      },
    };
  });
  expect(pod.serviceAccountName).toBe('account');
  expect(pod.automountServiceAccountToken).toBeUndefined();
  expect(pod.imagePullSecrets).toEqual([{ name: 'db' }, { name: 'registry' }]);
  expect(pod.containers[0].envFrom).toEqual([
    { secretRef: { name: 'db' } },
    { configMapRef: { name: 'settings' } },
  ]);
  expect(pod.containers[0].env).toEqual([
    { name: 'A', value: '1' },
    { name: 'B', valueFrom: { secretKeyRef: { name: 'db', key: 'b' } } },
    { name: 'C', valueFrom: { configMapKeyRef: { name: 'settings', key: 'c', optional: true } } },
    { name: 'D', value: 'd' },
    { name: 'E', valueFrom: { resourceFieldRef: { resource: 'limits.memory', divisor: '1Mi' } } },
    { name: 'F', value: 'f' },
  ]);
});

test('containers share what they both mount, and a claim is writable if one of them writes', () => {
  const { pod } = synthesized({
    volumes: {
      '/logs': { emptyDir: { name: 'logs', sizeLimit: '1Gi' } },
      '/data': { claim: 'data' },
      '/key': { secret: 'a.b', subPath: 'key' },
    },
    sidecars: {
      log: {
        image: IMAGE,
        volumes: {
          '/in': { emptyDir: { name: 'logs' } },
          '/data': { claim: 'data', readOnly: true },
          '/tmp': { emptyDir: { memory: true } },
        },
      },
    },
  });
  expect(pod.volumes).toEqual([
    { name: 'folder-1', emptyDir: { sizeLimit: '1Gi' } },
    { name: 'claim-2', persistentVolumeClaim: { claimName: 'data', readOnly: false } },
    { name: 'secret-3', secret: { secretName: 'a.b' } },
    { name: 'folder-4', emptyDir: { medium: 'Memory' } },
  ]);
  expect(pod.containers[0].volumeMounts[2]).toEqual({
    name: 'secret-3',
    mountPath: '/key',
    subPath: 'key',
    readOnly: true,
  });
  expect(pod.containers[1]).toEqual({
    name: 'log',
    image: IMAGE,
    securityContext: SECURE,
    volumeMounts: [
      { name: 'folder-1', mountPath: '/in' },
      { name: 'claim-2', mountPath: '/data', readOnly: true },
      { name: 'folder-4', mountPath: '/tmp' },
    ],
  });
});

test('scale, timeouts, probes and traffic become the fields and annotations that Knative reads', () => {
  const { service, template, pod } = synthesized({
    port: 9000,
    protocol: 'h2c',
    concurrency: 10,
    resources: { requests: { cpu: 0.5 } },
    scale: { min: 1, max: 5, metric: 'cpu', target: 70, window: Duration.minutes(2) },
    timeouts: { request: Duration.minutes(1), idle: 5, ready: 90 },
    probes: { readiness: { grpc: true }, liveness: { path: '/live', period: 5 }, startup: {} },
    visibility: 'cluster-local',
    revision: 'v2',
    traffic: [{ revision: 'shop-v1', percent: 90 }, { revision: 'v2', percent: 10 }, { tag: 'next' }],
  });
  expect(service.metadata.labels).toEqual({ 'networking.knative.dev/visibility': 'cluster-local' });
  expect(template.metadata.name).toBe('shop-v2');
  expect(template.metadata.annotations).toEqual({
    'autoscaling.knative.dev/class': 'hpa.autoscaling.knative.dev',
    'autoscaling.knative.dev/metric': 'cpu',
    'autoscaling.knative.dev/target': '70',
    'autoscaling.knative.dev/min-scale': '1',
    'autoscaling.knative.dev/max-scale': '5',
    'autoscaling.knative.dev/window': '120s',
    'serving.knative.dev/progress-deadline': '90s',
  });
  expect(pod).toMatchObject({ containerConcurrency: 10, timeoutSeconds: 60, idleTimeoutSeconds: 5 });
  expect(pod.containers[0]).toEqual({
    image: IMAGE,
    securityContext: SECURE,
    ports: [{ name: 'h2c', containerPort: 9000 }],
    resources: { requests: { cpu: '0.5' } },
    name: 'user-container',
    readinessProbe: { grpc: { port: 9000, service: '' }, successThreshold: 1 },
    livenessProbe: { httpGet: { path: '/live' }, periodSeconds: 5 },
    startupProbe: { tcpSocket: { port: 9000 } },
  });
  expect(service.spec.traffic).toEqual([
    { revisionName: 'shop-v1', latestRevision: false, percent: 90 },
    { revisionName: 'shop-v2', latestRevision: false, percent: 10 },
    { latestRevision: true, percent: 0, tag: 'next' },
  ]);
});

test('a named Revision states the defaults that Knative adds only once', () => {
  const log = { image: IMAGE, probes: { readiness: { port: 81, period: 5 } } };
  const { pod } = synthesized({ revision: 'v1', sidecars: { log } });
  expect(pod.containers.map(({ name, readinessProbe }: any) => [name, readinessProbe])).toEqual([
    ['user-container', { tcpSocket: {}, successThreshold: 1 }],
    [
      'log',
      {
        tcpSocket: { port: 81 },
        periodSeconds: 5,
        successThreshold: 1,
        failureThreshold: 3,
        timeoutSeconds: 1,
      },
    ],
  ]);
});

test("a domain comes with its claim, which lacks the chart's namespace", () => {
  const { ofKind } = synthesized({
    domains: ['Shop.example.com', { name: 'b.example.com', tlsSecret: 'tls', claim: false }],
  });
  expect(ofKind('ClusterDomainClaim').map(({ metadata, spec }) => [metadata, spec])).toEqual([
    [{ name: 'shop.example.com' }, { namespace: 'team' }],
  ]);
  expect(ofKind('DomainMapping').map(({ metadata, spec }) => [metadata, spec])).toEqual([
    [{ name: 'shop.example.com', namespace: 'team' }, { ref: REF }],
    [
      { name: 'b.example.com', namespace: 'team' },
      { ref: REF, tls: { secretName: 'tls' } },
    ],
  ]);
});

test('a subscription is a Trigger on the Broker', () => {
  const { ofKind } = synthesized((chart: any) => {
    const broker = new Broker(chart, 'events', {
      metadata: { name: 'events' },
      spec: { delivery: { retry: 3 } },
    });
    return { subscriptions: { orders: { broker, filter: { type: 'order.paid' }, path: '/orders' } } };
  });
  expect(ofKind('Broker')[0].spec).toEqual({ delivery: { retry: 3 } });
  expect(ofKind('Trigger')).toEqual([
    {
      apiVersion: 'eventing.knative.dev/v1',
      kind: 'Trigger',
      metadata: { name: 'shop-orders', namespace: 'team' },
      spec: {
        broker: 'events',
        filter: { attributes: { type: 'order.paid' } },
        subscriber: { ref: REF, uri: '/orders' },
      },
    },
  ]);
});

test("a delivery states Knative's retries, since it replaces the Broker's", () => {
  const { ofKind } = synthesized((chart: any) => {
    const failed = new KnativeApp(chart, 'failed', { image: IMAGE, metadata: { name: 'failed' } });
    const slow = { retry: 0, backoffPolicy: 'linear', backoffDelay: Duration.millis(1500) };
    return {
      subscriptions: {
        a: { broker: 'events', delivery: { deadLetterSink: failed } },
        b: { broker: 'events', delivery: { ...slow, deadLetterSink: 'http://failed.example.com/b' } },
      },
    };
  });
  expect(ofKind('Trigger').map(({ spec }) => spec.delivery)).toEqual([
    {
      retry: 10,
      backoffPolicy: 'exponential',
      backoffDelay: 'PT0.2S',
      deadLetterSink: { ref: { ...REF, name: 'failed' } },
    },
    {
      retry: 0,
      backoffPolicy: 'linear',
      backoffDelay: 'PT1.5S',
      deadLetterSink: { uri: 'http://failed.example.com/b' },
    },
  ]);
});

test("a share's template is the one that its props gave when they were the app's", () => {
  const v1 = {
    image: 'registry.example.com/shop:0',
    env: { A: Lazy.any({ produce: () => 'a' }) },
    volumes: { '/key': { secret: 'key' } },
    scale: { min: 1 },
  };
  const { service, template } = synthesized({
    revision: 'v2',
    args: ['--new'],
    traffic: [{ revision: 'v1', percent: 90, template: v1 }, { percent: 10 }],
  });
  expect(JSON.parse(service.metadata.annotations['cdk8s-knative/revisions'])).toEqual([
    synthesized({ ...v1, revision: 'v1' }).template,
  ]);
  expect(template).toEqual(synthesized({ revision: 'v2', args: ['--new'] }).template);
});

describe('the URL', () => {
  const domain = 'apps.example.com';
  const labelled = { metadata: { name: 'shop', labels: { tier: 'gold' } } };
  const template = { 'domain-template': '{{ .Name }}-{{index .Labels "tier"}}.{{.Domain}}' };

  test.each<[string, object, object | undefined]>([
    ['http://shop.team.apps.example.com', {}, { domain }],
    [
      'https://shop.team.apps.example.com',
      {},
      { domain, tls: { issuer: 'ca', certManager: { install: 'existing' } } },
    ],
    [
      'http://shop.team.gold.example.com',
      labelled,
      { domain, domains: { 'gold.example.com': { selector: { tier: 'gold' } } } },
    ],
    ['http://shop-gold.apps.example.com', labelled, { domain, config: { network: template } }],
    ['http://shop.team.svc.corp.local', {}, { clusterDomain: 'corp.local' }],
    ['http://shop.team.svc.cluster.local', { visibility: 'cluster-local' }, undefined],
    ['https://shop.example.com', { domains: [{ name: 'shop.example.com', tlsSecret: 'tls' }] }, undefined],
  ])('is %s', (url, props, install) => {
    expect(shop(props, install).app.url).toBe(url);
  });

  test('of a tag has the tag in front', () => {
    const { app } = shop({ traffic: [{ percent: 100, tag: 'canary' }] }, { domain });
    expect(app.tagUrl('canary')).toBe('http://canary-shop.team.apps.example.com');
    expect(() => app.tagUrl('canery')).toThrow('did you mean "canary"?');
  });

  test('is never guessed', () => {
    expect(() => shop().app.url).toThrow('the App has no Knative so far');
    expect(() => shop({}, { domain: 'sslip.io' }).app.url).toThrow("follows from the gateway's address");
  });

  test('that a later Knative made wrong is refused, and a lazy one is right', () => {
    const early = shop();
    expect(early.app.clusterUrl).toBe('http://shop.team.svc.cluster.local');
    early.addKnative({ clusterDomain: 'corp.local' });
    expect(early.app.node.validate()).toEqual([
      expect.stringContaining('now http://shop.team.svc.corp.local'),
    ]);

    const lazy: any = shop({ env: { SELF: Lazy.any({ produce: () => lazy.app.url }) } }, { domain });
    expect(Testing.synth(lazy.chart)[0].spec.template.spec.containers[0].env).toEqual([
      { name: 'SELF', value: 'http://shop.team.apps.example.com' },
    ]);
  });
});
