import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { contentOf, recordTooLarge, tooManyObjects } from '../../../installer/engine/inventory.js';
import { inventoryIn } from '../../../installer/knative/inventory.js';

const inventory = { formatVersion: 1, state: 'ready', plan: { version: '1.22.0' }, objects: [] };
const read = (content: object) =>
  inventoryIn({ kind: 'ConfigMap', metadata: { name: 'a' }, ...content } as any);
const parse = (text: string) => read({ data: { 'inventory.json': text } });
const entries = (count: number, nameOf: (index: number) => string): any[] =>
  Array.from({ length: count }, (_, index) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: nameOf(index), namespace: 'n'.repeat(63) },
    phase: 'apps',
    digest: randomBytes(10).toString('hex'),
  }));

test('a field that this version does not know is kept', () => {
  expect(parse(JSON.stringify({ ...inventory, later: true }))).toEqual({ ...inventory, later: true });
});

test('a newer format is refused as such', () => {
  expect(() => parse('{"formatVersion": 3}')).toThrow('has format 3');
});

test.each([
  '',
  '{',
  '[]',
  '{"formatVersion": 2}',
  JSON.stringify({ ...inventory, objects: [{ kind: 'Secret' }] }),
])('%j is damaged', (text) => {
  expect(() => parse(text)).toThrow('is damaged');
});

test('one that fits is stored as plain text, and one of 10,000 long names fits compressed', () => {
  expect(contentOf(inventory)).toEqual({ data: { 'inventory.json': JSON.stringify(inventory) } });
  const objects = entries(10_000, (index) => `${'x'.repeat(240)}-${index}`);
  const content = contentOf({ ...inventory, objects });
  expect(JSON.stringify(content).length).toBeLessThan(2 ** 20);
  expect(read(content).objects).toEqual(objects);
  expect([tooManyObjects(objects.length), recordTooLarge(objects)]).toEqual([undefined, undefined]);
});

test('more objects, or names that do not compress, are refused', () => {
  expect(tooManyObjects(10_001)?.message).toContain('at most 10000');
  expect(recordTooLarge(entries(8000, () => randomBytes(126).toString('hex')))?.message).toContain(
    'more than an inventory holds',
  );
});
