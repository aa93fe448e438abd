import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ExplainedError } from '../core/errors.js';
import { valueAt } from '../core/field-path.js';
import { InvalidConfiguration, sortProblems, type KeyPath, type Problem } from '../core/problem.js';
import { readTextFile } from '../io/text-file.js';
import { THIRD_PARTIES } from '../releases/third-parties/index.js';
import { Coercion } from './coerce.js';
import { pathFrom, readWithBases } from './extends.js';
import { readManifestFiles } from './manifests.js';
import { configFile } from './schema/index.js';
import { locationOf, type Origin } from './tree.js';
import type { KnativeConfig } from './types.js';
import { validate, type Validated } from './schema/validate.js';

export interface LoadedConfig {
  /** With `extends` merged, paths absolute, and the files of `registry.caBundle` and `manifests` read. Bad values are left out. */
  readonly config: KnativeConfig;
  readonly file: string;
  /** What is wrong with the file's form. `synthesize` reports these together with its own. */
  readonly problems: readonly Problem[];
  /** Where the bad values were. */
  readonly leftOut: readonly KeyPath[];
  /** `file:line` of the value at `path`, or else of the nearest section around it. */
  locate(path: KeyPath): string;
}

type FileContent = NonNullable<Validated['value']>;
type OriginOf = (path: KeyPath) => Origin;

/** Reads a configuration. It throws only when the file is too broken to be checked any further. */
export function loadConfig(file: string): LoadedConfig {
  const parsed = readWithBases(file);
  const coercion = new Coercion();
  const { value, problems: invalid } = validate(coercion.read(parsed.tree, configFile));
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
  return { config, file: name, problems: [], leftOut: [], locate: () => name };
}

function resolveManifestSources(content: FileContent, originOf: OriginOf): void {
  for (const { configKey } of THIRD_PARTIES) {
    const manifest = valueAt(content, [...configKey, 'manifest']) as { source?: string } | undefined;
    if (!manifest?.source || /^https?:\/\//i.test(manifest.source)) continue;
    const source = manifest.source.startsWith('file:///') ? fileURLToPath(manifest.source) : manifest.source;
    manifest.source = resolve(pathFrom(originOf([...configKey, 'manifest', 'source']), source));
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
