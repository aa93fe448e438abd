import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

export function sha256Of(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

export async function sha256OfFile(file: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) {
    signal?.throwIfAborted();
    hash.update(chunk as Buffer);
  }
  return hash.digest('hex');
}

/** The checksums in the output of `sha256sum`, by file name. A lone checksum has the name ''. */
export function parseChecksums(text: string): Map<string, string> {
  const lines = text.matchAll(/^\uFEFF?([0-9a-f]{64})(?:[ \t]+\*?(?:\.\/)?(.*))?$/gim);
  return new Map([...lines].map(([, sha256 = '', name = '']) => [name, sha256.toLowerCase()]));
}
