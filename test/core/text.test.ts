import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { shellWord } from '../../core/text.js';

test('a shell reads any name back as one word', () => {
  const name = fc.string({ unit: fc.constantFrom(...'a /.$()\'"\\*~#;&\né') });
  const names = ['my $(x) file.yaml', ...fc.sample(name, { seed: 3, numRuns: 100 })];
  const read = execFileSync('sh', ['-c', `printf '%s\\0' ${names.map(shellWord).join(' ')}`], {
    encoding: 'utf8',
  });
  expect(read.split('\0').slice(0, -1)).toEqual(names);
  expect(shellWord('./site/knative.yaml')).toBe('./site/knative.yaml');
});
