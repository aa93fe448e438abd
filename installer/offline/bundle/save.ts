import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeAtomically } from '../../../io/atomic.js';
import { sha256OfFile } from '../../../io/checksum.js';
import { cacheManifest } from '../../../io/cache.js';
import { CannotRun, codeOf, messageOf, Refused } from '../../../core/errors.js';
import { storeTool } from '../tools/store.js';
import { FILES_FOLDER, toolEntry } from './format.js';
import type { UnpackedBundle } from './unpack.js';

export interface PendingFile {
  readonly from: string;
  readonly to: string;
}

/** The bundle's files that `out` still lacks. Replacing one that differs takes `force`. */
export async function filesToWrite(
  bundle: UnpackedBundle,
  out: string,
  force = false,
): Promise<PendingFile[]> {
  const pending: PendingFile[] = [];
  const differing: string[] = [];
  for (const [path, sha256] of bundle.checksums) {
    if (!path.startsWith(`${FILES_FOLDER}/`)) continue;
    const to = join(out, path.slice(FILES_FOLDER.length));
    const present = await checksumIfPresent(to);
    if (present !== sha256) pending.push({ from: join(bundle.root, path), to });
    if (present && present !== sha256) differing.push(to);
  }
  if (force || differing.length === 0) return pending;
  throw new Refused(
    `the bundle would overwrite files that differ from its own: ${differing.join(', ')}`,
    'Nothing was pushed or written. Name another folder with --out, or add --force to replace them.',
  );
}

/** Writes the user's files, and fills the cache, so that nothing has to be downloaded on this side. */
export async function saveContents(
  { root, description }: UnpackedBundle,
  files: readonly PendingFile[],
): Promise<void> {
  for (const { from, to } of files) await writeAtomically(to, (partial) => copyFile(from, partial));
  for (const { path, urlKey } of description.downloads)
    await cacheManifest(urlKey, await readFile(join(root, path)));
  for (const tool of description.tools)
    await storeTool(tool, (file) => copyFile(join(root, toolEntry(tool)), file));
}

async function checksumIfPresent(file: string): Promise<string | undefined> {
  try {
    return await sha256OfFile(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new CannotRun(`cannot write ${file}: ${messageOf(error)}`, 'Name another folder with --out.');
  }
}
