import { expect, test } from '@jest/globals';
import { httpRoutes } from '../../../installer/checks/doctor/routes.js';
import { isRouteOf, refusalOf } from '../../../installer/knative/http-routes.js';

const parentRef = { name: 'external', namespace: 'gateways' };
const ACCEPTED = { type: 'Accepted', status: 'True', reason: 'Accepted' };
// As Traefik 3.7 writes it.
const EXTERNAL_NAME = {
  type: 'ResolvedRefs',
  status: 'False',
  reason: 'BackendNotFound',
  message:
    'Cannot load HTTPBackendRef team/shop: type ExternalName is not supported for Kubernetes Service reference',
};
const route = (conditions: object[], judge: object = parentRef, labels = {}): any => ({
  metadata: { name: 'shop.example.com', namespace: 'team', labels },
  spec: { parentRefs: [parentRef] },
  status: { parents: [{ parentRef: judge, conditions }] },
});

test.each([
  [[ACCEPTED, EXTERNAL_NAME], /gateways\/external .*BackendNotFound.*ExternalName/, /localService/],
  [[ACCEPTED, { ...EXTERNAL_NAME, message: 'not found' }], /not found/, /Mend the backend/],
  [[{ type: 'Accepted', status: 'False', reason: 'NotAllowedByListeners' }], /NotAllowed/, /allowedRoutes/],
])('a refusal has its cause and its remedy (%#)', (conditions, cause, remedy) => {
  expect(refusalOf(route(conditions))).toEqual({
    cause: expect.stringMatching(cause),
    remedy: expect.stringMatching(remedy),
  });
});

test.each([
  ['served', route([ACCEPTED, { type: 'PartiallyInvalid', status: 'False' }])],
  ['not judged yet', { ...route([]), status: undefined }],
  ['refused by a former Gateway', route([EXTERNAL_NAME], { name: 'external' })],
])('a route that is %s has no refusal', (_, given) => {
  expect(refusalOf(given)).toBeUndefined();
});

test('a route is of its Service or its DomainMapping alone', () => {
  const owners: any[] = [
    { kind: 'Service', metadata: { name: 'shop', namespace: 'team' } },
    { kind: 'Service', metadata: { name: 'shop', namespace: 'other' } },
    { kind: 'DomainMapping', metadata: { name: 'shop', namespace: 'team', uid: 'a' } },
  ];
  const ownersOf = (label: string, value: string) =>
    owners.filter((owner) => isRouteOf(route([], {}, { [`serving.knative.dev/${label}`]: value }), owner));
  expect([ownersOf('route', 'shop'), ownersOf('domainMappingUID', 'a')]).toEqual([[owners[0]], [owners[2]]]);
});

test('doctor fails for a refused route, and only then', async () => {
  const examine = (...routes: object[]) => {
    const snapshot = { scan: async (_kind: string, _query: object, pick: any) => routes.map(pick) };
    return httpRoutes.run({ snapshot, knative: { provider: 'gateway-api' } } as any);
  };
  expect(await examine(route([ACCEPTED]))).toMatchObject({ status: 'pass' });
  expect(await examine(route([ACCEPTED]), route([EXTERNAL_NAME]))).toMatchObject({
    status: 'fail',
    message: expect.stringMatching(/1 of 2 HTTPRoutes.*team\/shop.example.com/),
    evidence: [expect.stringContaining('ExternalName')],
  });
});
