import { expect, test } from '@jest/globals';
import { fitOpenShift } from '../../../../constructs/base/customize/pods.js';
import { setOpenShiftPlatform } from '../../../../constructs/networking/istio/manifest/adapt.js';
import { podTemplateOf } from '../../../../core/manifest.js';
import { describeUnless } from '../../../support/skip.js';
import { injectorValues, podOf, standIn } from '../../../support/third-party.js';
import { noUpstream, upstreamObjects } from '../../../support/upstream.js';

test('fixed ids go, the rest of a security context stays, and Istio is told the platform', () => {
  const objects = standIn('istio');
  podOf(objects, 'istiod').initContainers = [{ name: 'init', securityContext: { runAsUser: 0 } }];
  fitOpenShift(objects);
  setOpenShiftPlatform(objects);
  expect(podOf(objects, 'istio-ingressgateway').securityContext).toEqual({ runAsNonRoot: true });
  expect(podOf(objects, 'istiod').initContainers).toEqual([{ name: 'init' }]);
  expect(podOf(objects, 'istiod').containers[0].env).toEqual([{ name: 'PLATFORM', value: 'openshift' }]);
  expect(injectorValues(objects).platform).toBe('openshift');
});

describeUnless(noUpstream)('on the official files', () => {
  test.each([
    'net-istio/1.11.0/istio.yaml',
    'net-istio/1.22.0/istio.yaml',
    'net-contour/1.22.0/contour.yaml',
    'net-kourier/1.22.0/kourier.yaml',
  ])('no pod of %s keeps a fixed id', (file) => {
    const objects = upstreamObjects(file);
    const ids = () => JSON.stringify(objects.map(podTemplateOf)).match(/runAsUser|runAsGroup|fsGroup/g) ?? [];
    expect(ids()).not.toEqual([]);
    fitOpenShift(objects);
    expect(ids()).toEqual([]);
  });
});
