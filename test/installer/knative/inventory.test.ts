import { expect, test } from '@jest/globals';
import { parseInventory } from '../../../installer/knative/inventory.js';

const inventory = { formatVersion: 1, state: 'ready', plan: { version: '1.22.0' }, objects: [] };

test('a field that this version does not know is kept', () => {
  expect(parseInventory(JSON.stringify({ ...inventory, later: true }))).toEqual({
    ...inventory,
    later: true,
  });
});

test('a newer format is refused as such', () => {
  expect(() => parseInventory('{"formatVersion": 2}')).toThrow('has format 2');
});

test.each(['', '{', '[]', JSON.stringify({ ...inventory, objects: [{ kind: 'Secret' }] })])(
  '%j is damaged',
  (text) => {
    expect(() => parseInventory(text)).toThrow('is damaged');
  },
);
