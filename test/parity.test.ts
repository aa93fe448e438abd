import { describe, expect, test } from '@jest/globals';
import { keyOf } from '../core/manifest.js';
import { RECORDS } from '../releases/catalog.js';
import { minorsOf, RELEASED_COMPONENTS, resolveVersion } from '../releases/index.js';
import { PROVIDERS } from '../releases/providers/index.js';
import { readRelease } from '../scripts/releases/folder.js';
import { differencesFrom, modelledObjects } from '../scripts/releases/modelled.js';
import { compareWithOfficial, formatDifference } from '../scripts/releases/parity.js';
import { recordOf } from '../scripts/releases/record.js';
import { describeUnless } from './support/skip.js';
import { synthesized } from './support/synth.js';
import { noUpstream, upstreamPath, upstreamVersions } from './support/upstream.js';

const releases = new Map<string, ReturnType<typeof readRelease>>();

function official(component: string, version: string) {
  const folder = upstreamPath(component, version);
  if (!releases.has(folder)) releases.set(folder, readRelease(folder));
  return releases.get(folder)!;
}

/** The object and key of every plain value below `node`. */
function leavesOf(node: any): [any, string][] {
  return Object.entries(node).flatMap(([key, value]): [any, string][] =>
    typeof value === 'object' ? leavesOf(value) : [[node, key]],
  );
}

describeUnless(noUpstream)('parity with the official release files', () => {
  describe.each(RELEASED_COMPONENTS)('%s', (component) => {
    for (const version of upstreamVersions(component)) {
      test(`${version} is equal, field for field`, () => {
        const release = official(component, version);
        expect(release).toMatchObject({ component, version });
        expect(RECORDS[component][version]).toEqual(recordOf(release));
        expect(differencesFrom(release).map(formatDifference)).toEqual([]);
      });
    }

    test('fails when any one field of the model is changed', () => {
      const version = upstreamVersions(component).at(-1)!;
      const { objects } = official(component, version);
      const isOurMark = (key: string) => /^cdk8s-knative\/|\/managed-by$/.test(key);
      const unnoticed = [];
      let changed = 0;
      for (const ours of modelledObjects(component, { version })) {
        const namesakes = objects.filter(
          (each) => keyOf(each) === keyOf(ours) || ours.metadata.name.startsWith(each.metadata.generateName!),
        );
        const differences = () => compareWithOfficial([ours], namesakes, PROVIDERS.istio.ingressClass);
        expect(differences()).toEqual([]);
        // The schemas hold thousands of fields, so they are sampled.
        const step = ours.kind === 'CustomResourceDefinition' ? 37 : 1;
        const leaves = leavesOf(ours).filter(([, key]) => !isOurMark(key) && key !== 'description');
        for (const [holder, key] of leaves.filter((_, index) => index % step === 0)) {
          const value = holder[key];
          holder[key] = 'changed';
          changed++;
          if (differences().length === 0) unnoticed.push(`${keyOf(ours)} ${key}`);
          holder[key] = value;
        }
      }
      expect(unnoticed).toEqual([]);
      expect(changed).toBeGreaterThan(50);
    });
  });

  describe.each(Object.entries(PROVIDERS))('a configuration with %s', (provider, facts) => {
    test.each(minorsOf(facts.component))('gives the official objects of %s, each once', async (minor) => {
      // Contour's own objects are not Knative's, and by default they would be downloaded.
      const contour = provider === 'contour' ? ', contour: {install: existing}' : '';
      const { objects, installation } = await synthesized(
        `version: "${minor}"\ningress: {provider: ${provider}${contour}}`,
      );
      const expected = (['serving', facts.component] as const)
        .flatMap((component) => official(component, resolveVersion(component, minor)!).objects)
        .filter(({ metadata }) => metadata.name !== 'autoscaler-hpa');
      const ours = [...objects, ...installation.postInstall];
      expect(compareWithOfficial(ours, expected, facts.ingressClass).map(formatDifference)).toEqual([]);
    });
  });
});
