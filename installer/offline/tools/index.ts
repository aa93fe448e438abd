import { closeSync, copyFileSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { chmod, readFile, writeFile } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { unzipSync } from 'fflate';
import { list } from 'tar';
import { CannotRun, messageOf, Refused } from '../../../core/errors.js';
import type { Progress } from '../../../core/progress.js';
import { withTemporaryFolder, writeAtomically } from '../../../io/atomic.js';
import { cachePath } from '../../../io/cache.js';
import { parseChecksums, sha256OfFile } from '../../../io/checksum.js';
import { download, downloadBytes, DownloadFailed, printableUrl } from '../../../io/download/index.js';
import { assetOf, cachedToolPath, programNameOf, type Asset, type Tool } from './assets.js';

export interface ToolOptions {
  /** What stands in for `https://github.com`. */
  readonly baseUrl: string;
  readonly progress: Progress;
  readonly signal?: AbortSignal;
}

export interface FetchedTool extends Tool {
  readonly path: string;
  readonly status: 'downloaded' | 'cached';
}

/** Makes sure that the cache holds a tool, checked against its published checksum. */
export async function fetchTool(tool: Tool, options: ToolOptions): Promise<FetchedTool> {
  const path = cachedToolPath(tool);
  if (await isToolCached(tool)) return { ...tool, path, status: 'cached' };

  const asset = assetOf(tool);
  try {
    await withTemporaryFolder(cachePath('download-'), async (scratch) => {
      const file = join(scratch, asset.file);
      await options.progress.step(`Downloading ${tool.name} ${tool.version}`, (detail) =>
        downloadVerified(asset, file, options, detail),
      );
      await storeTool(tool, (partial) => extractProgram(file, programNameOf(tool), partial));
    });
  } catch (error) {
    if (!(error instanceof DownloadFailed)) throw error;
    throw error.withAlternative(
      `To go on without GitHub, name a mirror of it with --base-url, or get ${tool.name} ${tool.version} elsewhere and save it as ${path}.`,
    );
  }
  return { ...tool, path, status: 'downloaded' };
}

async function downloadVerified(
  asset: Asset,
  file: string,
  { baseUrl, signal }: ToolOptions,
  detail: (text: string) => void,
): Promise<void> {
  const folder = `${baseUrl.replace(/\/+$/, '')}/${asset.folder}`;
  const published = await downloadBytes(`${folder}/${asset.checksums}`, { signal });
  const checksums = parseChecksums(published.toString());
  const expected = checksums.get(asset.file) ?? checksums.get('');
  if (!expected) {
    throw new Refused(
      `${printableUrl(folder)}/${asset.checksums} holds no checksum for ${asset.file}`,
      'Check that the server has the published file, and that no proxy or login page answers in its place.',
    );
  }
  const actual = await download(`${folder}/${asset.file}`, file, { signal, detail });
  if (actual !== expected) {
    throw new Refused(
      `${asset.file} fails its checksum: its sha256 is ${actual}, not the published ${expected}`,
      'Nothing was kept. Run the command again; if it fails again, the server or a proxy has a bad copy.',
    );
  }
}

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

/** Writes the program in a downloaded asset to `file`. No path of an archive is ever used. */
function extractProgram(asset: string, program: string, file: string): void {
  try {
    if (asset.endsWith('.tar.gz')) fromTar(asset, program, file);
    else if (asset.endsWith('.zip')) fromZip(asset, program, file);
    else copyFileSync(asset, file);
  } catch (error) {
    throw new CannotRun(
      `could not unpack ${basename(asset)}: ${messageOf(error)}`,
      'Check the free space, and that the server has the published file.',
    );
  }
}

function fromTar(archive: string, program: string, file: string): void {
  const output = openSync(file, 'w');
  let isFound = false;
  try {
    list({
      file: archive,
      sync: true,
      strict: true,
      onReadEntry: (entry) => {
        if (isFound || entry.type !== 'File' || posix.basename(entry.path) !== program) return;
        isFound = true;
        entry.on('data', (chunk) => writeFileSync(output, chunk));
      },
    });
  } finally {
    closeSync(output);
  }
  if (!isFound) throw new Error(`it holds no ${program}`);
}

function fromZip(archive: string, program: string, file: string): void {
  const entries = unzipSync(readFileSync(archive), {
    filter: ({ name }) => posix.basename(name) === program,
  });
  const [bytes] = Object.values(entries);
  if (!bytes) throw new Error(`it holds no ${program}`);
  writeFileSync(file, bytes);
}
