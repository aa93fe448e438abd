import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { layOut } from '../../core/yaml-layout.js';
import { toSortedYaml } from '../../core/yaml.js';

const WORDS =
  'y N yes No ON off True false Null ~ e3 1e3 0644 1.20 .inf NaN = << kind name __proto__ ... ---';
const text = fc.oneof(
  fc.constantFrom(...WORDS.split(' '), '', 'a\n', 'a\n\n', ' a\n\nb', 'k'.repeat(1100)),
  fc.string({ unit: fc.constantFrom(..."aeExo01_ ./,()'-"), maxLength: 5 }),
  fc.string({ unit: fc.constantFrom(...' \n\r\t:#-"\'{}[]|>&*!%@`\\aéK0.\u0085\u2028'), maxLength: 6 }),
);
const scalar = fc.oneof(
  text,
  text,
  fc.boolean(),
  fc.integer(),
  fc.double(),
  fc.constantFrom(null, undefined, -0),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 5 },
    scalar,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.oneof(fc.constantFrom('a', 'b', 'kind'), text), tie('value'), { maxKeys: 4 }),
  ),
}));

test('any data is laid out byte for byte as the library writes it', () => {
  fc.assert(
    fc.property(value, (document) => {
      expect(layOut(document, toSortedYaml)).toBe(toSortedYaml(document));
    }),
    { seed: 11, numRuns: 3000 },
  );
});

test('only the entries that need care go to the library', () => {
  const asked: unknown[] = [];
  const document = { spec: { ports: [{ port: 80, name: 'http' }], enabled: 'yes' }, kind: 'Service' };
  const written = layOut(document, (entry) => (asked.push(entry), toSortedYaml(entry)));
  expect(written).toBe(
    'kind: Service\nspec:\n  enabled: "yes"\n  ports:\n    - name: http\n      port: 80\n',
  );
  expect(asked).toEqual([[{ enabled: 'yes' }]]);
});
