import { platformOf, toolsFor, type Platform } from '../../installer/offline/tools/assets.js';
import { fetchTool, type FetchedTool } from '../../installer/offline/tools/index.js';
import { DEFAULT_BASE_URL, type ToolName } from '../../installer/offline/tools/names.js';
import type { CommonFlags } from '../flags.js';
import { interruptSignal } from '../interrupt.js';
import { print, printJson, table } from '../output.js';
import { createProgress } from '../progress.js';
import { loadBarePlans, type PlanFlags } from '../plans.js';

export interface ToolsFlags extends CommonFlags, PlanFlags, Partial<Platform> {
  readonly baseUrl?: string;
}

export async function tools(names: readonly ToolName[], flags: ToolsFlags): Promise<void> {
  const progress = createProgress(flags);
  const { settings, onTheWay } = await loadBarePlans(flags, progress);
  const options = { baseUrl: flags.baseUrl || DEFAULT_BASE_URL, progress, signal: interruptSignal() };
  const fetched: FetchedTool[] = [];
  for (const tool of toolsFor(names, settings, onTheWay, platformOf(flags)))
    fetched.push(await fetchTool(tool, options));

  if (flags.output === 'json') printJson({ tools: fetched });
  else print(table(fetched.map(({ name, version, status, path }) => [name, version, status, path])));
}
