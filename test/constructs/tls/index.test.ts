import { describe, expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { join } from 'node:path';
import { differencesOf } from '../../../installer/knative/plan/types.js';
import { ROOT } from '../../support/files.js';
import { actionsOf, afterApply, installationOf, planFor } from '../../support/survey.js';
import { problemsOf, synthesized } from '../../support/synth.js';

const yamlOf = (config: object) =>
  JSON.stringify({
    version: '1.22',
    domain: 'apps.example.com',
    ingress: { provider: 'kourier' },
    ...config,
  });
const built = async (config: object) => {
  const synthesis = await synthesized(yamlOf(config));
  return { ...synthesis, network: synthesis.find('ConfigMap', 'config-network').data };
};
const ISTIO = { istio: { install: 'existing' } };
const CONTOUR = { provider: 'contour', contour: { install: 'existing' } };
const acme = { email: 'a@example.com' };
const ISSUER = 'knative-selfsigned-issuer';

describe('tls.secret', () => {
  const tls = { secret: 'own', redirect: true };

  test.each(['1.11', '1.22'])('with Kourier %s, it needs nothing of cert-manager', async (version) => {
    const { find, network, objects, settings } = await built({ version, tls });
    expect(network).toEqual({
      'default-external-scheme': 'https',
      'domain-template': '{{.Name}}-{{.Namespace}}.{{.Domain}}',
      'http-protocol': 'Redirected',
      'ingress-class': 'kourier.ingress.networking.knative.dev',
    });
    expect(
      find('Deployment', 'net-kourier-controller').spec.template.spec.containers[0].env.slice(0, 2),
    ).toEqual([
      { name: 'CERTS_SECRET_NAMESPACE', value: 'kourier-system' },
      { name: 'CERTS_SECRET_NAME', value: 'own' },
    ]);
    expect(objects.filter(({ apiVersion }) => apiVersion.startsWith('cert-manager.io'))).toEqual([]);
    expect(settings.tls).toBeUndefined();
  });

  test("Istio's Gateway serves it and redirects, and Knative does not", async () => {
    const { find, network } = await built({ ingress: ISTIO, tls });
    expect(find('Gateway', 'knative-ingress-gateway').spec.servers).toMatchObject([
      { port: { number: 80 }, tls: { httpsRedirect: true } },
      { port: { number: 443, protocol: 'HTTPS' }, tls: { mode: 'SIMPLE', credentialName: 'own' } },
    ]);
    expect(network['http-protocol']).toBe('Enabled');
  });

  test('Contour gets it as the default, delegated to every namespace', async () => {
    const { find } = await built({ ingress: CONTOUR, tls });
    expect(find('ConfigMap', 'config-contour').data).toEqual({
      'default-tls-secret': 'contour-external/own',
    });
    expect(find('TLSCertificateDelegation', 'knative-default-certificate', 'contour-external').spec).toEqual({
      delegations: [{ secretName: 'own', targetNamespaces: ['*'] }],
    });
  });

  test.each(['domain-template', 'domainTemplate'])('a given %s stays', async (key) => {
    const { network } = await built({ tls, config: { network: { [key]: '{{.Name}}.{{.Domain}}' } } });
    expect(Object.values(network).filter((value: any) => value.includes('{{'))).toEqual([
      '{{.Name}}.{{.Domain}}',
    ]);
  });
});

test('a DNS-01 solver is passed as it is, and wildcards leave the system namespaces out', async () => {
  const dns01 = { route53: { hostedZoneID: 'Z1', region: 'eu-west-1' } };
  const { find, network } = await built({ tls: { acme: { ...acme, dns01 }, wildcard: true } });
  expect(find('ClusterIssuer', 'knative-issuer').spec.acme.solvers).toEqual([{ dns01 }]);
  expect((load(network['namespace-wildcard-cert-selector']) as any).matchExpressions[1]).toMatchObject({
    operator: 'NotIn',
    values: expect.arrayContaining(['kube-system', 'knative-serving', 'kourier-system']),
  });
});

test('HTTP-01 solvers run where every pod does', async () => {
  const every = { nodeSelector: { pool: 'a' } };
  const { find } = await built({ tls: { acme }, workloads: { '*': every } });
  expect(find('ClusterIssuer', 'knative-issuer').spec.acme.solvers[0].http01.ingress.podTemplate).toEqual({
    spec: every,
  });
});

describe('HTTP-01 solvers', () => {
  const registry = { pullSecrets: ['login'] };
  const podOf = (issuer) => issuer.spec.acme.solvers[0].http01.ingress.podTemplate?.spec;

  test('get the pull secrets, also those of an issuer in manifests', async () => {
    const ingress = { podTemplate: { spec: { imagePullSecrets: [{ name: 'mine' }] } } };
    const own = {
      apiVersion: 'cert-manager.io/v1',
      kind: 'Issuer',
      metadata: { name: 'own' },
      spec: { acme: { solvers: [{ http01: { ingress } }, { dns01: {} }] } },
    };
    const { find } = await built({ tls: { acme }, registry, manifests: [own] });
    expect(podOf(find('ClusterIssuer', 'knative-issuer'))).toEqual({ imagePullSecrets: [{ name: 'login' }] });
    expect(podOf(find('Issuer', 'own')).imagePullSecrets).toEqual([{ name: 'mine' }, { name: 'login' }]);
    expect(find('Issuer', 'own').spec.acme.solvers[1]).toEqual({ dns01: {} });
  });

  test('get none from a cert-manager that would refuse the field', async () => {
    const old = await built({ version: '1.11', tls: { acme }, registry });
    expect(podOf(old.find('ClusterIssuer', 'knative-issuer'))).toBeUndefined();
    expect(old.warnings.join()).toContain('cert-manager 1.8.0 gives its HTTP-01 solvers no pull secret');
    const newer = await built({
      version: '1.11',
      tls: { acme, certManager: { version: '1.12.0' } },
      registry,
    });
    expect(podOf(newer.find('ClusterIssuer', 'knative-issuer')).imagePullSecrets).toHaveLength(1);
  });
});

describe('with Gateway API', () => {
  const ingress = { provider: 'gateway-api', gatewayApi: { external: 'edge/public' } };
  const certManager = {
    install: 'manifest',
    manifest: { source: join(ROOT, 'test/fixtures/cert-manager.yaml') },
  };
  const argsOf = ({ find }) => find('Deployment', 'cert-manager').spec.template.spec.containers[0].args ?? [];

  test('cert-manager routes an HTTP-01 challenge itself', async () => {
    const output = await built({ ingress, tls: { acme, certManager }, registry: { pullSecrets: ['login'] } });
    const gatewayHTTPRoute = {
      parentRefs: [{ kind: 'Gateway', namespace: 'edge', name: 'public' }],
      podTemplate: { spec: { imagePullSecrets: [{ name: 'login' }] } },
    };
    expect(output.find('ClusterIssuer', 'knative-issuer').spec.acme.solvers).toEqual([
      { http01: { gatewayHTTPRoute } },
    ]);
    expect(argsOf(output)).toContain('--enable-gateway-api');
  });

  test.each([{ selfSigned: true }, { acme: { ...acme, dns01: { cloudflare: {} } } }])(
    'and needs no flag for %j',
    async (tls) => {
      expect(argsOf(await built({ ingress, tls: { ...tls, certManager } }))).not.toContain(
        '--enable-gateway-api',
      );
    },
  );
});

describe('TLS inside the cluster', () => {
  const raw = { network: { 'system-internal-tls': true } };

  test.each([
    [{}, 1],
    [{ tls: { secret: 'own' } }, 1],
    [{ tls: { internal: true, selfSigned: true } }, 1],
    [{ tls: { selfSigned: true } }, 0],
    [{ config: { network: { 'external-domain-tls': true } } }, 0],
  ])(
    "Knative's request for its certificate is left out where it could never be Ready: %j",
    async (config, count) => {
      const { objects } = await built(config);
      expect(objects.filter(({ metadata }) => metadata.name === 'routing-serving-certs')).toHaveLength(count);
    },
  );

  test('stands alone, with no domain and nothing for outside names', async () => {
    const { network, find } = await built({ domain: undefined, tls: { internal: true } });
    expect(network).toEqual({
      'cluster-local-domain-tls': 'Enabled',
      'system-internal-tls': 'Enabled',
      'ingress-class': expect.any(String),
    });
    expect(find('ClusterIssuer', ISSUER).spec).toEqual({ ca: { secretName: 'knative-selfsigned-ca' } });
    expect(find('Certificate', 'knative-selfsigned-ca', 'cert-manager').spec).toMatchObject({
      isCA: true,
      privateKey: { rotationPolicy: 'Never' },
    });
    expect(find('ConfigMap', 'knative-trust-bundle').metadata.labels).toHaveProperty([
      'networking.knative.dev/trust-bundle',
    ]);
  });

  test.each([
    { tls: { internal: true } },
    { config: raw },
    {
      config: { network: { 'cluster-local-domain-tls': 'enabled' } },
      domain: 'example.com',
      tls: { issuer: 'mine' },
    },
    { domain: 'example.com', tls: { issuer: ISSUER } },
  ])('the step from 1.14 keeps the CA: %j', async (config) => {
    const before = afterApply(await installationOf({ ...config, version: '1.14' }));
    const plan = await planFor(await installationOf({ ...config, version: '1.15' }), before);
    expect(actionsOf(differencesOf(plan)).filter((action) => action.includes('selfsigned'))).toEqual([
      'update ClusterIssuer/selfsigned-cluster-issuer',
      `update ClusterIssuer/${ISSUER}`,
      'update Certificate/knative-selfsigned-ca',
    ]);
  });

  test.each([
    { config: { ...raw, certmanager: { systemInternalIssuerRef: 'kind: ClusterIssuer\nname: mine' } } },
    {
      config: raw,
      manifests: [{ apiVersion: 'cert-manager.io/v1', kind: 'ClusterIssuer', metadata: { name: ISSUER } }],
    },
    { config: raw, version: '1.13' },
  ])('no CA comes where none is asked for: %j', async (config) => {
    expect((await built(config)).find('Certificate', 'knative-selfsigned-ca')).toBeUndefined();
  });

  test('the raw key with Istio is warned of', async () => {
    expect((await built({ ingress: ISTIO, config: raw })).warnings.join()).toContain(
      'no request will arrive',
    );
  });
});

test.each([
  [{ tls: { secret: 'a', acme } }, /tls.acme.*none is issued/s],
  [
    { tls: { acme, certManager: { version: '1.15.0' } }, ingress: { provider: 'gateway-api' } },
    /needs cert-manager 1.16/,
  ],
  [{ tls: { secret: 'a' }, domain: undefined }, /needs a domain/],
  [{ tls: { secret: 'a', redirect: true }, ingress: { provider: 'gateway-api' } }, /writes no redirect/],
  [
    { tls: { secret: 'a' }, ingress: ISTIO, config: { network: { 'http-protocol': 'redirected' } } },
    /use "tls.redirect"/,
  ],
  [
    { tls: { secret: 'a' }, config: { kourier: { 'certs-secret-name': 'b' } } },
    /conflicts with "tls.secret"/,
  ],
  [{ tls: { acme, wildcard: true } }, /HTTP-01 challenge cannot prove a wildcard/],
  [
    { tls: { acme }, config: { network: { 'namespace-wildcard-cert-selector': '{}' } } },
    /cannot prove a wildcard/,
  ],
  [
    {
      tls: { issuer: 'a', wildcard: true },
      config: { network: { 'domain-template': '{{.Name}}-{{.Namespace}}.{{.Domain}}' } },
    },
    /whole first label/,
  ],
  [{ version: '1.12', tls: { provider: 'http01', acme: { dns01: { a: 1 } } } }, /dns01.*does not use this/s],
  [{ tls: { internal: true }, ingress: ISTIO }, /cannot speak TLS.*mtls: STRICT/s],
  [{ tls: { internal: true }, ingress: CONTOUR, version: '1.14' }, /only from 1.15/],
  [{ tls: { internal: true, redirect: true } }, /needs an issuer/],
])('%j is refused', async (config, expected) => {
  expect((await problemsOf(yamlOf(config))).join('\n')).toMatch(expected);
});
