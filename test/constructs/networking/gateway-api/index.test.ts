import { expect, test } from '@jest/globals';
import { NetGatewayApi } from '../../../../constructs/networking/gateway-api/index.js';
import { parseYaml } from '../../../../core/yaml.js';
import { built, find } from '../../../support/third-party.js';

function settings(gatewayApi: object) {
  const { data = {} } = find(
    built(NetGatewayApi, { version: '1.22', gatewayApi }),
    'ConfigMap',
    'config-gateway',
  );
  return Object.fromEntries(
    Object.entries<string>(data).map(([key, text]) => [key, parseYaml(text, key)[0]]),
  );
}

test('each side lists one Gateway, with its class and any Service', () => {
  expect(
    settings({ className: 'eg', external: 'edge/out', externalService: 'edge/envoy', local: 'edge/in' }),
  ).toEqual({
    'external-gateways': [{ class: 'eg', gateway: 'edge/out', service: 'edge/envoy' }],
    'local-gateways': [{ class: 'eg', gateway: 'edge/in' }],
  });
});

test("an Istio Gateway keeps the default's features, and the other side keeps its default", () => {
  expect(settings({ external: 'edge/out' })).toEqual({
    'external-gateways': [
      { class: 'istio', gateway: 'edge/out', 'supported-features': ['HTTPRouteRequestTimeout'] },
    ],
  });
});

test('restating the defaults writes nothing', () => {
  expect(settings({ className: 'istio', external: 'istio-system/knative-gateway' })).toEqual({});
});

test.each(['out', 'a/b/c', '/out', ''])('"%s" is refused as the name of a Gateway', (local) => {
  expect(() => settings({ local })).toThrow(/gatewayApi\.local[^]*namespace\/name/);
});
