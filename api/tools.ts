import { silentProgress } from '../core/progress.js';
import { platformOf, toolsFor, type Platform } from '../installer/offline/tools/assets.js';
import { fetchTool, type FetchedTool } from '../installer/offline/tools/index.js';
import { DEFAULT_BASE_URL, type ToolName } from '../installer/offline/tools/names.js';
import { loadBareSettings, type RouteOptions } from './settings.js';

export interface ToolsOptions extends RouteOptions, Partial<Platform> {
  /** Default: all that the install uses. */
  readonly names?: readonly ToolName[];
  /** What stands in for GitHub's address. */
  readonly baseUrl?: string;
}

/** Downloads the matching istioctl and kn into the cache. */
export async function tools(options: ToolsOptions = {}): Promise<{ tools: FetchedTool[] }> {
  const { names = [], baseUrl, progress = silentProgress, signal } = options;
  const { settings, onTheWay } = await loadBareSettings(options);
  const fetched: FetchedTool[] = [];
  for (const tool of toolsFor(names, settings, onTheWay, platformOf(options)))
    fetched.push(await fetchTool(tool, { baseUrl: baseUrl || DEFAULT_BASE_URL, progress, signal }));
  return { tools: fetched };
}
