import { join } from 'node:path';
import { isInside, readBytesIfPresent, readIfPresent, readPlanFile } from '../../config/plan-file.js';
import type { Files } from '../../core/manifest.js';
import { EXTRAS, UNFINISHED_MARKER } from '../../core/settings.js';

/** A file that differs between a folder and the new output. A side is undefined where the file is not. */
export interface FileChange {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** True when an earlier synth wrote the file that is there. */
  readonly isOurs: boolean;
}

/** The files that earlier runs wrote, one that was cut short included. */
export function ownFiles(folder: string): Set<string> {
  const settings = readPlanFile(folder);
  const unfinished = readIfPresent(join(folder, UNFINISHED_MARKER))?.split('\n').filter(isInside) ?? [];
  return new Set([...(settings ? [...settings.files, EXTRAS.plan] : []), ...unfinished]);
}

export function changesTo(folder: string, files: Files): FileChange[] {
  const own = ownFiles(folder);
  return [...new Set([...Object.keys(files), ...own])]
    .map((path) => ({
      path,
      before: readBytesIfPresent(join(folder, path))?.toString(),
      after: files[path],
      isOurs: own.has(path),
    }))
    .filter(({ before, after }) => before !== after);
}
