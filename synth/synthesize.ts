import { App, Chart } from 'cdk8s';
import type { LoadedConfig } from '../config/load.js';
import type { KnativeConfig } from '../config/types.js';
import type { ManifestReader } from '../constructs/base/customize/props.js';
import { isTarget } from '../constructs/base/edit/patches.js';
import { Knative } from '../constructs/knative/index.js';
import { settingProblems } from '../constructs/knative/rules/index.js';
import { withoutFollowOnProblems } from '../constructs/knative/rules/follow-on.js';
import { resolveSettings } from '../constructs/knative/settings/resolve.js';
import {
  manifestNotGiven,
  neededManifests,
  type NeededManifest,
} from '../constructs/knative/settings/third-party.js';
import { CannotRun, ExplainedError } from '../core/errors.js';
import { unlockedWarning, type Pins } from '../core/lock.js';
import { keyOf, podTemplateOf, type Files } from '../core/manifest.js';
import { isFromManifests } from '../core/markers.js';
import { formatPath, InvalidConfiguration, sortProblems, type Problem } from '../core/problem.js';
import { silentProgress, type Progress } from '../core/progress.js';
import type { Installation, ResolvedSettings } from '../core/settings.js';
import { filesOf } from './files.js';
import type { Documents } from './folder/phase-files.js';
import { ConfigLock, type LockedConfig } from './lock.js';
import type { ManifestRead } from './third-party.js';

export interface Synthesis {
  readonly installation: Installation;
  /** For `Installation.edited`, which a folder does not keep. */
  readonly edited: readonly string[];
  readonly warnings: readonly string[];
  /** The manifests and release files that it read. */
  readonly manifests: readonly ManifestRead[];
  /** The entries that `knative.lock` should have had. */
  readonly unlocked: readonly string[];
  /** Several syntheses may share `documents`. */
  files(documents?: Documents): Files;
}

/** Turns a configuration into an install, or throws with every problem that it has. */
export async function synthesize(
  loaded: LockedConfig,
  progress: Progress = silentProgress,
  signal?: AbortSignal,
): Promise<Synthesis> {
  const { config } = loaded;
  const settings = resolveSettings(config);
  const needed = neededManifests(config, settings);
  // Nothing is downloaded for a configuration that is known to be wrong.
  const shouldRead =
    needed.length > 0 && loaded.problems.length + settingProblems(config, settings).length === 0;
  const lock = new ConfigLock(loaded);
  const manifests = shouldRead ? await readManifests(loaded, needed, lock.pins, progress, signal) : [];
  const readManifest: ManifestReader = ({ name }) =>
    shouldRead ? manifests.flatMap((read) => (read.name === name ? read.objects : [])) : undefined;

  let knative: Knative;
  try {
    knative = new Knative(new Chart(new App(), 'knative'), 'knative', {
      ...config,
      readManifest,
      lock: { images: lock.pins.images },
      isFromFile: true,
    });
  } catch (error) {
    if (!(error instanceof InvalidConfiguration)) throw error;
    const unread = needed.map((manifest) => manifestNotGiven(manifest).message);
    throw invalidConfiguration(
      loaded,
      error.problems.filter(({ message }) => !unread.includes(message)),
    );
  }
  if (loaded.problems.length > 0) throw invalidConfiguration(loaded, []);
  const { installation } = knative;
  const { added, lacking } = lock.record(manifests, installation.settings, progress);
  return {
    installation,
    edited: editedBy(config, installation),
    warnings: [...knative.warnings, ...(lacking.length > 0 ? [unlockedWarning(lacking)] : [])],
    manifests,
    unlocked: [...added, ...lacking],
    files: (documents) => filesOf(config, installation, documents),
  };
}

/** Throws for settings that cannot work together. It makes no object and reads no manifest, so it lists no image. */
export function checkSettings(loaded: LoadedConfig): ResolvedSettings {
  const settings = resolveSettings(loaded.config);
  const problems = settingProblems(loaded.config, settings);
  if (loaded.problems.length + problems.length > 0) throw invalidConfiguration(loaded, problems);
  return settings;
}

async function readManifests(
  loaded: LockedConfig,
  needed: readonly NeededManifest[],
  pins: Pins,
  progress: Progress,
  signal?: AbortSignal,
): Promise<ManifestRead[]> {
  const { readThirdParty } = await import('./third-party.js');
  const manifests: ManifestRead[] = [];
  for (const { name, release, files, path, prop } of needed) {
    try {
      for (const file of files)
        manifests.push(
          await readThirdParty(name, release, file, progress, { signal, pins, renewal: loaded.renewal }),
        );
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof ExplainedError)) throw error;
      // Whatever kept us from the manifest, a wrong checksum included, synth could not run.
      const place = loaded.locate(files[0]?.isFromReleaseFiles ? ['releaseFiles'] : [...path, 'manifest']);
      // A misspelt version shows only here.
      const why = prop
        ? ''
        : `${name} ${release} is not a release that we know, so it comes from its files: `;
      throw new CannotRun(`${place}: ${why}${error.message}`, error.remedy);
    }
  }
  return manifests;
}

/** The objects, by `keyOf`, that may hold fields which the configuration's schema has not checked. */
function editedBy(
  { patches = [], workloads = {}, tls }: KnativeConfig,
  { objects, postInstall, foreignFields }: Installation,
): string[] {
  const hasRawPodFields = Object.values(workloads).some(
    ({ affinity, topologySpreadConstraints }) => affinity ?? topologySpreadConstraints,
  );
  return [...objects, ...postInstall, ...foreignFields]
    .filter(
      (object) =>
        isFromManifests(object) ||
        (object.kind === 'ClusterIssuer' && (hasRawPodFields || tls?.acme?.dns01)) ||
        patches.some(({ target }) => isTarget(target, object)) ||
        (hasRawPodFields && podTemplateOf(object)),
    )
    .map(keyOf);
}

/** The file's own problems and those of its meaning, in one error, each with its place. */
export function invalidConfiguration(loaded: LoadedConfig, found: readonly Problem[]): InvalidConfiguration {
  // Several rules may object to one ConfigMap or key. The first knows most.
  const firsts = found.filter((problem) => {
    const first = found.find(({ path }) => formatPath(path) === formatPath(problem.path));
    return first === problem || problem.path[0] !== 'config';
  });
  // A problem with no key of its own, such as a repeated object, mostly follows from another.
  const keyed = firsts.filter(({ path }) => path.length > 0);
  const located = withoutFollowOnProblems(keyed.length > 0 ? keyed : firsts, loaded.leftOut).map(
    (problem) => ({
      location: loaded.locate(problem.path),
      ...problem,
    }),
  );
  return new InvalidConfiguration(sortProblems([...loaded.problems, ...located]));
}
