import { describe, expect, test } from '@jest/globals';
import { liveKeyComplaints } from '../../../../core/config-keys/index.js';
import { explainMapping } from '../../../../installer/checks/doctor/routes.js';
import { servingReferences } from '../../../../installer/checks/rules/serving-references.js';

describe("a live ConfigMap's keys", () => {
  const complaints = (name: string, data: Record<string, string>, version = '1.22.0') =>
    liveKeyComplaints(name, data, version).map(({ message, remedy }) => `${message}; ${remedy}`);

  test.each([
    [
      'config-observability',
      { 'metrics.backend-destination': 'prometheus' },
      /removed in 1.19.*metrics-protocol/,
    ],
    [
      'config-deployment',
      { queueSidecarImage: 'r.example/a', 'queue-sidecar-image': 'r.example/b' },
      /^an older name of "queue-sidecar-image", which has another value/,
    ],
    ['config-autoscaler', { 'max-scael': '3' }, /did you mean "max-scale"\?$/],
    ['config-network', { 'max-scale': '3' }, /belongs to config-autoscaler/],
    ['config-features', { 'multi-container': 'true' }, /not allowed; use .*enabled/],
    ['config-network', { 'autocreate-cluster-domain-claims': 'yes' }, /not allowed; use true or false/],
    ['config-autoscaler', { 'max-scale': 'hush' }, /^its value is not allowed; use a whole number[^h]*$/],
  ])('%s %j', (name, data, expected) => {
    expect(complaints(name, data)).toEqual([expect.stringMatching(expected)]);
  });

  test('pass in any spelling that Knative reads', () => {
    const data = {
      _example: 'x',
      'ingress.class': 'a',
      'external-domain-tls': 'Enabled',
      'internal-encryption': 'False',
    };
    expect(complaints('config-network', data)).toEqual([]);
    expect(complaints('config-network', data, '1.11.2')).toEqual([expect.stringContaining('came in 1.12')]);
  });
});

