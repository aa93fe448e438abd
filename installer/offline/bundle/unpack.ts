import { createHash } from 'node:crypto';
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../../core/errors.js';
import { parseChecksums } from '../../../io/checksum.js';
import { formatMegabytes, type DownloadOptions } from '../../../io/download/index.js';
import { blobEntry, BLOBS_FOLDER } from '../copier/layout.js';
import { readArchive, type ArchivedFile } from './archive.js';
import {
  CHECKSUMS_FILE,
  DamagedBundle,
  DESCRIPTION_FILE,
  parseDescription,
  toolEntry,
  type BundleDescription,
} from './format.js';

export interface UnpackedBundle {
  readonly root: string;
  readonly description: BundleDescription;
  /** The checksum of each file, by path. */
  readonly checksums: ReadonlyMap<string, string>;
}

const LARGEST_LIST = 16 * 2 ** 20;

/** Unpacks a bundle into the empty folder `root`, and verifies every byte of it. */
export async function unpackBundle(
  file: string,
  root: string,
  options: Pick<DownloadOptions, 'signal' | 'detail'> = {},
): Promise<UnpackedBundle> {
  const checksums = new Map<string, string>();
  let description: BundleDescription | undefined;
  let done = 0;
  for await (const entry of readArchive(file)) {
    const total = (await stat(file)).size;
    if ([DESCRIPTION_FILE, CHECKSUMS_FILE].includes(entry.path) && entry.size > LARGEST_LIST) {
      throw new DamagedBundle(`${entry.path} is too large`);
    }
    const sha256 = await save(entry, root, (bytes) => {
      options.signal?.throwIfAborted();
      options.detail?.(formatMegabytes((done += bytes), total));
    });
    checksums.set(entry.path, sha256);
    // At once, so that a newer format is named as such and not judged by this one's rules.
    if (entry.path === DESCRIPTION_FILE)
      description = parseDescription(await readFile(join(root, entry.path), 'utf8'));
  }
  if (!description)
    throw new DamagedBundle(`it has no ${DESCRIPTION_FILE}, so \`bundle create\` did not make it`);
  if (!checksums.delete(CHECKSUMS_FILE)) throw new DamagedBundle(`it has no ${CHECKSUMS_FILE}`);
  verify(checksums, await readFile(join(root, CHECKSUMS_FILE), 'utf8'), description);
  return { root, description, checksums };
}

async function save(entry: ArchivedFile, root: string, onChunk: (bytes: number) => void): Promise<string> {
  const hash = createHash('sha256');
  async function* hashed(): AsyncGenerator<Buffer> {
    for await (const chunk of entry.chunks()) {
      onChunk(chunk.length);
      hash.update(chunk);
      yield chunk;
    }
  }
  const path = join(root, entry.path);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, hashed(), { flag: 'wx' });
  } catch (error) {
    if (!['EEXIST', 'ENOTDIR', 'EISDIR'].includes(codeOf(error) ?? '')) throw error;
    throw new DamagedBundle(`it holds ${entry.path} twice, or as both a file and a folder`);
  }
  return hash.digest('hex');
}

function verify(
  actual: ReadonlyMap<string, string>,
  list: string,
  { downloads, tools }: BundleDescription,
): void {
  const expected = parseChecksums(list);
  for (const [path, sha256] of actual) {
    if (!expected.has(path)) throw new DamagedBundle(`${path} is not in ${CHECKSUMS_FILE}`);
    const isMisnamed = path.startsWith(BLOBS_FOLDER) && path !== blobEntry(sha256);
    if (expected.get(path) !== sha256 || isMisnamed) throw new DamagedBundle(`${path} fails its checksum`);
  }
  const needed = [...expected.keys(), ...downloads.map(({ path }) => path), ...tools.map(toolEntry)];
  const missing = needed.find((path) => !actual.has(path));
  if (missing !== undefined) throw new DamagedBundle(`${JSON.stringify(missing)} is missing`);
}
