import { open, type FileHandle } from 'node:fs/promises';
import { PassThrough } from 'node:stream';
import { Parser, type ReadEntry } from 'tar';
import { CannotRun, codeOf, messageOf } from '../../../core/errors.js';
import { DamagedBundle, isSafePath } from './format.js';

const BLOCK = 512;
const CHUNK = 2 ** 20;
const NOT_TAR = 'it is not a tar file; if it was compressed, decompress it first';

export interface ArchivedFile {
  readonly path: string;
  readonly size: number;
  /** Its content. Read it before asking for the next file. */
  chunks(): AsyncIterable<Buffer>;
}

/**
 * The files of a tar archive. Stricter than tar's own extraction, which skips what it dislikes: a link,
 * a path that leaves the folder, a wrong byte between files or a missing end refuses the whole archive.
 */
export async function* readArchive(file: string): AsyncGenerator<ArchivedFile> {
  const handle = await openFile(file);
  try {
    const { size: length } = await handle.stat();
    let last = 0;
    for await (const { entry, end } of await entriesOf(handle)) {
      const path = checkEntry(entry.path, entry.type);
      last = padded(end);
      if (last + 2 * BLOCK > length) break;
      await checkBlank(handle, end, last);
      if (entry.type !== 'Directory') yield { path, size: entry.size, chunks: () => entry };
      entry.resume();
    }
    if (last + 2 * BLOCK > length) throw new DamagedBundle('the file is truncated');
    await checkBlank(handle, last, length);
  } finally {
    await handle.close();
  }
}

/** Each entry, and the position at which its content ends. */
async function entriesOf(handle: FileHandle): Promise<AsyncIterable<{ entry: ReadEntry; end: number }>> {
  // The parser would decompress it, and the positions would then be wrong.
  const { buffer: magic } = await handle.read(Buffer.alloc(2), 0, 2, 0);
  if (magic.toString('hex') === '1f8b') throw new DamagedBundle(NOT_TAR);

  const entries = new PassThrough({ objectMode: true });
  const parser = new Parser({ strict: true, brotli: false, zstd: false });
  let position = 0;
  let current: ReadEntry | undefined;
  const add = (entry: ReadEntry): void => {
    current = entry;
    entries.write({ entry, end: position + BLOCK + entry.size });
    position += BLOCK + padded(entry.size);
  };
  parser.on('entry', add).on('ignoredEntry', add);
  parser.on('meta', (text: string) => (position += BLOCK + padded(Buffer.byteLength(text))));
  parser.on('eof', () => entries.end()).on('end', () => entries.end());
  parser.on('error', ({ tarCode }: { tarCode?: string }) => {
    // The caller tells a cut by the file's length.
    if (tarCode === 'TAR_BAD_ARCHIVE') return;
    entries.destroy(new DamagedBundle(position === 0 ? NOT_TAR : 'a header fails its checksum'));
  });

  const source = handle.createReadStream({ start: 0, autoClose: false, highWaterMark: CHUNK });
  source.on('error', (error) => {
    current?.end();
    entries.destroy(error);
  });
  source.pipe(parser as unknown as NodeJS.WritableStream);
  return entries.on('close', () => source.unpipe());
}

function padded(size: number): number {
  return Math.ceil(size / BLOCK) * BLOCK;
}

async function openFile(file: string): Promise<FileHandle> {
  let reason = 'it is not a file';
  try {
    const handle = await open(file);
    if ((await handle.stat()).isFile()) return handle;
    await handle.close();
  } catch (error) {
    reason = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
  }
  throw new CannotRun(`could not read ${file}: ${reason}`, 'Name the file that `bundle create` wrote.');
}

function checkEntry(written: string, type: string): string {
  const path = written.replace(/^\.\//, '').replace(/(?<=.)\/$/, '');
  if (!['File', 'OldFile', 'Directory'].includes(type)) {
    throw new DamagedBundle(`${JSON.stringify(written)} is a link or a special file (${type})`);
  }
  if (isSafePath(path) || (type === 'Directory' && written === './')) return path;
  throw new DamagedBundle(`the path ${JSON.stringify(written)} could leave its folder`);
}

/** The parser passes over what lies between the files and after them. */
async function checkBlank(handle: FileHandle, start: number, end: number): Promise<void> {
  for (let at = start; at < end; at += CHUNK) {
    const { buffer } = await handle.read({ buffer: Buffer.alloc(Math.min(end - at, CHUNK)), position: at });
    if (buffer.some(Boolean)) throw new DamagedBundle(`it has stray data after byte ${start}`);
  }
}
