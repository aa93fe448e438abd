import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { writeAtomically } from '../atomic.js';
import { DownloadFailed, explain } from './failure.js';
import { openUrl, type OpenOptions } from './open.js';

export { DownloadFailed } from './failure.js';
export { isUrl, printableUrl } from './url.js';

export interface DownloadOptions extends OpenOptions {
  /** Gets a status line, such as `12.0 of 24.5 MB`. */
  readonly detail?: (text: string) => void;
}

const LARGEST_IN_MEMORY = 64 * 2 ** 20;

/** Streams `url` to `file`, which appears whole or not at all. Returns the SHA-256 of its bytes. */
export async function download(url: string, file: string, options: DownloadOptions = {}): Promise<string> {
  const hash = createHash('sha256');
  async function* hashed(): AsyncGenerator<Buffer> {
    for await (const chunk of chunksOf(url, options)) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await writeAtomically(file, (partial) => pipeline(hashed, createWriteStream(partial)));
  return hash.digest('hex');
}

/** The bytes of a small file, such as a manifest or a list of checksums. */
export async function downloadBytes(url: string, options: DownloadOptions = {}): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunksOf(url, options)) {
    size += chunk.length;
    if (size > LARGEST_IN_MEMORY) throw new DownloadFailed(url, 'it is larger than 64 MiB', 'Check the URL.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** `12.0 of 24.5 MB`, or `12.0 MB` when the total is not known. */
export function formatMegabytes(done: number, total?: number): string {
  return `${[done, ...(total ? [total] : [])].map((bytes) => (bytes / 1e6).toFixed(1)).join(' of ')} MB`;
}

async function* chunksOf(url: string, options: DownloadOptions): AsyncGenerator<Buffer> {
  const { body, size, close } = await openUrl(url, options);
  let received = 0;
  try {
    for await (const chunk of body) {
      received += chunk.length;
      options.detail?.(formatMegabytes(received, size));
      yield chunk;
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    throw explain(url, error, `after ${received}${size ? ` of ${size}` : ''} bytes`);
  } finally {
    await close();
  }
}
