import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { cachePath } from '../../../io/cache.js';
import { codeOf } from '../../../core/errors.js';

/**
 * Runs `work` in a folder that is removed afterwards, with those of runs that were killed.
 * It is in the cache, because the temporary folder is often in memory.
 */
export async function withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const parent = cachePath('bundles');
  const prefix = `push-${hostname()}_`;
  await mkdir(parent, { recursive: true });
  for (const name of await readdir(parent)) {
    if (name.startsWith(prefix) && hasEnded(parseInt(name.slice(prefix.length))))
      await remove(join(parent, name));
  }
  const folder = await mkdtemp(join(parent, `${prefix}${process.pid}-`));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}

function hasEnded(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}
