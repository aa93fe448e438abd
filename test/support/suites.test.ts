import { expect, test } from '@jest/globals';
import { join } from 'node:path';
import { readTree, ROOT } from './files.js';

const NEEDS_MORE_THAN_NODE =
  /from '.*\/support\/(cluster\/index|lifecycle|offline|private-ca|programs|server)\.js'|(startRegistry|\.listen)\(/;

test('only the cluster suite starts servers and looks for programs', () => {
  const tests = Object.entries(readTree(join(ROOT, 'test'))).filter(([path]) => path.endsWith('.test.ts'));
  const needy = tests.filter(([, text]) => NEEDS_MORE_THAN_NODE.test(text)).map(([path]) => path);
  expect(needy).toContain('cli/terminal.cluster.test.ts');
  expect(needy.filter((path) => !path.endsWith('.cluster.test.ts'))).toEqual([]);
});
