import { expect, test } from '@jest/globals';
import { layoutProblems } from '../../scripts/lint/layout.js';

test('a tree that keeps the layout has no problem', () => {
  expect(
    layoutProblems({
      'main.ts': "import './api/index.js';",
      'cli/apply.ts': "import '../api/index.js'; import '../core/text.js';",
      'api/index.ts': "import '../synth/a.js'; import '../installer/operations/a.js';",
      'installer/operations/a.ts': "import '../kube/a.js'; import './b/c.js'; import 'node:fs';",
      'constructs/index.ts': "export * from './apps/a.js';",
      'constructs/apps/a.ts': "import '../../config/schema/a.js'; import '../../config/types.js';",
      'io/program.ts': "import 'execa'; const KINDS = new Set(['a']); function f() { let a = new Map(); }",
    }),
  ).toEqual([]);
});

test.each([
  ['core/a.ts', "import type { A } from '../synth/a.js';", 'core/ comes before synth/'],
  ['io/a.ts', "type A = import('../config/a.js').A;", 'io/ comes before config/'],
  ['constructs/base/a/b.ts', "export * from '../../tls/a.js';", 'base/ comes before constructs/tls/'],
  [
    'installer/kube/a.ts',
    "const f = () => import('../engine/a.js');",
    'kube/ comes before installer/engine/',
  ],
  ['constructs/base/a.ts', "import '../../config/load.js';", 'of config/ the schema'],
  ['config/schema/a.ts', "import '../../io/cache.js';", 'nothing of io/'],
  ['constructs/base/a.ts', "import 'node:fs/promises';", 'no file'],
  ['installer/kube/a.ts', "import '../../synth/a.js';", 'never the model'],
  ['cli/a.ts', "import '../installer/kube/a.js';", 'through api/'],
  ['synth/a.ts', "import 'execa';", 'only io/'],
  ['synth/a.ts', "import '../test/a.js';", 'only tests'],
  ['io/a.ts', "import 'node:child_process';", 'execa starts'],
  ['synth/a.ts', "import { AsyncLocalStorage } from 'node:async_hooks';", 'pass state'],
  ['synth/a.ts', 'export let count = 0;', 'count is state'],
  ['synth/a.ts', 'const seen = new WeakMap<object, Set<string>>();', 'seen is state'],
  ['synth/a.ts', 'const cache = new Map();', 'cache is state'],
  ['installer/other/a.ts', '', 'installer/other/ has no place'],
])('%s may not say %s', (path, text, problem) => {
  expect(layoutProblems({ [path]: text })).toEqual([expect.stringContaining(problem)]);
});

test('a file may not stand beside a folder of its name', () => {
  expect(layoutProblems({ 'io/a.ts': '', 'io/a/b.ts': '' })).toEqual(['io/a.ts stands beside io/a/']);
});

test.each([
  ['io -> io/a -> io', { 'io/x.ts': './a/x.js', 'io/a/y.ts': '../y.js' }],
  ['io/a -> io/b -> io/a', { 'io/a/c/x.ts': '../../b/x.js', 'io/b/d/x.ts': '../../a/x.js' }],
  [
    'io/a -> io/b -> io/c -> io/a',
    { 'io/a/x.ts': '../b/y.js', 'io/b/x.ts': '../c/y.js', 'io/c/x.ts': '../a/y.js' },
  ],
])('the cycle %s is refused, though no file is in a cycle', (cycle, imports) => {
  const files = Object.entries(imports).map(([path, to]) => [path, `import '${to}';`]);
  expect(layoutProblems(Object.fromEntries(files))).toEqual([expect.stringContaining(`: ${cycle}\n`)]);
});
