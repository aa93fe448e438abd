import { readdirSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isInside, readBytesIfPresent, readIfPresent, readPlanFile } from '../../config/plan-file.js';
import type { Files } from '../../core/manifest.js';
import { EXTRAS, UNFINISHED_MARKER } from '../../core/settings.js';
import { CHARTS } from './charts.js';
import { endLineOf, hasEndLine } from './end-line.js';
import { hasGeneratedHeader, PHASE_FILES } from './phase-files.js';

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
  const listed = new Set([...(settings ? [...settings.files, EXTRAS.plan] : []), ...unfinished]);
  // The plan file may have been deleted, now or before an earlier synth.
  const unlisted = filesIn(folder, '').filter((path) => !listed.has(path) && showsItIsOurs(folder, path));
  return new Set([...listed, ...unlisted]);
}

const FOLDERS = ['extras', ...Object.values(CHARTS)];

/** The files where synth writes: at the top, and below `FOLDERS`. Links are not followed. */
function filesIn(folder: string, within: string): string[] {
  if (!statSync(join(folder, within), { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(join(folder, within), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(within, entry.name);
    if (entry.isDirectory()) return within || FOLDERS.includes(path) ? filesIn(folder, path) : [];
    return entry.isFile() ? [path] : [];
  });
}

function showsItIsOurs(folder: string, path: string): boolean {
  const read = (file: string): string => readBytesIfPresent(join(folder, file))?.toString() ?? '';
  const { dir, base, name } = posix.parse(path);
  if (base === 'ca.crt') {
    const hosts = `${dir}/hosts.toml`;
    return hasEndLine(hosts, read(hosts)) && read(hosts).includes(`"${base}"`);
  }
  if (!endLineOf(path)) return false;
  const isManifestFile =
    Object.values<string>(EXTRAS).includes(path) ||
    (PHASE_FILES.includes(base) && ['', `extras/gitops/${name}`].includes(dir));
  return hasEndLine(path, read(path)) || (isManifestFile && hasGeneratedHeader(read(path)));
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
