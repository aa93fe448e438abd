import { randomBytes } from 'node:crypto';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { codeOf } from '../core/errors.js';

/** A file that no one has written to for this long was given up, on whichever host. */
const ABANDONED_MS = 3_600_000;

/** Has `write` fill a file beside `file`, and renames it, so that no reader ever sees a part. It removes the parts that killed runs left. */
export async function writeAtomically(
  file: string,
  write: (partial: string) => Promise<void>,
): Promise<void> {
  const partial = `${file}.${thisProcess()}${randomBytes(4).toString('hex')}.partial`;
  await removeLeftovers(`${file}.`, async (suffix, path) => {
    if (!/^([\w-]+_\d+-)?[\da-f]{8}\.partial$/.test(suffix)) return false;
    return isOfEndedProcess(suffix) || Date.now() - (await stat(path)).mtimeMs > ABANDONED_MS;
  });
  try {
    await write(partial);
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Runs `work` in a new folder whose path begins with `prefix`. It removes that whatever happens, and those of killed runs. */
export async function withTemporaryFolder<Result>(
  prefix: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  await removeLeftovers(prefix, isOfEndedProcess);
  const folder = await mkdtemp(prefix + thisProcess());
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Makes the folder of `prefix`, and removes from it what begins with that and is left over. */
async function removeLeftovers(
  prefix: string,
  isLeftOver: (suffix: string, path: string) => boolean | Promise<boolean>,
): Promise<void> {
  const [folder, start] = [dirname(prefix), basename(prefix)];
  await mkdir(folder, { recursive: true });
  const removals = (await readdir(folder))
    .filter((name) => name.startsWith(start))
    .map(async (name) => {
      const path = join(folder, name);
      if (await isLeftOver(name.slice(start.length), path)) await rm(path, { recursive: true });
    });
  // Another run may be removing the same, or it is another user's.
  await Promise.allSettled(removals);
}

const thisHost = (): string => hostname().replace(/[^\w-]/g, '-');
const thisProcess = (): string => `${thisHost()}_${process.pid}-`;

function isOfEndedProcess(suffix: string): boolean {
  const [, host, pid] = /^(.+)_(\d+)-/.exec(suffix) ?? [];
  try {
    // Signal 0 only asks.
    return host === thisHost() && !process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
