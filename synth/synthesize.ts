import type { LoadedConfig } from '../config/load.js';
import { assemble, detachedScope, type Assembly } from '../constructs/knative/assemble.js';
import type { Blueprint } from '../constructs/knative/components.js';
import { resolveSettings } from '../constructs/knative/settings/resolve.js';
import { settingProblems } from '../constructs/knative/rules/index.js';
import { neededManifests, type ThirdPartyManifests } from '../constructs/knative/third-party.js';
import { CannotRun, ExplainedError } from '../core/errors.js';
import type { Files } from '../core/manifest.js';
import type { Installation, ResolvedSettings } from '../core/settings.js';
import { InvalidConfiguration, type Problem } from '../core/problem.js';
import { silentProgress, type Progress } from '../core/progress.js';
import { filesOf } from './files.js';
import { invalidConfiguration } from './problems.js';

export interface Synthesis {
  readonly installation: Installation;
  readonly warnings: readonly string[];
  files(): Files;
}

/** Turns a configuration into an install, or throws with every problem that it has. */
export async function synthesize(
  loaded: LoadedConfig,
  progress: Progress = silentProgress,
): Promise<Synthesis> {
  const { config } = loaded;
  const settings = resolveSettings(config);
  const problems = settingProblems(config, settings);
  // Nothing is downloaded for a configuration that is known to be wrong.
  const isSound = loaded.problems.length + problems.length === 0;
  const thirdParty = isSound ? await readManifests(loaded, settings, progress) : {};

  const assembly = tryToAssemble({ config, settings, thirdParty }, problems);
  if (!assembly || !isSound || problems.length > 0) throw invalidConfiguration(loaded, problems);
  const { installation, warnings } = assembly;
  return { installation, warnings, files: () => filesOf(config, installation) };
}

/** Throws for settings that cannot work together. It makes no object and reads no manifest. */
export function checkSettings(loaded: LoadedConfig): void {
  const problems = settingProblems(loaded.config, resolveSettings(loaded.config));
  if (loaded.problems.length + problems.length > 0) throw invalidConfiguration(loaded, problems);
}

/** Adds what is wrong to `problems`. */
function tryToAssemble(blueprint: Blueprint, problems: Problem[]): Assembly | undefined {
  try {
    const assembly = assemble(detachedScope(), blueprint);
    problems.push(...assembly.problems);
    return assembly;
  } catch (error) {
    if (!(error instanceof InvalidConfiguration)) throw error;
    problems.push(...error.problems);
    return undefined;
  }
}

async function readManifests(
  loaded: LoadedConfig,
  settings: ResolvedSettings,
  progress: Progress,
): Promise<ThirdPartyManifests> {
  const manifests: Record<string, ThirdPartyManifests['istio']> = {};
  for (const { name, prop, release, source, path } of neededManifests(loaded.config, settings)) {
    const { readThirdParty } = await import('./third-party/read.js');
    try {
      manifests[prop] = (await readThirdParty(name, release, source, progress)).objects;
    } catch (error) {
      if (!(error instanceof ExplainedError)) throw error;
      // Whatever kept us from the manifest, a wrong checksum included, synth could not run.
      throw new CannotRun(`${loaded.locate([...path, 'manifest'])}: ${error.message}`, error.remedy);
    }
  }
  return manifests;
}
