import { inlineConfig, loadConfig, type LoadedConfig } from '../config/load.js';
import type { KnativeConfig } from '../config/types.js';
import { CannotRun } from '../core/errors.js';
import { silentProgress } from '../core/progress.js';
import type { ResolvedSettings } from '../core/settings.js';
import type { SynthesizeAt } from '../installer/knative/progress.js';
import { settingsOfEachStep } from '../installer/offline/images/on-the-way.js';
import { readDist } from '../synth/folder/read.js';
import type { LockedConfig } from '../synth/lock.js';
import type { ManifestRead } from '../synth/third-party.js';
import { appCommand, loadApp } from './app.js';
import { DEFAULT_CONFIG, requireValidOptions, type AppOptions, type InputOptions } from './options.js';

export interface RouteOptions extends InputOptions, AppOptions {
  /** Adds what an upgrade from this release passes through. Not with `dist`. */
  readonly from?: string;
}

/** The settings of an install, and those that an upgrade from `from` passes through. */
export interface LoadedSettings {
  readonly settings: ResolvedSettings;
  readonly onTheWay: readonly ResolvedSettings[];
  /** The third parties' manifests that were read for all of those. */
  readonly manifests: readonly ManifestRead[];
  /** Absent for `dist` and `app`. */
  readonly config?: KnativeConfig;
}

/** Is called with the folder of `dist`, or with the app's temporary output before that is removed. */
export type FolderReader = (folder: string) => Promise<void>;

export async function loadSettings(
  options: RouteOptions & { readonly isLocking?: boolean },
  readFolder?: FolderReader,
): Promise<LoadedSettings> {
  const { config = DEFAULT_CONFIG, dist, from, progress = silentProgress } = options;
  requireValidOptions(options);
  if (dist !== undefined) {
    if (from)
      throw new CannotRun(
        'a folder holds one release, so from does not work with dist',
        'Give config or app.',
      );
    const { settings } = readDist(dist);
    await readFolder?.(dist);
    return { settings, onTheWay: [], manifests: [] };
  }
  const command = appCommand(options);
  if (command) {
    const { configured: settings, at } = await loadApp(command, options, readFolder);
    return {
      settings,
      onTheWay: from ? await settingsOfEachStep(from, settings, at, progress) : [],
      manifests: [],
    };
  }
  return settingsOfConfig(loadConfig(config), options);
}

export async function settingsOfConfig(loaded: LockedConfig, options: RouteOptions): Promise<LoadedSettings> {
  const { synthesize } = await import('../synth/synthesize.js');
  // Its warnings are about the install, and are for `synth` and `apply` to give.
  const { installation, manifests } = await synthesize(loaded, options.progress, options.signal);
  const { settings } = installation;
  const { onTheWay, manifests: more } = await walk(settings, loaded, options);
  return { settings, config: loaded.config, onTheWay, manifests: [...manifests, ...more] };
}

/** Settings that tell versions, but not images, and so need no third-party manifest. */
export async function loadBareSettings(options: RouteOptions): Promise<LoadedSettings> {
  const { config = DEFAULT_CONFIG, dist } = options;
  if (dist !== undefined || appCommand(options)) return loadSettings(options);
  const { checkSettings } = await import('../synth/synthesize.js');
  const loaded = loadConfig(config);
  const settings = checkSettings(loaded);

  const ingress = { istio: { version: settings.istio?.version } };
  const istioAlone = inlineConfig({ version: settings.version, ingress }, loaded.file);
  return { settings, ...(await walk(settings, istioAlone, options)) };
}

async function walk(
  settings: ResolvedSettings,
  loaded: LoadedConfig,
  { from, progress = silentProgress, signal }: RouteOptions,
): Promise<Pick<LoadedSettings, 'onTheWay' | 'manifests'>> {
  if (!from) return { onTheWay: [], manifests: [] };
  const { synthesizeAt } = await import('../synth/at-release.js');
  const manifests: ManifestRead[] = [];
  const at: SynthesizeAt = async (choice) => {
    const step = await synthesizeAt(loaded, choice, progress, signal);
    manifests.push(...step.manifests);
    return step.installation;
  };
  return { onTheWay: await settingsOfEachStep(from, settings, at, progress), manifests };
}
