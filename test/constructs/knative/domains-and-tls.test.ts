import { describe, expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { synthesized } from '../../support/synth.js';

describe('domains', () => {
  test('the default one is an empty key, and the others carry their selectors', async () => {
    const { find, warnings } = await synthesized(
      'version: 1.22\ndomain: a.example.com\ndomains: {b.example.com: {selector: {public: "true"}}}',
    );
    const { data } = find('ConfigMap', 'config-domain');
    expect(data['a.example.com']).toBe('');
    expect(load(data['b.example.com'])).toEqual({ selector: { public: 'true' } });
    expect(warnings).toEqual([]);
  });

  test('with none, synth says where Services can be reached', async () => {
    expect((await synthesized('version: 1.22')).warnings).toEqual([
      expect.stringContaining('only inside the cluster'),
    ]);
  });

  test.each([
    ['[192.0.2.10, 192.0.2.11]', '192.0.2.10.sslip.io'],
    ['["2001:db8::"]', '2001-db8--0.sslip.io'],
  ])('sslip.io is computed from the externalIPs %s', async (addresses, domain) => {
    const { find, settings } = await synthesized(
      `version: 1.22\ndomain: sslip.io\ningress: {service: {externalIPs: ${addresses}}}`,
    );
    expect(find('ConfigMap', 'config-domain').data).toEqual({ [domain]: '' });
    expect(settings.domain).toBe(domain);
  });

  test('sslip.io is left to apply when only a load balancer will have the address', async () => {
    const { find, settings } = await synthesized('version: 1.22\ndomain: sslip.io');
    expect(find('ConfigMap', 'config-domain').data ?? {}).toEqual({});
    expect(settings.domain).toBe('sslip.io');
  });

  test("a cluster domain reaches Knative's programs, and not Envoy", async () => {
    const { find } = await synthesized(
      'version: 1.22\nclusterDomain: corp.local\ningress: {provider: kourier}',
    );
    const variable = { name: 'CLUSTER_DOMAIN', value: 'corp.local' };
    const envOf = (name: string) => find('Deployment', name).spec.template.spec.containers[0].env ?? [];
    for (const name of ['activator', 'autoscaler', 'controller', 'webhook', 'net-kourier-controller']) {
      expect(envOf(name)).toContainEqual(variable);
    }
    expect(envOf('3scale-kourier-gateway')).not.toContainEqual(variable);
  });
});

describe('TLS', () => {
  const withTls = (version: string, tls: string) =>
    synthesized(`version: ${version}\ndomain: a.example.com\ntls: ${tls}`);

  test.each([
    ['1.11', 'auto-tls', true],
    ['1.12', 'external-domain-tls', true],
    ['1.14', 'external-domain-tls', true],
    ['1.15', 'external-domain-tls', false],
    ['1.23', 'external-domain-tls', false],
  ])('at %s sets %s; net-certmanager: %s', async (version, key, hasAddOn) => {
    const { find } = await withTls(version, '{issuer: ours, redirect: true}');
    expect(find('ConfigMap', 'config-network').data).toEqual({
      [key]: 'Enabled',
      'http-protocol': 'Redirected',
      'ingress-class': 'istio.ingress.networking.knative.dev',
    });
    expect(load(find('ConfigMap', 'config-certmanager').data.issuerRef)).toEqual({
      kind: 'ClusterIssuer',
      name: 'ours',
    });
    expect(find('Deployment', 'net-certmanager-controller') !== undefined).toBe(hasAddOn);
    expect(find('ClusterIssuer', 'ours')).toBeUndefined();
  });

  test('an issuer is created for ACME or self-signing', async () => {
    const acme = (await withTls('1.22', '{issuer: le, acme: {email: a@example.com}}')).find(
      'ClusterIssuer',
      'le',
    );
    expect(acme.spec.acme).toMatchObject({
      email: 'a@example.com',
      solvers: [{ http01: { ingress: { class: 'istio' } } }],
    });
    expect(
      (await withTls('1.22', '{selfSigned: true}')).find('ClusterIssuer', 'knative-issuer').spec,
    ).toEqual({ selfSigned: {} });
  });

  test('HTTP01 brings its controller and certificate class', async () => {
    const { find } = await withTls(
      '1.12',
      '{provider: http01, acme: {server: "https://acme.example.com/d"}}',
    );
    expect(find('Deployment', 'net-http01-controller').spec.template.spec.containers[0].args).toContain(
      'https://acme.example.com/d',
    );
    expect(find('ClusterIssuer', 'knative-issuer')).toBeUndefined();
    expect(find('ConfigMap', 'config-network').data['certificate-class']).toBe(
      'net-http01.certificate.networking.knative.dev',
    );
  });
});
