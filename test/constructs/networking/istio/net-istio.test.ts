import { describe, expect, test } from '@jest/globals';
import { NetIstio } from '../../../../constructs/networking/istio/net-istio.js';
import { ServingCore } from '../../../../constructs/serving/core/index.js';
import { keyOf } from '../../../../core/manifest.js';
import { parseYaml } from '../../../../core/yaml.js';
import { minorsOf } from '../../../../releases/index.js';
import { built, find } from '../../../support/third-party.js';

const ELSEWHERE = {
  namespace: 'serverless',
  clusterDomain: 'corp.internal',
  istioNamespace: 'mesh',
  gateway: { service: 'edge', selector: { app: 'edge' } },
};
const EXTERNAL = 'edge.mesh.svc.corp.internal';
const LOCAL = 'knative-local-gateway.mesh.svc.corp.internal';

const settings = (version: string, props: object) =>
  find(built(NetIstio, { version, ...props }), 'ConfigMap', 'config-istio').data;

test.each(minorsOf('net-istio'))('in %s nothing is left pointing at the default gateway', (version) => {
  const objects = built(NetIstio, { version, ...ELSEWHERE });
  const local = find(objects, 'Service', 'knative-local-gateway');
  const selectors = [...objects.filter(({ kind }) => kind === 'Gateway'), local].map(
    ({ spec }) => spec.selector,
  );
  expect(selectors).toEqual(Array(3).fill({ app: 'edge' }));
  expect(local.metadata.namespace).toBe('mesh');
  expect(JSON.stringify(objects)).not.toMatch(/istio-system|ingressgateway|cluster\.local/);
});

test('an empty selector does not select every proxy', () => {
  const objects = built(NetIstio, { version: '1.22', gateway: { selector: {} } });
  expect(find(objects, 'Gateway', 'knative-ingress-gateway').spec.selector).toEqual({
    istio: 'ingressgateway',
  });
});

test.each(['1.11', '1.12', '1.13', '1.14', '1.15'])(
  "%s repeats no object of Serving's when Istio shares its namespace",
  (version) => {
    const props = { version, namespace: 'shared', istioNamespace: 'shared' };
    const keys = [...built(ServingCore, props), ...built(NetIstio, props)].map(keyOf);
    expect(keys).toEqual([...new Set(keys)]);
  },
);

describe('config-istio', () => {
  test('has a key per gateway before 1.14', () => {
    expect(settings('1.13', ELSEWHERE)).toEqual({
      'gateway.serverless.knative-ingress-gateway': EXTERNAL,
      'local-gateway.serverless.knative-local-gateway': LOCAL,
    });
  });

  test('has only lists from 1.14', () => {
    const lists = Object.entries<string>(settings('1.14.0', ELSEWHERE)).map(([key, text]) => [
      key,
      parseYaml(text, key)[0],
    ]);
    expect(lists).toEqual([
      [
        'external-gateways',
        [{ name: 'knative-ingress-gateway', namespace: 'serverless', service: EXTERNAL }],
      ],
      ['local-gateways', [{ name: 'knative-local-gateway', namespace: 'serverless', service: LOCAL }]],
    ]);
  });

  test.each(['istio', 'config-istio'])("follows the older form of a user's own key under %s", (name) => {
    const own = { 'gateway.serverless.mine': 'mine.mesh.svc.corp.internal' };
    expect(settings('1.22', { ...ELSEWHERE, config: { [name]: own } })).toEqual({
      ...own,
      'local-gateway.serverless.knative-local-gateway': LOCAL,
    });
  });

  test("stays empty while net-istio's own defaults are right", () => {
    const { istioNamespace, ...rest } = ELSEWHERE;
    expect(settings('1.22', { ...rest, gateway: { selector: { app: 'edge' } } })).toBeUndefined();
  });
});
