import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CannotRun } from '../../core/errors.js';
import { CHART_FILE } from './charts.js';

const MOST_DEPTH = 20;

/** The files of objects in a folder and below it, in the order of their paths. `skipped` names subfolders at its top. */
export function manifestPaths(folder: string, skipped: readonly string[] = [], depth = 0): string[] {
  if (depth > MOST_DEPTH)
    throw new CannotRun(
      `${folder} is over ${MOST_DEPTH} folders deep`,
      'Remove the link that leads in a circle.',
    );
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const path = join(folder, name);
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
        const isSkipped = name.startsWith('.') || name === 'node_modules' || skipped.includes(name);
        return isSkipped ? [] : manifestPaths(path, [], depth + 1);
      }
      refuseTemplates(folder, path);
      return /\.(ya?ml|json)$/i.test(name) && name !== 'construct-metadata.json' ? [path] : [];
    });
}

/** The files beside these are input to another tool, and not the objects that it would give. */
function refuseTemplates(folder: string, path: string): void {
  if (/^(kustomization\.ya?ml|Kustomization)$/.test(basename(path))) {
    throw new CannotRun(
      `${path}: ${folder} is a kustomization, and its objects have to be built first`,
      'Write the output of `kubectl kustomize` to a file in a folder of its own, and give that folder.',
    );
  }
  if (basename(path) === CHART_FILE) {
    throw new CannotRun(
      `${path}: ${folder} is a Helm chart, and its objects have to be rendered first`,
      'Write the output of `helm template` to a file in a folder of its own, and give that folder.',
    );
  }
}