describe('the references of a live configuration', () => {
  function targets(data: Record<string, object>, knative: object = {}, accounts: any[] = []) {
    const configMaps: any = Object.entries(data).map(([name, data]) => ({
      metadata: { name: `config-${name}` },
      data,
    }));
    const found: any = { namespace: 'kn', version: '1.22.0', deployments: [], ...knative };
    return servingReferences({ knative: found, configMaps, accounts }).map(
      ({ to: { kind, metadata } }) =>
        `${kind} ${[metadata.namespace, metadata.name].filter(Boolean).join('/')}`,
    );
  }
  const tls = { 'external-domain-tls': 'Enabled' };

  test.each([
    [{ network: tls, certmanager: { issuerRef: 'kind: ClusterIssuer\nname: le' } }, ['ClusterIssuer le']],
    [{ network: { 'system-internal-tls': 'enabled' } }, ['ClusterIssuer knative-selfsigned-issuer']],
    [{ certmanager: { issuerRef: '{name: unused}' } }, []],
    [{ network: tls, certmanager: { issuerRef: '{kind: Issuer, name: own}' } }, []],
    [
      { network: { ...tls, 'certificate-class': 'net-http01.certificate' } },
      ['Deployment kn/net-http01-controller'],
    ],
    [{ deployment: { 'runtime-class-name': '"": {}\ngvisor: {}' } }, ['RuntimeClass gvisor']],
    [{ deployment: { 'runtime-class-name': '{' } }, []],
    [
      { observability: { 'tracing-protocol': 'grpc', 'tracing-endpoint': 'http://me:pw@otel.obs.svc:4317' } },
      ['Service obs/otel'],
    ],
    [{ observability: { 'metrics-protocol': 'grpc', 'metrics-endpoint': 'otel.example.com:4317' } }, []],
    [{ observability: { 'tracing-endpoint': 'otel.obs.svc:4317' } }, []],
  ])('of Serving: %j', (data, expected) => {
    expect(targets(data)).toEqual(expected);
  });

  test("before 1.19, the collector is Zipkin's", () => {
    const tracing = { backend: 'zipkin', 'zipkin-endpoint': 'http://zipkin.obs.svc.cluster.local:9411/api' };
    expect([targets({ tracing }, { version: '1.18.0' }), targets({ tracing })]).toEqual([
      ['Service obs/zipkin'],
      [],
    ]);
  });

  test.each([
    ['istio', {}, ['Gateway kn/knative-ingress-gateway', 'Gateway kn/knative-local-gateway']],
    [
      'istio',
      { 'gateway.edge.gw': 'in.edge.svc.cluster.local', 'local-gateway.mesh': 'mesh' },
      ['Gateway edge/gw', 'Service edge/in'],
    ],
    [
      'istio',
      {
        'external-gateways': '[{name: gw, namespace: edge, service: in.edge.svc}]',
        'local-gateway.own': 'x',
      },
      ['Gateway edge/gw', 'Service edge/in', 'Gateway kn/own'],
    ],
    [
      'kourier',
      {
        'cluster-cert-secret': 'a',
        'certs-secret-name': 'b',
        'certs-secret-namespace': 'tls',
        'extauthz-host': 'auth.sso.svc:80',
      },
      ['Secret kn/a', 'Secret tls/b', 'Service sso/auth'],
    ],
    ['kourier', { 'cluster-cert-secret': '', 'certs-secret-name': '' }, []],
    ['contour', { 'default-tls-secret': 'tls/wildcard' }, ['Secret tls/wildcard']],
  ])('of %s: %j', (provider, data, expected) => {
    expect(targets({ [provider]: data }, { provider })).toEqual(expected);
  });

  test('of a Deployment, but for the optional ones', () => {
    const spec = {
      serviceAccountName: 'controller',
      priorityClassName: 'high',
      volumes: [
        { secret: { secretName: 'ca' } },
        { secret: { secretName: 'maybe', optional: true } },
        { emptyDir: {} },
      ],
      containers: [
        {
          env: [{ valueFrom: { configMapKeyRef: { name: 'env' } } }],
          envFrom: [{ secretRef: { name: 'proxy' } }],
        },
      ],
    };
    const deployments = [{ metadata: { name: 'controller', namespace: 'kn' }, spec: { template: { spec } } }];
    const accounts = [{ metadata: { name: 'controller' }, imagePullSecrets: [{ name: 'pull' }] }];
    expect(targets({}, { deployments }, accounts)).toEqual([
      'Secret kn/pull',
      'Secret kn/ca',
      'ConfigMap kn/env',
      'Secret kn/proxy',
      'PriorityClass high',
    ]);
  });
});

describe('a DomainMapping that is not Ready', () => {
  const why = (conditions: object[], claims?: Record<string, string>) => {
    const mapping: any = {
      apiVersion: 'serving.knative.dev/v1beta1',
      metadata: { namespace: 'shop', name: 'a.example.com' },
      status: { conditions },
    };
    return explainMapping(mapping, claims && new Map(Object.entries(claims))).why;
  };
  const waiting = { type: 'IngressReady', status: 'Unknown', reason: 'IngressNotConfigured' };
  const claimed = {
    type: 'DomainClaimed',
    status: 'False',
    reason: 'DomainAlreadyClaimed',
    message: 'in use',
  };

  test("tells a missing claim from another namespace's, which Knative words alike", () => {
    expect(why([waiting, claimed], {})).toContain('no ClusterDomainClaim');
    expect(why([waiting, claimed], { 'a.example.com': 'blog' })).toContain('to the namespace blog');
    expect(why([waiting, claimed])).toBe('DomainAlreadyClaimed: in use');
  });

  test('says so when it has no condition', () => {
    expect(why([])).toBe('the controller has not reconciled it');
  });
});
