import { expect, test } from '@jest/globals';
import { PROVIDER_NAMES, PROVIDERS } from '../../releases/providers/index.js';
import { THIRD_PARTIES } from '../../releases/third-parties/index.js';
import { synthesized } from '../support/synth.js';
import { standIn, standInPath } from '../support/third-party.js';

const at = (path: readonly string[], value: object) =>
  path.reduceRight<object>((inner, key) => ({ [key]: inner }), value);
const fromManifest = (name: (typeof THIRD_PARTIES)[number]['name']) => ({
  install: name === 'eventing' ? undefined : 'manifest',
  manifest: { source: standInPath(name) },
});

test.each(PROVIDER_NAMES)('an install with %s has what its descriptor names', async (provider) => {
  const { controller, configMap, ingressClass, configKey, thirdParty, services, gatewayObjects } =
    PROVIDERS[provider];
  const ingress = { provider, [configKey]: thirdParty ? fromManifest(thirdParty.name) : {} };
  const { find, settings } = await synthesized(JSON.stringify({ version: '1.22', ingress }));

  expect(find('Deployment', controller, 'knative-serving')).toBeDefined();
  expect(find('ConfigMap', configMap, 'knative-serving')).toBeDefined();
  expect(find('ConfigMap', 'config-network').data['ingress-class']).toBe(ingressClass);
  if (gatewayObjects) {
    expect(settings.gatewayApi).toEqual({ external: gatewayObjects.external, local: gatewayObjects.local });
  } else {
    expect(settings.ingress.gateway).toEqual(services.external);
    for (const { name, namespace } of Object.values(services))
      expect(find('Service', name, namespace)).toBeDefined();
  }
});

test.each(THIRD_PARTIES)("$name's descriptor fits its stand-in manifest", (thirdParty) => {
  const objects = standIn(thirdParty.name);
  const workloads = objects.filter(({ kind }) => kind === 'Deployment' || kind === 'DaemonSet');
  const crds = objects.filter(({ kind }) => kind === 'CustomResourceDefinition');

  for (const { metadata } of workloads) expect(thirdParty.workloads).toContain(metadata.name);
  expect(new Set(workloads.map(({ metadata }) => metadata.namespace))).toEqual(
    new Set(thirdParty.namespaces),
  );
  expect(crds.map(({ spec }) => spec.group)).toContain(thirdParty.apiGroup);
});

test.each(THIRD_PARTIES)("$name's section of a configuration reaches the settings", async (thirdParty) => {
  const provider = PROVIDER_NAMES.find((name) => PROVIDERS[name].thirdParty === thirdParty) ?? 'kourier';
  const section: any = at(thirdParty.configKey, fromManifest(thirdParty.name));
  const { settings } = await synthesized(
    JSON.stringify({
      version: '1.22',
      domain: 'apps.example.com',
      ...section,
      ingress: { provider, ...section.ingress },
      tls: section.tls && { selfSigned: true, ...section.tls },
    }),
  );
  const used = THIRD_PARTIES.flatMap((each) => (each.settingsIn(settings) ? [each] : []));
  expect(used).toEqual([thirdParty]);
  expect(thirdParty.settingsIn(settings)?.install).toBe('manifest');
});
