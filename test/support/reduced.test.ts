import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parseManifests } from '../../core/yaml.js';
import { reducedPath } from './reduced.js';
import { describeUnless } from './skip.js';
import { noUpstream, upstreamObjects } from './upstream.js';

const butSchemas = (objects: object[]) =>
  JSON.parse(JSON.stringify(objects, (key, value) => (key === 'openAPIV3Schema' ? {} : value)));

describeUnless(noUpstream)('a reduced file', () => {
  test.each([
    'net-istio/1.22.0/istio.yaml',
    'cert-manager/1.18.0/cert-manager.yaml',
    'net-contour/1.22.0/contour.yaml',
    'eventing/1.22.2/eventing-core.yaml',
    'serving/1.11.2/serving-crds.yaml',
    'serving/1.22.0/serving-core.yaml',
  ])('differs from %s only in its schemas', (file) => {
    const [whole, reduced] = [
      upstreamObjects(file),
      parseManifests(readFileSync(reducedPath(file), 'utf8'), file),
    ];
    expect(butSchemas(reduced)).toEqual(butSchemas(whole));
    expect(JSON.stringify(reduced).length).toBeLessThan(JSON.stringify(whole).length / 2);
  });
});
