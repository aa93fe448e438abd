import { expect, test } from '@jest/globals';
import { keyOf } from '../../../core/manifest.js';
import { COMPONENT_LABEL, VERSION_LABEL } from '../../../core/markers.js';
import { droppedFields, lostByGoingBack } from '../../../installer/knative/rollback-safety.js';

const object = (properties: object = {}, more = {}): any => ({ type: 'object', properties, ...more });
const OPEN = { 'x-kubernetes-preserve-unknown-fields': true };

test.each<[string, object, object, string[]]>([
  ['a declared field', object({ a: {} }), { a: 1 }, []],
  ['an undeclared field', object({ a: {} }), { a: 1, b: { c: 1 } }, ['spec.b']],
  ['an item of a list', object({ a: { items: object() } }), { a: [{}, { b: 1 }] }, ['spec.a[1].b']],
  ['a value of a map', object({}, { additionalProperties: object() }), { a: { b: 1 } }, ['spec.a.b']],
  ['an open object', object({}, OPEN), { a: { b: 1 } }, []],
  ['a closed object in an open one', object({ a: object() }, OPEN), { a: { b: 1 } }, ['spec.a.b']],
  ["a name of Object's", object(), { constructor: 1 }, ['spec.constructor']],
])('what is dropped of %s', (_name, schema, spec, expected) => {
  const stored = { apiVersion: 'a/v1', kind: 'A', metadata: { name: 'a' }, spec, status: { new: 1 } };
  expect(droppedFields(stored, object({ spec: schema }))).toEqual(expected);
});

function crd(release: string, kind: string, versions: string[], fields: object = {}): any {
  const schema = { openAPIV3Schema: object({ spec: object(fields) }) };
  const labels = { [COMPONENT_LABEL]: 'serving-crds', [VERSION_LABEL]: release };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${kind.toLowerCase()}s.example.com`, labels },
    spec: {
      group: 'example.com',
      names: { kind },
      versions: versions.map((name, index) => ({ name, served: true, storage: index === 0, schema })),
    },
    status: { storedVersions: versions.slice(0, 1) },
  };
}

/** What is said of going to 1.23.0, where each live kind has one object with `spec.tier`. */
async function losses(live: any[]) {
  const cluster: any = {
    list: async () => live,
    scan: async ({ apiVersion, kind }: any, _: object, pick: (stored: object) => unknown) => [
      pick({ apiVersion, kind, metadata: { name: 'one' }, spec: { tier: 'gold' } }),
    ],
  };
  const earlier: any = { settings: { version: '1.23.0' }, objects: [crd('1.23.0', 'A', ['v1'])] };
  const refusal = await lostByGoingBack(cluster, earlier, new Map(live.map((each) => [keyOf(each), each])));
  return refusal?.message.split('\n  ').slice(1);
}

test.each<[string, any[], string[] | undefined]>([
  ['a new field', [crd('1.24.0', 'A', ['v1'], { tier: {} })], ['A one: it would lose spec.tier']],
  ['a new field of a patch', [crd('1.23.1', 'A', ['v1'], { tier: {} })], ['A one: it would lose spec.tier']],
  ['the same schema', [crd('1.24.0', 'A', ['v1'])], undefined],
  ['an older release', [crd('1.22.0', 'A', ['v1'], { tier: {} })], undefined],
  ['a new kind', [crd('1.24.0', 'A', ['v1']), crd('1.24.0', 'B', ['v1'])], ['B one: it has no such kind']],
  ['a kind that was retired long ago', [crd('1.24.0', 'A', ['v1']), crd('1.20.0', 'B', ['v1'])], undefined],
  [
    'a new stored version',
    [crd('1.24.0', 'A', ['v2', 'v1'])],
    [
      'CustomResourceDefinition as.example.com: status.storedVersions lists v2, which that release does not serve',
      'A one: it may be stored as v2',
    ],
  ],
])('what prevents a rollback from %s', async (_name, live, expected) => {
  expect(await losses(live)).toEqual(expected);
});
