import { open, type FileHandle } from 'node:fs/promises';
import { Header, Pax } from 'tar';
import { CannotRun, codeOf, messageOf } from '../../../core/errors.js';
import { DamagedBundle, isSafePath } from './format.js';

const BLOCK = 512;
const CHUNK = 2 ** 20;

export interface ArchivedFile {
  readonly path: string;
  readonly size: number;
  /** Its content, in pieces that share one buffer. Read it before asking for the next file. */
  chunks(): AsyncGenerator<Buffer>;
}

/**
 * The files of a tar archive. Stricter than tar's own extraction, which skips what it dislikes: a link,
 * a path that leaves the folder, a wrong byte between files or a missing end refuses the whole archive.
 */
export async function* readArchive(file: string): AsyncGenerator<ArchivedFile> {
  const handle = await openFile(file);
  try {
    let position = 0;
    let extended: Pax | undefined;
    for (;;) {
      const header = parseHeader(await readAt(handle, position, BLOCK), position, extended);
      if (!header) return await checkEnd(handle, position);
      const { type, size = 0 } = header;
      const start = position + BLOCK;
      position = start + Math.ceil(size / BLOCK) * BLOCK;
      checkBlank(await readAt(handle, start + size, position - start - size), start + size);

      if (type === 'ExtendedHeader' && size <= CHUNK) {
        extended = Pax.parse((await readAt(handle, start, size)).toString());
        continue;
      }
      const path = checkEntry(extended?.path ?? header.path ?? '', type);
      extended = undefined;
      if (type !== 'Directory') yield { path, size, chunks: () => chunksAt(handle, start, size) };
    }
  } finally {
    await handle.close();
  }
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

/** Undefined for the blank block that ends an archive. */
function parseHeader(block: Buffer, position: number, extended: Pax | undefined): Header | undefined {
  if (isBlank(block)) return undefined;
  try {
    const header = new Header(block, 0, extended);
    if (header.cksumValid && Number.isSafeInteger(header.size ?? 0)) return header;
  } catch {
    // A field that holds no number is damage like any other.
  }
  throw new DamagedBundle(
    position === 0
      ? 'it is not a tar file; if it was compressed, decompress it first'
      : `the header at byte ${position} fails its checksum`,
  );
}

function checkEntry(written: string, type: string): string {
  const path = written.replace(/^\.\//, '').replace(/(?<=.)\/$/, '');
  if (!['File', 'OldFile', 'Directory'].includes(type)) {
    throw new DamagedBundle(`${JSON.stringify(written)} is a link or a special file (${type})`);
  }
  if (isSafePath(path) || (type === 'Directory' && written === './')) return path;
  throw new DamagedBundle(`the path ${JSON.stringify(written)} could leave its folder`);
}

async function checkEnd(handle: FileHandle, position: number): Promise<void> {
  const length = Math.max((await handle.stat()).size - position, 2 * BLOCK);
  for await (const chunk of chunksAt(handle, position, length)) checkBlank(chunk, position);
}

function checkBlank(bytes: Buffer, position: number): void {
  if (!isBlank(bytes)) throw new DamagedBundle(`it has stray data after byte ${position}`);
}

function isBlank(bytes: Buffer): boolean {
  return bytes.every((byte) => byte === 0);
}

async function* chunksAt(handle: FileHandle, start: number, size: number): AsyncGenerator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(size, CHUNK));
  for (let done = 0; done < size; done += CHUNK) {
    yield await fill(handle, buffer.subarray(0, Math.min(size - done, CHUNK)), start + done);
  }
}

function readAt(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  return fill(handle, Buffer.allocUnsafe(length), position);
}

async function fill(handle: FileHandle, buffer: Buffer, position: number): Promise<Buffer> {
  for (let done = 0; done < buffer.length;) {
    const { bytesRead } = await handle.read(buffer, done, buffer.length - done, position + done);
    if (bytesRead === 0) throw new DamagedBundle('the file is truncated');
    done += bytesRead;
  }
  return buffer;
}
