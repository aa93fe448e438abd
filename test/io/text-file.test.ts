import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { decodeText } from '../../io/text-file.js';

const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const latin1 = (text: string) => Buffer.from(text, 'latin1');

test('UTF-8 and UTF-16 in either byte order give the same text, with or without a mark', () => {
  const comment = fc.string({ unit: fc.constantFrom(...'a é—配置😀\uFFFD'), maxLength: 30 });
  fc.assert(
    fc.property(comment, fc.constantFrom('', '\uFEFF'), (words, mark) => {
      const text = `# ${words}\nversion: 1.22\n`;
      for (const bytes of [Buffer.from(mark + text), utf16(mark + text), utf16(mark + text).swap16()])
        expect(decodeText(bytes)).toBe(text);
    }),
    { seed: 12, numRuns: 200 },
  );
});

test.each(['a: café', '# café', 'a: |\n  Ticket #42 café'])('an older encoding is refused in %j', (text) => {
  expect(() => decodeText(latin1(`${text}\n`), 'f')).toThrow('f: the file is not valid UTF-8');
});

test('UTF-16 that is cut short is refused', () => {
  expect(() => decodeText(utf16('\uFEFFa: b').subarray(0, -1), 'f')).toThrow(
    'f: the file is not valid UTF-16',
  );
});
