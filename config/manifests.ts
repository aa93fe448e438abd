import { ExplainedError } from '../core/errors.js';
import type { KeyPath, Problem } from '../core/problem.js';
import { parseManifests } from '../core/yaml.js';
import { readTextFile } from '../io/text-file.js';
import { pathFrom } from './extends.js';
import type { Origin } from './tree.js';

// A project's CRDs can take several.
const MOST_MEBIBYTES = 32;

/** Puts a `List` of its objects in place of each path, so that every entry keeps its index and no file is needed again. */
export function readManifestFiles(entries: unknown[], originOf: (path: KeyPath) => Origin): Problem[] {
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
      return {
        path,
        message,
        remedy: `${error.remedy ?? ''} A path is relative to the file that holds it.`.trim(),
      };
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
