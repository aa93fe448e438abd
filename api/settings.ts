import { inlineConfig, loadConfig, type LoadedConfig } from '../config/load.js';
import type { KnativeConfig } from '../config/types.js';
import type { ResolvedSettings } from '../core/settings.js';
import { silentProgress } from '../core/progress.js';
import { readDist } from '../synth/folder/read.js';
import type { ManifestRead } from '../synth/third-party.js';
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
  /** The third parties' manifests that were read for all of those. */
  readonly manifests: readonly ManifestRead[];
  /** Absent for `dist`. */
  readonly config?: KnativeConfig;
}

export async function loadSettings(options: RouteOptions): Promise<LoadedSettings> {
  const { config = DEFAULT_CONFIG, dist, from } = options;
  if (dist !== undefined) return { settings: readDist(dist).settings, onTheWay: [], manifests: [] };
  const loaded = loadConfig(config);
  const { synthesize } = await import('../synth/synthesize.js');
  // Its warnings are about the install, and are for `synth` and `apply` to give.
  const {
    installation: { settings },
    manifests,
  } = await synthesize(loaded, options.progress, options.signal);
  const route = from ? await walk(from, settings, loaded, options) : { onTheWay: [], manifests: [] };
  return {
    settings,
    config: loaded.config,
    onTheWay: route.onTheWay,
    manifests: [...manifests, ...route.manifests],
  };
}

/** Settings that tell versions, but not images, and so need no third-party manifest. */
export async function loadBareSettings(options: RouteOptions): Promise<LoadedSettings> {
  const { config = DEFAULT_CONFIG, dist, from } = options;
  if (dist !== undefined) return loadSettings(options);
  const { checkSettings } = await import('../synth/synthesize.js');
  const loaded = loadConfig(config);
  const settings = checkSettings(loaded);
  if (!from) return { settings, onTheWay: [], manifests: [] };

  const ingress = { istio: { version: settings.istio?.version } };
  const istioAlone = inlineConfig({ version: settings.version, ingress }, loaded.file);
  return { settings, ...(await walk(from, settings, istioAlone, options)) };
}

async function walk(
  from: string,
  settings: ResolvedSettings,
  loaded: LoadedConfig,
  { progress = silentProgress, signal }: RouteOptions,
): Promise<Pick<LoadedSettings, 'onTheWay' | 'manifests'>> {
  const { synthesizeAt } = await import('../synth/at-release.js');
  const manifests: ManifestRead[] = [];
  const onTheWay = await plansOnTheWay(
    from,
    settings,
    async (choice) => {
      const step = await synthesizeAt(loaded, choice, progress, signal);
      manifests.push(...step.manifests);
      return step.installation;
    },
    progress,
  );
  return { onTheWay, manifests };
}
