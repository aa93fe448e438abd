import type { Installation } from '../core/settings.js';
import type { Progress } from '../core/progress.js';
import { DEFAULT_CONFIG, type InputFlags } from './flags.js';

/**
 * The install that `--dist` holds, or that `--config` describes. Only the second loads the model.
 * `beforeSlowPart` may start other processes, which then run meanwhile.
 */
export async function loadInstallation(
  flags: InputFlags,
  progress: Progress,
  beforeSlowPart?: () => Promise<void>,
): Promise<Installation> {
  if (flags.dist !== undefined) {
    await beforeSlowPart?.();
    return (await import('../synth/folder/read.js')).readDist(flags.dist);
  }
  const loaded = (await import('../config/load.js')).loadConfig(flags.config ?? DEFAULT_CONFIG);
  if (loaded.problems.length === 0) await beforeSlowPart?.();
  const { synthesize } = await import('../synth/synthesize.js');
  const { installation, warnings } = await synthesize(loaded, progress);
  for (const warning of warnings) progress.warn(warning);
  return installation;
}
