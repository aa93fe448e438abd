import { describe, expect, test } from '@jest/globals';
import { minorsOf, RELEASED_COMPONENTS } from '../../../../releases/index.js';
import { modelledObjects } from '../../../../scripts/releases/modelled.js';

/** Every string that is `knative-serving` or holds it as a DNS label, with the key that it stands under. */
function mentions(node: any, key = ''): string[] {
  if (typeof node === 'string') return /(^|\.)knative-serving($|[.\s])/.test(node) ? [key] : [];
  if (node.key === 'app.kubernetes.io/name') return [];
  return Object.entries(node).flatMap(([name, value]) => mentions(value, name));
}

describe.each(RELEASED_COMPONENTS)('%s', (component) => {
  test('in another namespace, only the name label says knative-serving', () => {
    for (const version of minorsOf(component)) {
      const objects = modelledObjects(component, { version, namespace: 'serverless' }).filter(
        ({ kind }) => kind !== 'CustomResourceDefinition',
      );
      expect(new Set(mentions(objects))).toEqual(new Set(['app.kubernetes.io/name']));
      expect(objects.map(({ metadata }) => metadata.namespace)).toContain('serverless');
    }
  });

  test('an unknown minor is refused with the known ones', () => {
    expect(() => modelledObjects(component, { version: '1.3' })).toThrow(minorsOf(component).join(', '));
  });
});

test('an unknown patch asks for its files', () => {
  expect(() => modelledObjects('net-kourier', { version: '1.12.2' })).toThrow('through readManifest');
});

test('what one build is given does not reach the next', () => {
  const before = modelledObjects('net-istio', { version: '1.22' });
  const changed = modelledObjects('net-istio', {
    version: '1.22',
    platform: 'openshift',
    clusterDomain: 'corp.internal',
    highAvailability: { replicas: 3 },
  });
  expect(changed).not.toEqual(before);
  expect(modelledObjects('net-istio', { version: '1.22' })).toEqual(before);
});
