import { join } from 'node:path';
import { Refused } from '../../../core/errors.js';
import type { Progress } from '../../../core/progress.js';
import { withTemporaryFolder } from '../../../io/atomic.js';
import { cachePath } from '../../../io/cache.js';
import { parseChecksums } from '../../../io/checksum.js';
import { download, downloadBytes, DownloadFailed, printableUrl } from '../../../io/download/index.js';
import { assetOf, cachedToolPath, programNameOf, type Asset, type Tool } from './assets.js';
import { extractProgram } from './extract.js';
import { isToolCached, storeTool } from './store.js';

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
