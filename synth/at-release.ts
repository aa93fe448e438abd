import type { LoadedConfig } from '../config/load.js';
import { configAt, leftOutWarning } from '../constructs/base/props/at-release.js';
import { resolveSettings } from '../constructs/knative/settings/resolve.js';
import { startsWith, valueAt } from '../core/field-path.js';
import { formatPath, InvalidConfiguration, type Problem } from '../core/problem.js';
import type { Progress } from '../core/progress.js';
import type { ReleaseChoice } from '../core/release-choice.js';
import { THIRD_PARTIES } from '../releases/third-parties/index.js';
import { invalidConfiguration, synthesize, type Synthesis } from './synthesize.js';

/** The install that a configuration gives at another release, such as one that an upgrade passes through. */
export async function synthesizeAt(
  loaded: LoadedConfig,
  choice: ReleaseChoice,
  progress: Progress,
  signal?: AbortSignal,
): Promise<Synthesis> {
  const configured = resolveSettings(loaded.config).version;
  const { version } = choice;
  const { config, problems } = configAt(loaded.config, choice);
  if (problems.length > 0 && !choice.lenient) throw invalidConfiguration(loaded, problems);
  for (const problem of problems) progress.warn(leftOutWarning(problem));
  try {
    return await synthesize({ ...loaded, config }, progress, signal);
  } catch (error) {
    // The keys of a third party or an unknown release show only in its files, and were written for the configured release.
    const lacking = error instanceof InvalidConfiguration && version !== configured ? error.problems : [];
    const mayLeaveOut = (problem: Problem): boolean =>
      isOfThirdPartyKey(problem) ||
      (!!choice.lenient && problem.path[0] === 'config' && problem.path.length === 3);
    if (lacking.length === 0 || !lacking.every(mayLeaveOut)) throw error;
    const reduced = structuredClone(config);
    for (const { path, message } of lacking) {
      progress.warn(`${formatPath(path)} is left out at ${version}: ${message}`);
      Reflect.deleteProperty(valueAt(reduced, path.slice(0, -1)) as object, path.at(-1) ?? '');
    }
    return synthesize({ ...loaded, config: reduced }, progress, signal);
  }
}

function isOfThirdPartyKey({ path }: Problem): boolean {
  return THIRD_PARTIES.some(({ configKey }) => startsWith(path.map(String), ...configKey, 'config'));
}
