import { expect, test } from '@jest/globals';
import { inlineConfig } from '../../../config/load.js';
import { silentProgress } from '../../../core/progress.js';
import { synthesizeAt } from '../../../synth/at-release.js';
import { problemsOf, synthesized } from '../../support/synth.js';

const KOURIER = 'version: 1.22\ningress: {provider: kourier}\n';
const TLS = `${KOURIER}domain: example.com\ntls: {issuer: mine, redirect: true}\n`;
const MIRROR = 'mirrors: {"*": mirror.example.com}';
const IMAGE = 'gcr.io/mine/queue:1';
const istio = (settings: string, keys: string) =>
  `version: 1.22\ningress: {istio: {install: existing, ${settings}}}\nconfig: {istio: {${keys}}}`;
const external = (host: string) =>
  `gateway.knative-serving.knative-ingress-gateway: ${host}.svc.cluster.local`;
const listOf = (...entries: object[]) => JSON.stringify(JSON.stringify(entries));
const gatewayApi = (gateway: string) =>
  `version: 1.22\ningress: {provider: gateway-api, gatewayApi: {external: edge/main}}\nconfig: {gateway: {external-gateways: ${listOf({ class: 'istio', gateway, 'proxy-protocol-enabled': true })}}}`;

test.each([
  [KOURIER, 'network: {ingress-class: kourier.ingress.networking.knative.dev}'],
  [KOURIER, 'config-network: {ingress.class: kourier.ingress.networking.knative.dev}'],
  [TLS, 'network: {auto-tls: true, http-protocol: redirected}'],
  [TLS, 'certmanager: {issuerRef: "{name: mine, kind: ClusterIssuer}"}'],
  [TLS, 'domain: {Example.COM.: ""}'],
  [`${KOURIER}domains: {a.example.com: {selector: {a: b}}}\n`, 'domain: {a.example.com: "selector: {a: b}"}'],
  [`${KOURIER}leaderElection: {buckets: 3}\n`, 'leader-election: {buckets: 3.0}'],
  [
    `${KOURIER}registry: {skipTagResolving: [docker.io, a.example.com]}\n`,
    'deployment: {registries-skipping-tag-resolving: "a.example.com, docker.io"}',
  ],
])('a key that agrees with a setting changes nothing (%#)', async (typed, raw) => {
  expect((await synthesized(`${typed}config: {${raw}}`)).objects).toEqual((await synthesized(typed)).objects);
});

test("a queue-proxy image as a key is mirrored like the setting's, and holds for its release alone", async () => {
  const raw = await synthesized(
    `${KOURIER}registry: {${MIRROR}}\nconfig: {deployment: {queueSidecarImage: ${IMAGE}}}`,
  );
  const typed = await synthesized(`${KOURIER}registry: {${MIRROR}, images: {queue-proxy: ${IMAGE}}}`);
  expect(raw.installation).toEqual(typed.installation);
  expect(raw.find('Image', 'queue-proxy').spec.image).toMatch(/^mirror.example.com\/.*queue:1$/);

  const config = { version: '1.22', config: { deployment: { 'queue-sidecar-image': IMAGE } } };
  const earlier = await synthesizeAt(inlineConfig(config, 'test'), { version: '1.21.0' }, silentProgress);
  expect(JSON.stringify(earlier.installation)).not.toContain(IMAGE);
});

test.each([
  [
    'deployment: {registries-skipping-tag-resolving: "ko.local,docker.io"}',
    'deployment',
    'ko.local,index.docker.io',
  ],
  ['logging: {loglevel.controller: Warning}', 'logging', 'warning'],
])('%s is written as Knative reads it', async (raw, name, value) => {
  const { find } = await synthesized(`${KOURIER}config: {${raw}}`);
  expect(Object.values(find('ConfigMap', `config-${name}`).data)).toContain(value);
});

test.each([
  istio('namespace: mesh', external('istio-ingressgateway.mesh')),
  istio('', external('second-gateway.elsewhere')),
  istio(
    'namespace: mesh',
    `external-gateways: ${listOf(
      { name: 'a', namespace: 'a', service: 'istio-ingressgateway.mesh.svc.cluster.local' },
      {
        name: 'b',
        namespace: 'b',
        service: 'b.b.svc.cluster.local',
        labelSelector: { matchLabels: { a: 'b' } },
      },
    )}`,
  ),
  gatewayApi('edge/main'),
])('gateway keys that can hold beside the settings are accepted (%#)', async (yaml) => {
  expect(await problemsOf(yaml)).toEqual([]);
});

test.each([
  [
    istio('namespace: mesh', external('istio-ingressgateway.istio-system')),
    /the gateway is in mesh, not istio-system/,
  ],
  [istio('', external('istio-ingressgateway.mesh')), /write "ingress.istio.namespace: mesh"/],
  [
    istio('', 'local-gateway.knative-serving.knative-local-gateway: knative-local-gateway.mesh.svc'),
    /not mesh/,
  ],
  [istio('gateway: {service: edge}', external('other.istio-system')), /the gateway is edge, not other/],
  [gatewayApi('edge/other'), /conflicts with "ingress.gatewayApi.external"/],
  [
    'version: 1.22\nconfig: {network: {ingress.class: kourier.ingress.networking.knative.dev}}',
    /write "ingress.provider: kourier"/,
  ],
  [
    `${KOURIER}registry: {images: {queue-proxy: ${IMAGE}}}\nconfig: {deployment: {queue-sidecar-image: gcr.io/a/b:2}}`,
    /conflicts with "registry.images.queue-proxy"/,
  ],
  [`${KOURIER}config: {deployment: {queue-sidecar-image: "not an image"}}`, /this is not an image/],
  [`${KOURIER}config: {domain: {a.example.com: "", A.example.com: ""}}`, /is set at .* too/],
  ['version: 1.20\nconfig: {logging: {loglevel.controller: warning}}', /use debug, info, warn, /],
])('what cannot hold is refused (%#)', async (yaml, message) => {
  expect(await problemsOf(yaml)).toEqual([expect.stringMatching(message)]);
});
