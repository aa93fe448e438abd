import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { changedFields, digestOf } from '../../../installer/engine/fields/compare.js';
import { isOurApply, ownersOf } from '../../../installer/engine/fields/owners.js';
import { formatFieldPath } from '../../../core/field-path.js';
import { predictApply } from '../../../installer/engine/fields/predict.js';

const SEEDED = { seed: 4, numRuns: 200 };
const ours = (fieldsV1: object) => ({ manager: 'cdk8s-knative', operation: 'Apply', fieldsV1 });
const theirs = (fieldsV1: object) => ({ manager: 'kubectl-edit', operation: 'Update', fieldsV1 });
const object = (body: object, ...managedFields: object[]): any => ({
  apiVersion: 'v1',
  kind: 'Thing',
  metadata: { name: 'a', managedFields },
  ...body,
});
const changes = (live: any, body: object, isApplied = true) =>
  changedFields(live, predictApply(live, object(body), isOurApply, { isApplied })).map(({ path }) =>
    formatFieldPath(path),
  );

describe('an apply worked out locally', () => {
  test("leaves our keys as wanted and others' keys as they are", () => {
    const texts = (prefix: string) =>
      fc.dictionary(
        fc.stringMatching(/^[a-c.]{1,2}$/).map((key) => prefix + key),
        fc.string(),
        { noNullPrototype: true },
      );
    const setOf = (data: object) =>
      Object.keys(data).length > 0
        ? { 'f:data': Object.fromEntries(Object.keys(data).map((key) => [`f:${key}`, {}])) }
        : {};
    fc.assert(
      fc.property(texts('o'), texts('o'), texts('t'), (before, wanted, others) => {
        const live = object({ data: { ...before, ...others } }, ours(setOf(before)), theirs(setOf(others)));
        expect(predictApply(live, object({ data: wanted }), isOurApply).data).toEqual({
          ...wanted,
          ...others,
        });
      }),
      SEEDED,
    );
  });

  test("takes the values that we still hold as the server's form of what we sent", () => {
    const set = {
      'f:ports': { 'k:{"port":80,"protocol":"TCP"}': { '.': {}, 'f:port': {} } },
      'f:rules': {},
      'f:paused': {},
      'f:resources': { 'f:cpu': {} },
    };
    const live = object(
      {
        ports: [{ port: 80, protocol: 'TCP' }],
        rules: [{ verbs: ['get'], scope: '*' }],
        resources: { cpu: '1' },
      },
      ours(set),
    );
    expect(
      changes(live, {
        ports: [{ port: 80 }],
        rules: [{ verbs: ['get'] }],
        resources: { cpu: '1000m' },
        paused: false,
      }),
    ).toEqual([]);
    expect(
      changes(live, { ports: [{ port: 81 }], rules: [{ verbs: ['get'] }], resources: { cpu: '2' } }),
    ).toEqual(['ports[port=80,protocol=TCP]', 'ports[port=81,protocol=TCP]', 'resources.cpu']);
  });

  const item = (name: string) => ({ [`k:{"name":"${name}"}`]: { '.': {}, 'f:name': {} } });
  const [a, b] = [{ name: 'a' }, { name: 'b' }];
  test.each<[string, object, object, object, string]>([
    ['a removed false', { s: { x: 1 } }, { 'f:s': { 'f:x': {} } }, { s: { x: 1, y: false } }, 's.y'],
    ['a removed zero', { s: { x: 1 } }, { 'f:s': { 'f:x': {} } }, { s: { x: 1, y: 0 } }, 's.y'],
    ['a removed empty text', { s: { x: 1 } }, { 'f:s': { 'f:x': {} } }, { s: { x: 1, y: '' } }, 's.y'],
    [
      'a new empty map',
      { s: { x: 1 } },
      { 'f:s': { 'f:x': {} } },
      { s: { x: 1, selector: {} } },
      's.selector',
    ],
    ['another order', { env: [a, b] }, { 'f:env': { ...item('a'), ...item('b') } }, { env: [b, a] }, 'env'],
  ])('sees %s', (_, body, set, wanted, path) => {
    expect(changes(object(body, ours(set)), wanted)).toEqual([path]);
  });

  test('guesses at no default of an object that we have not applied as it is', () => {
    const live = object({ rules: [{ verbs: ['get'], scope: '*' }] }, ours({ 'f:rules': {} }));
    expect(changes(live, { rules: [{ verbs: ['get'] }] }, false)).toEqual(['rules']);
  });

  test('sees what a person added inside an atomic value, and knows who did', () => {
    const live = object(
      { nodeSelector: { zone: 'a', 'example.com/disk': 'ssd' } },
      ours({}),
      theirs({ 'f:nodeSelector': {} }),
    );
    expect(changes(live, { nodeSelector: { zone: 'a' } })).toEqual(['nodeSelector["example.com/disk"]']);
    expect(ownersOf(live, ['nodeSelector', 'example.com/disk'])).toMatchObject([{ manager: 'kubectl-edit' }]);
  });

  test('gives a new key of a map to nobody', () => {
    const live = object(
      { data: { a: '1' }, empty: {} },
      theirs({ 'f:data': { '.': {}, 'f:a': {} }, 'f:empty': {} }),
    );
    expect([ownersOf(live, ['data', 'b']), ownersOf(live, ['empty', 'b'])]).toEqual([[], []]);
  });
});

test('a digest depends on the values, and not on the order of keys', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.integer()), (data) => {
      expect(digestOf({ data: Object.fromEntries(Object.entries(data).reverse()) })).toBe(digestOf({ data }));
      expect(digestOf({ data: { ...data, more: 'x' } })).not.toBe(digestOf({ data }));
    }),
    SEEDED,
  );
});

test('a digest is the one that released inventories hold', () => {
  expect(digestOf({ b: [{ z: 1, 10: 2, 9: null }], a: 'x', B: undefined })).toBe('658a5cb02339aa1ec7c3');
});
