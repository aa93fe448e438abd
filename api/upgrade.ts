import { loadConfig, type LoadedConfig } from '../config/load.js';
import { CannotRun, Refused } from '../core/errors.js';
import type { Progress } from '../core/progress.js';
import { requireKnownChecks } from '../installer/checks/preflight/run.js';
import {
  upgradeInstallation,
  type UpgradeOptions as OperationOptions,
  type UpgradeResult,
  type UpgradeTarget,
} from '../installer/operations/upgrade/index.js';
import { knownRelease, type SynthesizeAt } from '../installer/operations/upgrade/steps.js';
import { withCluster } from './connect.js';
import { DEFAULT_CONFIG, withDefaults, type ClusterOptions, type InputOptions, type Own } from './options.js';

export interface UpgradeOptions extends Omit<InputOptions, 'dist'>, ClusterOptions, Own<OperationOptions> {}

/** Walks to the configured release, one minor at a time. Rejects with `ChangeRefused` or `TimedOut`, as `apply` does. */
export function upgrade(given: UpgradeOptions = {}): Promise<UpgradeResult> {
  const options = withDefaults(given);
  return withCluster(options, async (connect) => {
    requireKnownChecks(options.skipChecks);
    const loaded = loadConfig(options.config ?? DEFAULT_CONFIG);
    if (loaded.problems.length === 0) void connect();
    const target = await targetOf(loaded, options.progress, options.signal);
    const to = options.to === undefined ? undefined : knownRelease('--to', options.to);
    return upgradeInstallation(await connect(), target, { ...options, to });
  });
}

async function targetOf(
  loaded: LoadedConfig,
  progress: Progress,
  signal?: AbortSignal,
): Promise<UpgradeTarget> {
  const { checkSettings } = await import('../synth/synthesize.js');
  const { synthesizeAt } = await import('../synth/at-release.js');
  const configured = checkSettings(loaded);
  const at: SynthesizeAt = async (releases) => {
    try {
      const { installation, edited } = await synthesizeAt(loaded, releases, progress, signal);
      return { ...installation, edited };
    } catch (error) {
      if (!(error instanceof CannotRun) || releases.version === configured.version) throw error;
      throw new Refused(
        `the route passes through Knative ${releases.version}, where the configuration does not work:\n${error.message}`,
        error.remedy,
      );
    }
  };
  return { configured, at };
}
