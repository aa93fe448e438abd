import type { Manifest } from '../core/manifest.js';
import type { Installation, ResolvedSettings } from '../core/settings.js';
import type { Connect } from './connect.js';
import { DEFAULT_CONFIG, type InputOptions } from './options.js';

/**
 * The install that `dist` holds, or that `config` describes. Only the second loads the model.
 * The login runs meanwhile, unless the file is known to be wrong.
 */
export async function loadInstallation(
  { config = DEFAULT_CONFIG, dist, progress, signal }: InputOptions,
  connect?: Connect,
): Promise<Installation> {
  if (dist !== undefined) {
    void connect?.();
    return (await import('../synth/folder/read.js')).readDist(dist);
  }
  const loaded = (await import('../config/load.js')).loadConfig(config);
  if (loaded.problems.length === 0) void connect?.();
  const { synthesize } = await import('../synth/synthesize.js');
  const { installation, edited, warnings } = await synthesize(loaded, progress, signal);
  for (const warning of warnings) progress?.warn(warning);
  return { ...installation, edited };
}

/** Like `loadInstallation`, but a folder that holds only apps gives their objects. */
export async function loadInstallationOrApps(
  options: InputOptions,
  connect?: Connect,
): Promise<Installation | Manifest[]> {
  if (options.dist === undefined) return loadInstallation(options, connect);
  void connect?.();
  return (await import('../synth/folder/read.js')).readFolder(options.dist);
}

/** For an operation that works without an input, and so reads only one that is named. */
export async function settingsIfGiven(
  options: InputOptions,
  connect: Connect,
): Promise<ResolvedSettings | undefined> {
  return (options.config ?? options.dist) ? (await loadInstallation(options, connect)).settings : undefined;
}
