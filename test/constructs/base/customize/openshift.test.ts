import { expect, test } from '@jest/globals';
import { fitOpenShift } from '../../../../constructs/base/customize/pods.js';
import { setOpenShiftPlatform } from '../../../../constructs/networking/istio/manifest/adapt.js';
import { podTemplateOf } from '../../../../core/manifest.js';
import { phaseOf } from '../../../../core/markers.js';
import { installWith, istioFrom } from '../../../support/network.js';
import { describeUnless } from '../../../support/skip.js';
import { find, injectorValues, podOf, standIn } from '../../../support/third-party.js';
import { noUpstream, upstreamObjects } from '../../../support/upstream.js';

test('fixed ids go, the rest of a security context stays, and Istio is told the platform', () => {
  const objects = standIn('istio');
  podOf(objects, 'istiod').initContainers = [{ name: 'init', securityContext: { runAsUser: 1337 } }];
  fitOpenShift(objects);
  setOpenShiftPlatform(objects);
  expect(podOf(objects, 'istio-ingressgateway').securityContext).toEqual({ runAsNonRoot: true });
  expect(podOf(objects, 'istiod').initContainers).toEqual([{ name: 'init' }]);
  expect(podOf(objects, 'istiod').containers[0].env).toEqual([{ name: 'PLATFORM', value: 'openshift' }]);
  expect(injectorValues(objects).platform).toBe('openshift');
});

test("Istio's CNI agent stays root, and its network comes before the pods that join it", async () => {
  const root = { runAsUser: 0, runAsGroup: 0, runAsNonRoot: false };
  const agent = {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name: 'istio-cni-node', namespace: 'kube-system' },
    spec: {
      template: {
        spec: { containers: [{ name: 'install-cni', image: 'a.example/cni:1', securityContext: root }] },
      },
    },
  };
  const network = {
    apiVersion: 'k8s.cni.cncf.io/v1',
    kind: 'NetworkAttachmentDefinition',
    metadata: { name: 'istio-cni', namespace: 'default' },
  };
  const ingress = istioFrom([...standIn('istio'), agent, network]);
  const { objects } = await installWith({ platform: 'openshift', ingress });
  expect(podOf(objects, 'istio-cni-node', 'DaemonSet').containers[0].securityContext).toEqual(root);
  expect(phaseOf(find(objects, network.kind, 'istio-cni'))).toBe('dependencies');
  expect(objects.filter(({ kind }) => kind === 'Namespace')).toHaveLength(2);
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
