import { expect, test } from '@jest/globals';
import { NetKourier } from '../../../../constructs/networking/kourier/index.js';
import { built, find, podOf } from '../../../support/third-party.js';

const kourier = (props: object, version = '1.22') => built(NetKourier, { version, ...props });

test.each(['1.11', '1.23'])(
  'in %s the gateway and the controller find each other in any namespaces',
  (version) => {
    const objects = kourier({ namespace: 'serverless', gatewayNamespace: 'edge' }, version);
    expect(find(objects, 'ConfigMap', 'kourier-bootstrap').data['envoy-bootstrap.yaml']).toContain(
      'address: net-kourier-controller.serverless\n',
    );
    expect(podOf(objects, 'net-kourier-controller').containers[0].env).toContainEqual({
      name: 'KOURIER_GATEWAY_NAMESPACE',
      value: 'edge',
    });
    expect(find(objects, 'Namespace', 'edge')).toBeDefined();
    expect(JSON.stringify(objects)).not.toContain('kourier-system');
  },
);

test("a gateway in Knative's namespace brings no second Namespace", () => {
  const objects = kourier({ namespace: 'serverless', gatewayNamespace: 'serverless' });
  expect(objects.map(({ kind }) => kind)).not.toContain('Namespace');
  expect(find(objects, 'Deployment', '3scale-kourier-gateway').metadata.namespace).toBe('serverless');
});

test('service settings reach the external Service alone', () => {
  const service = { type: 'NodePort', externalIPs: ['192.0.2.10'], nodePorts: { http: 30080 } };
  const objects = kourier({ service });
  expect(find(objects, 'Service', 'kourier').spec).toMatchObject({
    type: 'NodePort',
    externalIPs: ['192.0.2.10'],
    ports: [{ port: 80, nodePort: 30080 }, { port: 443 }],
  });
  expect(find(objects, 'Service', 'kourier-internal')).toEqual(
    find(kourier({}), 'Service', 'kourier-internal'),
  );
});
