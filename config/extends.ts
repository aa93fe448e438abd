import { realpathSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { ExplainedError } from '../core/errors.js';
import { InvalidConfiguration, type Problem } from '../core/problem.js';
import { parseFile, type ParsedFile } from './parse.js';
import { readTextFile } from '../io/text-file.js';
import { isNull, locationOf, mergeTrees, type Mapping, type Origin, type Tree } from './tree.js';

const MOST_FILES = 200;

/** A path as written at `origin`, which is relative to that file. */
export function pathFrom(origin: Origin, path: string): string {
  return isAbsolute(path) ? path : join(dirname(origin.file), path);
}

/** A file, merged over all the files that it extends. */
export function readWithBases(file: string): ParsedFile {
  const problems: Problem[] = [];
  let filesRead = 0;

  function read(path: string, chain: readonly string[], reference?: Origin): Mapping {
    const text = readFile(path, reference);
    if (reference && chain.some((earlier) => realpathSync(earlier) === realpathSync(path))) {
      fail(
        reference,
        `the files extend each other in a cycle: ${[...chain, path].join(' -> ')}`,
        'remove one of these "extends"',
      );
    }
    if (reference && ++filesRead > MOST_FILES)
      fail(reference, `more than ${MOST_FILES} files are extended`, 'extend each file once');

    const { tree, problems: own } = parseFile(text, path);
    problems.push(...own);
    const bases = basesOf(tree).map((base) => read(base.path, [...chain, path], base.origin));
    return [...bases, tree].reduce((base, over) => mergeTrees(base, over));
  }

  return { tree: read(file, []), problems };
}

function basesOf(tree: Mapping): { path: string; origin: Origin }[] {
  const value = tree.entries.get('extends')?.value;
  const items: readonly Tree[] = value?.kind === 'list' ? value.items : value ? [value] : [];
  return items
    .filter((item) => !isNull(item))
    .map((item) => {
      if (item.kind !== 'scalar')
        fail(item, 'this is not a path', 'write the path of a file, or a list of paths');
      return { path: pathFrom(item, item.text), origin: item };
    });
}

function readFile(path: string, reference: Origin | undefined): string {
  try {
    return readTextFile(path);
  } catch (error) {
    if (!(error instanceof ExplainedError)) throw error;
    const remedy = error.remedy ?? '';
    if (reference)
      fail(reference, `${path}: ${error.message}`, `${remedy} A path is relative to the file that holds it.`);
    const hint =
      error.message === 'no such file'
        ? 'Write one with `cdk8s-knative init`, or name another with --config.'
        : remedy;
    throw new InvalidConfiguration([{ location: path, path: [], message: error.message, remedy: hint }]);
  }
}

function fail(origin: Origin, message: string, remedy: string): never {
  throw new InvalidConfiguration([{ location: locationOf(origin), path: ['extends'], message, remedy }]);
}
