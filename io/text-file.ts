import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import iconv from 'iconv-lite';
import { CannotRun, codeOf, messageOf } from '../core/errors.js';

const MEBIBYTE = 1024 * 1024;
const UNDECODED = '\uFFFD';
const BEFORE_COMMENT = /^(?:"(?:\\.|[^"\\])*"|'[^']*'|[^#]|(?<=\S)#)*/;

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

/**
 * The text of a file in UTF-8 or UTF-16, with or without a byte order mark. An older encoding is harmless in a
 * comment. In a value it could be any of several, so it is refused.
 */
export function decodeText(bytes: Buffer, source?: string): string {
  const isWide = bytes.subarray(0, 4).includes(0);
  const text = iconv.decode(bytes, isWide ? 'utf-16' : 'utf-8');
  if (isWide || isUtf8(bytes)) return text;
  const line = text.split(/\r\n?|\n/).findIndex((line) => BEFORE_COMMENT.exec(line)?.[0].includes(UNDECODED));
  if (line < 0) return text.replaceAll(UNDECODED, '?');
  throw new CannotRun(
    `${source ? `${source}: ` : ''}line ${line + 1} is not UTF-8 or UTF-16 text`,
    'Save the file as UTF-8.',
  );
}
