import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { z } from 'zod';
import { ExplainedError } from '../core/errors.js';
import { valueAt } from '../core/field-path.js';
import { InvalidConfiguration, sortProblems, type KeyPath, type Problem } from '../core/problem.js';
import { parseManifests } from '../core/yaml.js';
import { readTextFile } from '../io/text-file.js';
import { THIRD_PARTIES } from '../releases/third-parties/index.js';
import { Coercion } from './coerce.js';
import { pathFrom, readWithBases } from './extends.js';
import { configFile } from './schema/index.js';
import { problemOf, takeOutInvalid, type Issue } from './schema/validate.js';
import { locationOf, type Origin } from './tree.js';
import type { KnativeConfig } from './types.js';

// A project's CRDs can take several MiB.
const MOST_MEBIBYTES = 32;

export interface LoadedConfig {
  /** With `extends` merged, paths absolute, and the files of `registry.caBundle` and `manifests` read. Bad values are left out. */
  readonly config: KnativeConfig;
  readonly file: string;
  /** It came from no file, so `file` is only a name. */
  readonly isInline?: boolean;
  /** What is wrong with the file's form. `synthesize` reports these together with its own. */
  readonly problems: readonly Problem[];
  /** Where the bad values were. */
  readonly leftOut: readonly KeyPath[];
  /** `file:line` of the value at `path`, or else of the nearest section around it. */
  locate(path: KeyPath): string;
}

type FileContent = z.output<typeof configFile>;
type OriginOf = (path: KeyPath) => Origin;

/** Reads a configuration. It throws only when the file is too broken to be checked any further. */
export function loadConfig(file: string): LoadedConfig {
  const parsed = readWithBases(file);
  const coercion = new Coercion();
  const { value, issues } = takeOutInvalid(configFile, coercion.read(parsed.tree, configFile) as object);
  const invalid = issues.map(fileProblem);
  const originOf: OriginOf = (path) => coercion.originOf(path) ?? parsed.tree;
  const locate = (path: KeyPath): string => locationOf(originOf(path));

  const unreadable = value
    ? [...readCaBundle(value, originOf), ...readManifestFiles(value.manifests ?? [], originOf)]
    : [];
  const problems = sortProblems(
    [...parsed.problems, ...coercion.problems, ...invalid, ...unreadable].map((problem) => ({
      location: locate(problem.path),
      ...problem,
    })),
  );
  if (!value) throw new InvalidConfiguration(problems);

  resolveManifestSources(value, originOf);
  const { $schema, formatVersion, extends: bases, ...config } = value;
  return { config, file, problems, leftOut: invalid.map(({ path }) => path), locate };
}

/** A configuration that came from no file. */
export function inlineConfig(config: KnativeConfig, name: string): LoadedConfig {
  return { config, file: name, isInline: true, problems: [], leftOut: [], locate: () => name };
}

function fileProblem(issue: Issue): Problem {
  const lacksVersion = issue.path.join() === 'version' && issue.input === undefined;
  return { ...problemOf(issue), ...(lacksVersion && { remedy: 'add a line such as "version: 1.22"' }) };
}

function resolveManifestSources(content: FileContent, originOf: OriginOf): void {
  for (const path of [
    ['releaseFiles'],
    ...THIRD_PARTIES.map(({ configKey }) => [...configKey, 'manifest']),
  ]) {
    const manifest = valueAt(content, path) as { source?: string } | undefined;
    if (!manifest?.source || /^https?:\/\//i.test(manifest.source)) continue;
    const source = manifest.source.startsWith('file:///') ? fileURLToPath(manifest.source) : manifest.source;
    manifest.source = resolve(pathFrom(originOf([...path, 'source']), source));
  }
}

function readCaBundle({ registry }: FileContent, originOf: OriginOf): Problem[] {
  if (!registry?.caBundle || registry.caBundle.includes('-----BEGIN')) return [];
  const path = ['registry', 'caBundle'];
  const file = pathFrom(originOf(path), registry.caBundle);
  try {
    registry.caBundle = readTextFile(file);
    return [];
  } catch (error) {
    if (!(error instanceof ExplainedError)) throw error;
    delete registry.caBundle;
    return [
      {
        path,
        message: `${file}: ${error.message}`,
        remedy: 'name a PEM file, by a path relative to this file',
      },
    ];
  }
}

/** Puts a `List` of its objects in place of each path, so that every entry keeps its index and no file is needed again. */
function readManifestFiles(entries: unknown[], originOf: OriginOf): Problem[] {
  return entries.flatMap((entry, index) => {
    if (typeof entry !== 'string') return [];
    const path = ['manifests', index];
    const list = { apiVersion: 'v1', kind: 'List', items: [] as unknown[] };
    entries[index] = list;
    if (/^[a-z]+:\/\//i.test(entry))
      return { path, message: 'a URL is not read here', remedy: 'download the file, and name its path' };

    const file = pathFrom(originOf(path), entry);
    try {
      list.items = parseManifests(readTextFile(file, MOST_MEBIBYTES), file);
    } catch (error) {
      if (!(error instanceof ExplainedError)) throw error;
      const message = error.message.startsWith(file) ? error.message : `${file}: ${error.message}`;
      const hint = error.message === 'no such file' ? ' A path is relative to the file that holds it.' : '';
      return { path, message, remedy: `${error.remedy ?? ''}${hint}` };
    }
    // A file that a failed command has emptied would otherwise prune all that it held.
    if (list.items.length > 0) return [];
    return {
      path,
      message: `${file} holds no Kubernetes object`,
      remedy: 'restore it, or remove this entry',
    };
  });
}
