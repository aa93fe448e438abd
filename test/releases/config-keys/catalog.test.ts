import { expect, test } from '@jest/globals';
import { configProblems, configText, withOwnKeys } from '../../../core/config-keys/index.js';
import {
  CONFIG_MAPS,
  isOpenEnded,
  keysOf,
  SERVING_KEYS,
  shortName,
} from '../../../releases/config-keys/index.js';
import { versionsOf } from '../../../releases/index.js';
import { atLeast } from '../../../releases/version.js';
import { describeUnless } from '../../support/skip.js';
import { noUpstream } from '../../support/upstream.js';
import { EXAMPLE_COMPONENTS, officialExamples } from './examples.js';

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

test('a release from files has the keys of its own example, with the types that we know', () => {
  const configMap = (name: string, _example: string) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name },
    data: { _example },
  });
  const objects = [
    configMap('config-autoscaler', '# Prose: none\nstable-window: "60s"\nnew-window: "5s"\n'),
    configMap('config-features', 'new-flag: "disabled"\n'),
    configMap('config-new', 'size: 1\n'),
  ];
  const catalog = withOwnKeys(SERVING_KEYS, objects, '1.99.0');
  const refused = (config: any) => configProblems(config, '1.99.0', catalog).map(({ path }) => path.at(-1));
  expect(
    refused({ autoscaler: { 'new-window': '1s' }, new: { size: 2 }, gc: { 'min-non-active-revisions': 1 } }),
  ).toEqual([]);
  expect(
    refused({ autoscaler: { 'stable-window': 'long', 'max-scale': 1 }, features: { 'new-flag': 'loud' } }),
  ).toEqual(['stable-window', 'max-scale', 'new-flag']);
  expect(configText('features', 'new-flag', true, catalog)).toBe('enabled');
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
            .filter((key) => !isOpenEnded(key) && !key.unlisted && !(key.name in keys))
            .map(({ name }) => `${shortName(configMap)} ${name}`)
            .map((key) => `${version} ${key}`),
        ),
      );
      expect(extra).toEqual([]);
    });
  }
});
