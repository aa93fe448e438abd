import fc from 'fast-check';

export const GO_NUMBERS = '0X1F 0_8 1_e3 -0o17 +0O17 0B11 0b-1 0_x1f -_1 1e1_0 1_0.5e3 .5_0e1 09_'.split(' ');

/** Spellings that Go's ParseInt or ParseFloat takes, with underscores anywhere after the first character. */
export const goNumber = fc
  .tuple(
    fc.stringMatching(
      /^[-+]?(0[xX][0-9a-fA-F]{1,4}|0[oO][0-7]{1,4}|0[bB][01]{1,4}|\d{1,3}(\.\d{0,2})?([eE][-+]?\d)?)$/,
    ),
    fc.array(fc.integer({ min: 1, max: 8 }), { maxLength: 2 }),
  )
  .map(([text, places]) => places.reduce((all, at) => `${all.slice(0, at)}_${all.slice(at)}`, text));

/** Short text from the characters of numbers, of which much is no number. */
export const numberLike = fc.string({
  unit: fc.constantFrom(...'00118__..+-:eExXoObBFp'),
  minLength: 1,
  maxLength: 6,
});
