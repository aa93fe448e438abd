import { expect, test } from '@jest/globals';
import { Yaml } from 'cdk8s';
import fc from 'fast-check';
import { parseManifests, parseYaml, toYaml, toYamlStream } from '../../core/yaml.js';
import { GO_NUMBERS, goNumber, numberLike } from './yaml-arbitraries.js';

test('YAML is read as kubectl reads it', () => {
  const text = 'mode: 0644\nflag: yes\ndate: 2020-01-01\ntime: 12:30\ntwice: 1\ntwice: 2\nargs: [\n  a,\n]\n';
  expect(parseYaml(text, 'f')).toEqual([
    { mode: 420, flag: true, date: '2020-01-01', time: '12:30', twice: 2, args: ['a'] },
  ]);
});

test('lines inside brackets and quotes need no indentation, however many they are', () => {
  const entries = Array.from({ length: 600 }, (_, index) => [`k${index}`, 'v']);
  const text = `a:\n  b: {\n${entries.map(([key]) => `${key}: v,\n`).join('')}}\n  c: "x\nz"\n`;
  expect(parseYaml(text, 'f')).toEqual([{ a: { b: Object.fromEntries(entries), c: 'x z' } }]);
});

test.each([
  '*s3cr3t',
  '!s3cr3t',
  '!s3cr3t!x y',
  '!<s3cr3t> y',
  '!s3cr3t%zz',
  '"s3cr3t',
  '@s3cr3t',
  '{{s3cr3t}}',
])('the error for the password %s does not repeat it', (password) => {
  const read = () => parseYaml(`kind: Secret\npassword: ${password}\n`, 'f');
  expect(read).toThrow(/^f:\d: /);
  expect(read).not.toThrow('s3cr3t');
});

test('an alias is a copy, and aliases cannot multiply without end', () => {
  const [{ a, b }] = parseYaml('a: &x {k: v}\nb: *x', 'f') as any[];
  expect(b).toEqual(a);
  expect(b).not.toBe(a);
  const levels = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`);
  expect(() => parseYaml(`a0: &a0 x\n${levels.join('\n')}`, 'f')).toThrow('aliases expand');
});

test('a number that would be rounded is refused', () => {
  const text = '{apiVersion: a/v1, kind: A, metadata: {name: a}, spec: {id: 9007199254740993}}';
  expect(() => parseManifests(text, 'f')).toThrow('f: "id" of A a is a number too large');
});

test('text that YAML 1.1 would take for something else is quoted', () => {
  for (const text of ['yes', 'n', 'on', '0644', '1_000', '1e3', '~', '1.20'])
    expect(toYaml(text)).toBe(`"${text}"\n`);
});

test('text that kubectl would take for a number is quoted, as a key and as a value', () => {
  fc.assert(
    fc.property(goNumber, (text) => {
      for (const yaml of [toYaml({ [text]: text }), toYamlStream([{ [text]: text }])])
        expect(yaml).toBe(`"${text}": "${text}"\n`);
    }),
    { seed: 12, numRuns: 500, examples: GO_NUMBERS.map((text) => [text]) },
  );
});

test('numbers, and text that only starts like one, get no quotes', () => {
  for (const value of [31, -1.5, '100m', '1Gi', '1.22.1', '10.0.0.1', '0X', '1e', '_1', '5s'])
    expect(toYaml(value)).toBe(`${value}\n`);
});

test('text reads back as text when cdk8s wrote it', () => {
  fc.assert(
    fc.property(fc.oneof(goNumber, numberLike), (text) => {
      expect(parseYaml(Yaml.stringify({ [text]: text }), 'a.k8s.yaml')).toEqual([{ [text]: text }]);
    }),
    { seed: 12, numRuns: 1000, examples: GO_NUMBERS.map((text) => [text]) },
  );
});

test('a stream has its keys in one order', () => {
  expect(
    toYamlStream([
      { b: 1, name: 'x', a: [{ d: 1, c: 2 }], kind: 'K' },
      { a: undefined, b: {} },
    ]),
  ).toBe('kind: K\nname: x\na:\n  - c: 2\n    d: 1\nb: 1\n---\nb: {}\n');
});

test('any text reads back as it was written', () => {
  const text = fc.string({ unit: fc.constantFrom(...' \n\t:#-"\'{}[]|>&*!%@`\\aé0.\u0085\u2028') });
  fc.assert(
    fc.property(text, text, (key, value) => {
      expect(parseYaml(toYaml({ [key]: [value] }), 'f')).toEqual([{ [key]: [value] }]);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('Lists are flattened, and a document that is no object is refused', () => {
  const object = '{apiVersion: v1, kind: Namespace, metadata: {name: a}}';
  expect(
    parseManifests(`---\n# nothing\n---\n{apiVersion: v1, kind: List, items: [${object}]}`, 'f'),
  ).toHaveLength(1);
  expect(() => parseManifests(`${object}\n---\na: b`, 'f')).toThrow(
    'f: document 2 is not a Kubernetes object',
  );
});
