import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { layoutProblems } from './layout.js';

const NOT_SOURCE = /^(\..*|node_modules|lib|dist|coverage|imports|examples|test)$/;

const paths = readdirSync('.', { withFileTypes: true })
  .filter(({ name }) => !NOT_SOURCE.test(name))
  .flatMap((entry) =>
    entry.isDirectory()
      ? readdirSync(entry.name, { recursive: true, encoding: 'utf8' }).map((path) => entry.name + sep + path)
      : [entry.name],
  )
  .filter((path) => /\.[jt]s$/.test(path))
  .map((path) => path.replaceAll(sep, '/'));

const problems = layoutProblems(Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'utf8')])));
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
