import { loadConfig } from '../config/load.js';
import { LockFile, LockFiles } from '../config/lock-file.js';
import { CannotRun } from '../core/errors.js';
import { LOCK_FILE, type Pins } from '../core/lock.js';
import { silentProgress, type Progress } from '../core/progress.js';
import { resolveTags } from '../installer/offline/images/resolve-tags.js';
import { checksumsOf } from '../synth/lock.js';
import { Renewal } from '../synth/renewal.js';
import { synthesize } from '../synth/synthesize.js';
import { appCommand } from './app.js';
import type { CopyOptions } from './mirror.js';
import { DEFAULT_CONFIG, requireValidOptions, type AppOptions, type CommonOptions } from './options.js';
import { loadSettings, settingsOfConfig, type RouteOptions } from './settings.js';

export interface LockOptions
  extends
    CommonOptions,
    AppOptions,
    Pick<RouteOptions, 'from'>,
    Pick<CopyOptions, 'tool' | 'insecureRegistries'> {
  /** The configuration files. Default: `knative.yaml`. */
  readonly config?: string | readonly string[];
}

/** What was written for one configuration, or for the app. */
export interface LockOutcome {
  /** The path of the lock file. */
  readonly file: string;
  /** Absent for an app. */
  readonly config?: string;
  /** SHA-256 checksums, by entry. */
  readonly files: Readonly<Record<string, string>>;
  /** Digests, by the image whose tag floats. */
  readonly images: Readonly<Record<string, string>>;
  /** The entries of `files` that agree with their publisher's `checksums.txt`. */
  readonly verified: readonly string[];
  /** The entries that the lock had with another value. */
  readonly changed: readonly string[];
}

/** Writes `knative.lock` anew for each configuration, or for an app. It writes nothing unless all of them succeed. */
export async function lock(options: LockOptions = {}): Promise<{ locks: LockOutcome[] }> {
  const { progress = silentProgress } = options;
  const configs = [...new Set([options.config ?? DEFAULT_CONFIG].flat())];
  const input = { ...options, progress, config: options.config === undefined ? undefined : configs[0] };
  requireValidOptions(input);
  const copying = { ...input, digests: new Map<string, string>() };
  if (appCommand(input)) {
    const { settings, onTheWay } = await loadSettings({ ...input, isLocking: true });
    if (!settings.manifestChecksums) {
      throw new CannotRun(
        'the app would not read a lock',
        'It needs a Knative construct of this version of the library, without "lock: false". For an app that only runs a knative.yaml, give that with --config.',
      );
    }
    const all = [...onTheWay, settings];
    const files = Object.fromEntries(
      all.flatMap(({ manifestChecksums = {} }) => Object.entries(manifestChecksums)),
    );
    const file = new LockFile(LOCK_FILE);
    const outcome = replace(file, undefined, files, await resolveTags(all, copying), progress);
    file.save();
    return { locks: [{ ...outcome, verified: [] }] };
  }

  const [locks, renewal] = [new LockFiles(), new Renewal()];
  const outcomes: LockOutcome[] = [];
  for (const config of configs) {
    const loaded = loadConfig(config);
    const place = locks.beside(config);
    if (!place) throw new CannotRun(`${config} is in no folder that could hold ${LOCK_FILE}`, 'Name a file.');
    const { settings, onTheWay, manifests } = await settingsOfConfig({ ...loaded, renewal }, input);
    const images = await resolveTags([...onTheWay, settings], copying);
    const outcome = replace(place.file, place.name, checksumsOf(manifests), images, progress);
    const verified = [...new Set(manifests.flatMap(({ isListed, lockKey }) => (isListed ? lockKey : [])))];
    outcomes.push({ ...outcome, config, verified });
    if (Object.keys(images).length === 0) continue;
    const { installation } = await synthesize({ ...loaded, locks }, progress, options.signal);
    for (const { source } of installation.settings.images.filter((image) => image.source in images))
      progress.warn(
        `${source} keeps its floating tag, since a patch or istioctl names it: add @${images[source]} there`,
      );
  }
  for (const file of locks.all()) file.save();
  return { locks: outcomes };
}

function replace(
  file: LockFile,
  owner: string | undefined,
  files: LockOutcome['files'],
  images: LockOutcome['images'],
  progress: Progress,
): Omit<LockOutcome, 'verified'> {
  const earlier = file.pinsOf(owner);
  const before: Pins['files'] = { ...earlier?.files, ...earlier?.images };
  const changed = Object.entries({ ...files, ...images }).filter(
    ([entry, value]) => (before[entry] ?? value) !== value,
  );
  for (const [entry, value] of changed)
    progress.warn(`${entry} has changed: it was ${before[entry]}, and is ${value}`);
  file.set(owner, { complete: true, files, images });
  return { file: file.path, files, images, changed: changed.map(([entry]) => entry) };
}
