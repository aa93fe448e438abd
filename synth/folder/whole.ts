import { join } from 'node:path';
import { readIfPresent } from '../../config/plan-file.js';
import { CannotRun } from '../../core/errors.js';
import { EXTRAS, type StoredSettings } from '../../core/settings.js';
import { endLineOf, hasEndLine } from './end-line.js';
import { hasGeneratedHeader, PHASE_FILES } from './phase-files.js';

const RESTORE = 'Restore the folder, or synthesize it again.';

/** Refuses a folder of synth's in which a file is missing, empty or cut short. Applying it would prune the rest. */
export function requireWhole(folder: string, stored: StoredSettings | undefined): void {
  const read = (path: string): string => readIfPresent(join(folder, path)) ?? '';
  if (!stored) {
    if (!PHASE_FILES.some((path) => hasGeneratedHeader(read(path)))) return;
    throw new CannotRun(`${folder} is incomplete: it lacks ${EXTRAS.plan}`, RESTORE);
  }
  const { files, endLines = false } = stored;
  const texts = files
    .filter((path) => endLines || isApplied(path))
    .map((path) => ({ path, text: read(path) }));
  const missing = texts.filter(({ text }) => !text.trim()).map(({ path }) => path);
  if (missing.length > 0) {
    throw new CannotRun(
      `${folder} is incomplete: it lacks ${missing.join(', ')}`,
      `${RESTORE} If a file is meant to be gone, take it out of "files" in ${EXTRAS.plan}.`,
    );
  }
  const cut = texts.find(({ path, text }) => isCut(path, text, endLines));
  if (!cut) return;
  const line = endLineOf(cut.path);
  throw new CannotRun(
    `${folder} is incomplete: ${cut.path} is cut short`,
    line ? `${RESTORE} If the file is as you want it, end it with this line:\n${line}` : RESTORE,
  );
}

function isApplied(path: string): boolean {
  return !path.includes('/') || Object.values<string>(EXTRAS).includes(path);
}

function isCut(path: string, text: string, endLines: boolean): boolean {
  if (path.endsWith('.crt')) return text.lastIndexOf('-----BEGIN') > text.search(/-----END [^-]+-----[^-]*$/);
  if (!endLineOf(path) || hasEndLine(path, text)) return false;
  if (!isApplied(path)) return true;
  if (!/^\s*[^#\s]/m.test(text)) return true;
  // A program that rewrites YAML drops the header with the end line.
  return hasGeneratedHeader(text) && (endLines || !/[\r\n]$/.test(text));
}
