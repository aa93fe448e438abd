import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { CannotRun, codeOf, messageOf } from '../core/errors.js';

const MOST_BYTES = 1024 * 1024;

const READ_FAILURES: Readonly<Record<string, string>> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'this is a folder, not a file',
  EACCES: 'permission denied',
};

/** A small text file as editors save it: UTF-8, UTF-16 or Latin-1, with any line ends. */
export function readTextFile(path: string): string {
  const bytes = readAtMost(path, MOST_BYTES + 1);
  if (bytes.length > MOST_BYTES) {
    throw new CannotRun(
      'the file is larger than 1 MiB',
      'Check that this is the right file; a configuration is short.',
    );
  }
  return decode(bytes).replace(/\r\n?/g, '\n');
}

// Not the file's size: a pipe or a device has none.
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

/** Without a byte order mark, UTF-16 shows by the zero half of its first character. */
export function encodingOf([first, second]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}

function decode(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  return encoding === 'utf-8' && !isUtf8(bytes)
    ? decodeLegacy(bytes)
    : new TextDecoder(encoding).decode(bytes);
}

/** An old encoding is harmless in a comment. In a value it could be any of several, so it is refused. */
function decodeLegacy(bytes: Buffer): string {
  const lines = bytes
    .toString('latin1')
    .split('\n')
    .map((line) => line.replace(/(^|\s)#.*/, (comment) => comment.replace(/[\x80-\xff]/g, '?')));
  const unclear = lines.findIndex((line) => /[\x80-\xff]/.test(line) || /["'].*\s#.*\?.*["']/.test(line));
  if (unclear >= 0)
    throw new CannotRun(`line ${unclear + 1} is not UTF-8 or UTF-16 text`, 'Save the file as UTF-8.');
  return lines.join('\n');
}
