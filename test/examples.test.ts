import { expect, test } from '@jest/globals';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '../config/load.js';
import { componentOf, isThirdParty } from '../core/markers.js';
import { toYaml } from '../core/yaml.js';
import { changesBetween } from './support/changes.js';
import { synthesized } from './support/synth.js';
import { ROOT } from './support/files.js';

const EXAMPLES = readdirSync(join(ROOT, 'examples')).filter((name) => name.endsWith('.yaml'));

const STAND_IN = { manifest: { source: join(ROOT, 'test/fixtures/istio.yaml') } };
const pathOf = (name: string) => join(ROOT, 'examples', name);

/** The example as it is, but for a stand-in where it would download Istio's manifest. */
function synthesizedExample(name: string) {
  const usesManifest = loadConfig(pathOf(name)).config.ingress?.istio?.install === 'manifest';
  const standIn = { ingress: { istio: STAND_IN } };
  return synthesized(toYaml({ extends: pathOf(name), ...(usesManifest && standIn) }));
}

function ourObjects({ objects, installation: { istioOperator } }: Awaited<ReturnType<typeof synthesized>>) {
  const ours = objects.filter((object) => !isThirdParty(componentOf(object)));
  return [...ours, ...(istioOperator ? [istioOperator] : [])];
}

// A plain install is held to the official files by parity.test.ts, and dist/ shows one whole.
test.each(EXAMPLES)('what %s changes in a plain install of its release', async (name) => {
  const { version, ingress } = loadConfig(pathOf(name)).config;
  const plain = await synthesized(
    toYaml({ version, ingress: { provider: ingress?.provider, version: ingress?.version } }),
  );
  expect(changesBetween(ourObjects(plain), ourObjects(await synthesizedExample(name)))).toMatchSnapshot();
});

test('the bare-metal example leaves no image on gcr.io, and tells Istio its domain and address', async () => {
  const { objects, find, installation } = await synthesizedExample('bare-metal.yaml');
  expect(JSON.stringify(objects)).not.toContain('gcr.io');
  expect(find('ConfigMap', 'config-deployment').data['queue-sidecar-image']).toMatch(
    /^gcr\.dockerproxy\.com\/.*@sha256:/,
  );
  expect(find('Namespace', 'knative-serving').metadata.labels['istio-injection']).toBe('enabled');
  expect(find('PeerAuthentication', 'default').spec.mtls.mode).toBe('PERMISSIVE');
  expect(installation.istioOperator?.spec).toMatchObject({
    values: { global: { proxy: { clusterDomain: 'wgs.local' } } },
    components: { ingressGateways: [{ k8s: { service: { externalIPs: ['192.168.174.249'] } } }] },
  });
});
