import { inlineConfig, loadConfig, type LoadedConfig } from '../config/load.js';
import type { KnativeConfig } from '../config/types.js';
import type { ResolvedSettings } from '../core/settings.js';
import { silentProgress, type Progress } from '../core/progress.js';
import { readDist } from '../synth/folder/read.js';
import { plansOnTheWay } from '../installer/offline/images/on-the-way.js';
import { DEFAULT_CONFIG, type InputOptions } from './options.js';

export interface RouteOptions extends InputOptions {
  /** Adds what an upgrade from this release passes through. Not with `dist`. */
  readonly from?: string;
}

/** The settings of an install, and those that an upgrade from `from` passes through. */
export interface LoadedSettings {
  readonly settings: ResolvedSettings;
  readonly onTheWay: readonly ResolvedSettings[];
  /** Absent for `dist`. */
  readonly config?: KnativeConfig;
}

export async function loadSettings(options: RouteOptions): Promise<LoadedSettings> {
  const { config = DEFAULT_CONFIG, dist, from, progress = silentProgress } = options;
  if (dist !== undefined) return { settings: readDist(dist).settings, onTheWay: [] };
  const loaded = loadConfig(config);
  const { synthesize } = await import('../synth/synthesize.js');
  // Its warnings are about the install, and are for `synth` and `apply` to give.
  const { settings } = (await synthesize(loaded, progress)).installation;
  return {
    settings,
    config: loaded.config,
    onTheWay: from ? await walk(from, settings, loaded, progress) : [],
  };
}

/** Settings that tell versions, but not images, and so need no third-party manifest. */
export async function loadBareSettings(options: RouteOptions): Promise<LoadedSettings> {
  const { config = DEFAULT_CONFIG, dist, from, progress = silentProgress } = options;
  if (dist !== undefined) return loadSettings(options);
  const { checkedPlanOf } = await import('../synth/plan-only.js');
  const loaded = loadConfig(config);
  const settings = checkedPlanOf(loaded);
  if (!from) return { settings, onTheWay: [] };

  const ingress = { istio: { version: settings.istio?.version } };
  const istioAlone = inlineConfig({ version: settings.version, ingress }, loaded.file);
  return { settings, onTheWay: await walk(from, settings, istioAlone, progress) };
}

async function walk(
  from: string,
  settings: ResolvedSettings,
  loaded: LoadedConfig,
  progress: Progress,
): Promise<ResolvedSettings[]> {
  const { synthesizeAt } = await import('../synth/at-release.js');
  return plansOnTheWay(
    from,
    settings,
    async (choice) => (await synthesizeAt(loaded, choice, progress)).installation,
    progress,
  );
}
