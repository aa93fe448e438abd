import { chmod, readFile, writeFile } from 'node:fs/promises';
import { writeAtomically } from '../../../io/atomic.js';
import { sha256OfFile } from '../../../io/checksum.js';
import { cachedToolPath, programNameOf, type Tool } from './assets.js';

/** True when the cache holds the tool, and it still has the checksum that it was stored with. */
export async function isToolCached(tool: Tool): Promise<boolean> {
  const path = cachedToolPath(tool);
  try {
    return (await readFile(`${path}.sha256`, 'utf8')).startsWith(await sha256OfFile(path));
  } catch {
    return false;
  }
}

/** Puts the program that `write` makes into the cache, whole or not at all. */
export async function storeTool(tool: Tool, write: (file: string) => Promise<void> | void): Promise<void> {
  const path = cachedToolPath(tool);
  await writeAtomically(path, async (partial) => {
    await write(partial);
    await chmod(partial, 0o755);
    await writeFile(`${path}.sha256`, `${await sha256OfFile(partial)}  ${programNameOf(tool)}\n`);
  });
}
