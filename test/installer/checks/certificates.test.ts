import { expect, test } from '@jest/globals';
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ofKind } from '../../../core/manifest.js';
import { challengeRoute, internalCa, wildcardIssuer } from '../../../installer/addons/cert-manager/checks.js';
import { tlsSecret } from '../../../installer/checks/preflight/certificates.js';
import { judgeCertificate, sampleHosts } from '../../../installer/checks/shared/tls-secret.js';
import { publicPartOf } from '../../../installer/kube/certificates.js';
import { ROOT } from '../../support/files.js';
import { installationOf } from '../../support/survey.js';

// For *.apps.example.com, with the common name other.example.com.
const PEM = readFileSync(join(ROOT, 'test/fixtures/wildcard.crt'), 'utf8');
const { validFrom, validTo } = new X509Certificate(PEM);
const [FROM, TO, DAY] = [Date.parse(validFrom), Date.parse(validTo), 86_400_000];
const KEY = '-----BEGIN PRIVATE KEY-----\nnot-a-key\n-----END PRIVATE KEY-----\n';
const NAME = { namespace: 'gateway', name: 'own' };
const partOf = (files: Record<string, string>) =>
  publicPartOf({
    data: Object.fromEntries(Object.entries(files).map(([name, text]) => [name, btoa(text)])),
  } as any);
const WHOLE = partOf({ 'tls.crt': KEY + PEM.replaceAll('\n', '\r\n'), 'tls.key': KEY });
const COVERED = 'shop-default.apps.example.com';

test('the public part holds no key, even one that was pasted beside the certificate', () => {
  expect(WHOLE).toEqual({ chain: [PEM.trim().replaceAll('\n', '\r\n')], hasKey: true });
});

test.each([
  [WHOLE, [COVERED], FROM, 'pass', /covers the names/],
  [WHOLE, ['shop.default.apps.example.com'], FROM, 'fail', /does not cover/],
  [WHOLE, [COVERED, 'other.example.com'], FROM, 'warn', /such as other.example.com$/],
  [WHOLE, [COVERED], TO - 13 * DAY, 'warn', /expires on/],
  [WHOLE, [COVERED], TO + 1, 'fail', /expired on/],
  [WHOLE, [COVERED], FROM - 1, 'fail', /valid only from/],
  [partOf({ 'tls.crt': PEM }), [], FROM, 'fail', /no tls.key/],
  [partOf({ 'tls.crt': KEY }), [], FROM, 'fail', /no PEM certificate/],
  [undefined, [], FROM, 'fail', /does not exist/],
])('a certificate is judged: %#', (part, hosts, now, status, message) => {
  expect(judgeCertificate(NAME, part, hosts, now)).toMatchObject({
    status,
    message: expect.stringMatching(message),
  });
});

test.each([
  [undefined, ['shop-a.example.com', 'shop-b.example.com']],
  ['{{ .Name }}.{{ .Domain }}', ['shop.example.com']],
  ['{{.Name}}.{{index .Labels "x"}}.{{.Domain}}', []],
])('the names follow the template %s', async (template, hosts) => {
  const config = template && { network: { 'domain-template': template } };
  const { objects } = await installationOf({ domain: 'example.com', tls: { secret: 'own' }, config });
  expect(sampleHosts(ofKind(objects, 'ConfigMap'), ['a', 'b'])).toEqual(hosts);
});

const outcome = async (check: any, config: object, snapshot: object) =>
  check.run({ ...(await installationOf({ domain: 'apps.example.com', ...config })), snapshot });

test.each([
  [{ acme: { solvers: [{ http01: {} }] } }, 'fail'],
  [{ acme: { solvers: [{ http01: {} }, { dns01: {} }] } }, 'pass'],
  [{ ca: {} }, 'pass'],
])('wildcards from the issuer %j', async (spec, status) => {
  const list = async () => [{ metadata: { name: 'mine' }, spec }];
  expect(await outcome(wildcardIssuer, { tls: { issuer: 'mine', wildcard: true } }, { list })).toMatchObject({
    status,
  });
});

test.each([
  [{ ingress: {} }, ['--enable-gateway-api'], 'fail', /would be renewed/],
  [{ gatewayHTTPRoute: {} }, ['--v=2'], 'fail', /lacks --enable-gateway-api/],
  [{ gatewayHTTPRoute: {} }, ['--enable-gateway-api=false'], 'fail', /lacks --enable-gateway-api/],
  [{ gatewayHTTPRoute: {} }, ['--enable-gateway-api'], 'pass', /routes the challenges/],
  [{ gatewayHTTPRoute: {} }, ['--config=/config.yaml'], 'skip', /configuration file/],
  [undefined, [], 'pass', /no HTTP-01 solver/],
])('with Gateway API, the solver %j and the arguments %j', async (http01, args, status, message) => {
  const objects = {
    'ClusterIssuer.cert-manager': { metadata: { name: 'mine' }, spec: { acme: { solvers: [{ http01 }] } } },
    Deployment: {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'cert-manager' },
      spec: { template: { spec: { containers: [{ args }] } } },
    },
  };
  const config = { ingress: { provider: 'gateway-api' }, tls: { issuer: 'mine' } };
  expect(await outcome(challengeRoute, config, { list: async (kind) => [objects[kind]] })).toMatchObject({
    status,
    message: expect.stringMatching(message),
  });
});

test.each([
  [true, 'pass'],
  [false, 'fail'],
])("the CA needs cert-manager's namespace: %s", async (exists, status) => {
  expect(
    await outcome(internalCa, { tls: { internal: true } }, { mayHave: async () => exists }),
  ).toMatchObject({ status });
});

test("with Gateway API, a listener of the user's must have the Secret", async () => {
  const config = { ingress: { provider: 'gateway-api' }, tls: { secret: 'own' } };
  const withListener = (name: string) => ({
    within: async () => [
      {
        metadata: { name: 'knative-gateway' },
        spec: { listeners: [{}, { tls: { certificateRefs: [{ name }] } }] },
      },
    ],
    cluster: { getPath: async () => undefined },
  });
  expect((await outcome(tlsSecret, config, withListener('other'))).message).toContain('no listener');
  expect((await outcome(tlsSecret, config, withListener('own'))).message).toContain(
    'istio-system/own does not exist',
  );
});
