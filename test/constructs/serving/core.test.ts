import { expect, test } from '@jest/globals';
import { ServingCore } from '../../../constructs/serving/core/index.js';
import { built, find } from '../../support/third-party.js';

const core = (props: object = {}) => built(ServingCore, { version: '1.22', ...props });

test.each([
  [undefined, 'istio.ingress.networking.knative.dev'],
  ['kourier', 'kourier.ingress.networking.knative.dev'],
  ['contour', 'contour.ingress.networking.knative.dev'],
  ['gateway-api', 'gateway-api.ingress.networking.knative.dev'],
])('the provider %s has the class %s', (ingressProvider, ingressClass) => {
  expect(find(core({ ingressProvider }), 'ConfigMap', 'config-network').data).toEqual({
    'ingress-class': ingressClass,
  });
});

test('an unknown provider is refused with the likely one', () => {
  expect(() => core({ ingressProvider: 'courier' })).toThrow('did you mean "kourier"?');
});

test('labels and annotations for the namespace reach nothing else', () => {
  const objects = core({
    namespace: 'serverless',
    namespaceLabels: { team: 'platform' },
    namespaceAnnotations: { owner: 'platform' },
  });
  const marked = objects.filter((object) => JSON.stringify(object).includes('platform'));
  expect(marked).toMatchObject([
    {
      kind: 'Namespace',
      metadata: { name: 'serverless', labels: { team: 'platform' }, annotations: { owner: 'platform' } },
    },
  ]);
});
