import { inlineConfig, loadConfig, type LoadedConfig } from '../config/load.js';
import type { KnativeConfig } from '../config/types.js';
import type { ResolvedSettings } from '../core/settings.js';
import type { Progress } from '../core/progress.js';
import { readDist } from '../synth/folder/read.js';
import { plansOnTheWay } from '../installer/offline/images/on-the-way.js';
import { DEFAULT_CONFIG, type InputFlags } from './flags.js';

export interface PlanFlags extends InputFlags {
  readonly from?: string;
}

/** The plan of an install, and those that an upgrade from `--from` passes through. */
export interface Plans {
  readonly settings: ResolvedSettings;
  readonly onTheWay: readonly ResolvedSettings[];
  /** Absent for `--dist`. */
  readonly config?: KnativeConfig;
}

export async function loadPlans(flags: PlanFlags, progress: Progress): Promise<Plans> {
  if (flags.dist !== undefined) return { settings: readDist(flags.dist).settings, onTheWay: [] };
  const loaded = loadConfig(flags.config ?? DEFAULT_CONFIG);
  const { synthesize } = await import('../synth/synthesize.js');
  // Its warnings are about the install, and are for `synth` and `apply` to give.
  const { settings } = (await synthesize(loaded, progress)).installation;
  return {
    settings,
    config: loaded.config,
    onTheWay: flags.from ? await walk(flags.from, settings, loaded, progress) : [],
  };
}

/** Plans that tell versions and settings, but not images, and so need no third-party manifest. */
export async function loadBarePlans(flags: PlanFlags, progress: Progress): Promise<Plans> {
  if (flags.dist !== undefined) return loadPlans(flags, progress);
  const { checkedPlanOf } = await import('../synth/plan-only.js');
  const loaded = loadConfig(flags.config ?? DEFAULT_CONFIG);
  const settings = checkedPlanOf(loaded);
  if (!flags.from) return { settings, onTheWay: [] };

  const ingress = { istio: { version: settings.istio?.version } };
  const istioAlone = inlineConfig({ version: settings.version, ingress }, loaded.file);
  return { settings, onTheWay: await walk(flags.from, settings, istioAlone, progress) };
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
