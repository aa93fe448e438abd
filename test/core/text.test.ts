import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { loadConfig } from '../../config/load.js';
import { shellWord } from '../../core/text.js';
import { folderWith } from '../support/files.js';

test('a shell reads any name back as one word', () => {
  const name = fc.string({ unit: fc.constantFrom(...'a /.$()\'"\\*~#;&\né') });
  const names = ['my $(x) file.yaml', ...fc.sample(name, { seed: 3, numRuns: 100 })];
  const read = execFileSync('sh', ['-c', `printf '%s\\0' ${names.map(shellWord).join(' ')}`], {
    encoding: 'utf8',
  });
  expect(read.split('\0').slice(0, -1)).toEqual(names);
  expect(shellWord('./site/knative.yaml')).toBe('./site/knative.yaml');
});

test("a remedy's command has the file's name as one word", () => {
  const name = 'my $(x) file.yaml';
  const file = join(
    folderWith({ [name]: 'apiVersion: operator.knative.dev/v1beta1\nkind: KnativeServing\n' }),
    name,
  );
  expect(() => loadConfig(file)).toThrow(/--from-file '[^']*my \$\(x\) file\.yaml'/);
});
