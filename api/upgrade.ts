import { loadConfig } from '../config/load.js';
import { CannotRun, Refused } from '../core/errors.js';
import type { Progress } from '../core/progress.js';
import { requireKnownChecks } from '../installer/checks/preflight/index.js';
import type { SynthesizeAt } from '../installer/knative/progress.js';
import {
  upgradeInstallation,
  type UpgradeRunOptions,
  type UpgradeResult,
  type UpgradeTarget,
} from '../installer/operations/upgrade/index.js';
import { releaseOfFlag } from '../installer/operations/upgrade/steps.js';
import { appCommand, loadApp } from './app.js';
import { withCluster, type Connect } from './connect.js';
import {
  DEFAULT_CONFIG,
  withDefaults,
  type AppOptions,
  type ClusterOptions,
  type InputOptions,
  type Own,
} from './options.js';

export interface UpgradeOptions
  extends Omit<InputOptions, 'dist'>, AppOptions, ClusterOptions, Own<UpgradeRunOptions> {}

/** Walks to the configured release, one minor at a time. Rejects with `ChangeRefused` or `TimedOut`, as `apply` does. */
export function upgrade(given: UpgradeOptions = {}): Promise<UpgradeResult> {
  const options = withDefaults(given);
  return withCluster(options, async (connect) => {
    requireKnownChecks(options.skipChecks);
    // Its type has no `dist`, but a caller may share one object between operations.
    if ((given as InputOptions).dist !== undefined)
      throw new CannotRun('a folder holds one release, and cannot be upgraded to', 'Give config or app.');
    const command = appCommand(options);
    const { configured, at } = await (command ? loadApp(command, options) : fileTarget(options, connect));
    const to = options.to === undefined ? undefined : releaseOfFlag('--to', options.to);
    const target = {
      configured,
      at: withStepInErrors(at, configured.version, command ? 'app' : 'configuration'),
    };
    return upgradeInstallation(await connect(), target, { ...options, to });
  });
}

async function fileTarget(
  { config = DEFAULT_CONFIG, progress, signal }: InputOptions & { progress: Progress },
  connect: Connect,
): Promise<UpgradeTarget> {
  const loaded = loadConfig(config);
  if (loaded.problems.length === 0) void connect();
  const { checkSettings } = await import('../synth/synthesize.js');
  const { synthesizeAt } = await import('../synth/at-release.js');
  const said = new Set<string>();
  const at: SynthesizeAt = async (releases) => {
    const { installation, edited, warnings } = await synthesizeAt(loaded, releases, progress, signal);
    for (const warning of warnings.filter((each) => !said.has(each))) {
      said.add(warning);
      progress.warn(warning);
    }
    return { ...installation, edited };
  };
  return { configured: checkSettings(loaded), at };
}

/** Turns an error at an intermediate release into a refusal of the upgrade that names that release. */
function withStepInErrors(at: SynthesizeAt, configured: string, input: string): SynthesizeAt {
  return (releases) =>
    at(releases).catch((error: unknown) => {
      if (!(error instanceof CannotRun) || releases.version === configured) throw error;
      throw new Refused(
        `the route passes through Knative ${releases.version}, where the ${input} does not work:\n${error.message}`,
        error.remedy,
      );
    });
}
