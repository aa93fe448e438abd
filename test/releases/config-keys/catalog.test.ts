import { expect, test } from '@jest/globals';
import { configProblems, configText } from '../../../core/config-keys/index.js';
import { CONFIG_MAPS, isOpenEnded, keysOf, shortName } from '../../../releases/config-keys/index.js';
import { versionsOf } from '../../../releases/index.js';
import { atLeast } from '../../../releases/version.js';
import { describeUnless } from '../../support/skip.js';
import { noUpstream } from '../../support/upstream.js';
import { EXAMPLE_COMPONENTS, officialExamples } from './examples.js';

/** Read by Knative's parsers, though no example shows them. */
const UNDOCUMENTED = [
  'deployment default-affinity-type',
  'kourier extauthz-pack-as-bytes',
  'kourier listen-ip-addresses',
  'kourier tracing-collector-full-endpoint',
  'observability metrics.opencensus-address',
  'observability metrics.opencensus-require-tls',
  'observability runtime-export-interval',
  'tracing enable',
];

/** What an example shows although Knative would not take it. */
function knownFaults(component: string, version: string) {
  if (component === 'net-kourier' && atLeast(version, '1.19')) {
    return [['extauthz-pack-as-byte', expect.stringContaining('did you mean "extauthz-pack-as-bytes"?')]];
  }
  if (component === 'net-istio' && atLeast(version, '1.14')) {
    return [
      ['gateway.knative-serving.knative-ingress-gateway', expect.stringContaining('list every gateway')],
    ];
  }
  return [];
}

test('no release has two entries for one key', () => {
  for (const version of versionsOf('serving')) {
    for (const configMap of CONFIG_MAPS.keys()) {
      const names = keysOf(configMap, version).flatMap(({ name, alias }) => (alias ? [name, alias] : [name]));
      expect(names).toEqual([...new Set(names)]);
    }
  }
});

describeUnless(noUpstream)('the official examples', () => {
  for (const component of EXAMPLE_COMPONENTS) {
    const releases = officialExamples(component);

    test(`every key and value that a release of ${component} shows is accepted for it`, () => {
      expect(releases.length).toBeGreaterThan(3);
      for (const { version, config } of releases) {
        const found = configProblems(config, version).map(({ path, remedy }) => [path[2], remedy]);
        expect({ version, found }).toEqual({ version, found: knownFaults(component, version) });
      }
    });

    test(`the values that ${component} shows reach Knative unchanged`, () => {
      for (const [configMap, keys] of releases.flatMap(({ config }) => Object.entries(config))) {
        const texts = Object.entries(keys).map(([key, value]) => configText(configMap, key, value));
        expect(texts).toEqual(Object.values(keys).map(String));
      }
    });

    test(`no release of ${component} is given a key that it does not show`, () => {
      const extra = releases.flatMap(({ version, config }) =>
        Object.entries(config).flatMap(([configMap, keys]) =>
          keysOf(configMap, version)
            .filter((key) => !isOpenEnded(key) && !(key.name in keys))
            .map(({ name }) => `${shortName(configMap)} ${name}`)
            .filter((key) => !UNDOCUMENTED.includes(key))
            .map((key) => `${version} ${key}`),
        ),
      );
      expect(extra).toEqual([]);
    });
  }
});
