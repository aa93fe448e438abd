import { closeSync, openSync, readSync } from 'node:fs';
import { CannotRun, codeOf, messageOf } from '../core/errors.js';

const MEBIBYTE = 1024 * 1024;

const READ_FAILURES: Readonly<Record<string, string>> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'this is a folder, not a file',
  EACCES: 'permission denied',
};

/** A small text file, with `\n` for any line end. The caller names the file in an error. */
export function readTextFile(path: string, mostMebibytes = 1): string {
  const bytes = readAtMost(path, mostMebibytes * MEBIBYTE + 1);
  if (bytes.length > mostMebibytes * MEBIBYTE) {
    throw new CannotRun(
      `the file is larger than ${mostMebibytes} MiB`,
      'Check that this is the right file; a configuration is short.',
    );
  }
  return decodeText(bytes).replace(/\r\n?/g, '\n');
}

// Reads up to the limit and does not ask for the size, since a pipe or a device has none.
function readAtMost(path: string, limit: number): Buffer {
  const buffer = Buffer.allocUnsafe(limit);
  let descriptor: number | undefined;
  let length = 0;
  try {
    descriptor = openSync(path, 'r');
    for (let count = -1; count !== 0 && length < limit; length += count) {
      count = readSync(descriptor, buffer, length, limit - length, null);
    }
    return buffer.subarray(0, length);
  } catch (error) {
    throw new CannotRun(
      READ_FAILURES[codeOf(error) ?? ''] ?? messageOf(error),
      'Check the path and its permissions.',
    );
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The text of a file in UTF-8 or UTF-16, told apart by its first bytes as the YAML specification lays down. */
export function decodeText(bytes: Buffer, source?: string): string {
  const [first, second] = bytes;
  const encoding =
    first === 0xfe || first === 0 ? 'utf-16be' : first === 0xff || second === 0 ? 'utf-16le' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new CannotRun(
      `${source ? `${source}: ` : ''}the file is not valid ${encoding.toUpperCase()} text`,
      'Save it as UTF-8. An older encoding, such as Latin-1, cannot be told from the others.',
    );
  }
}
