// What a synthesis takes from `knative.lock`, and what it adds to it.
import type { LoadedConfig } from '../config/load.js';
import { LockFiles, type LockFile } from '../config/lock-file.js';
import { CannotRun } from '../core/errors.js';
import { isFloating } from '../core/image.js';
import type { Pins } from '../core/lock.js';
import type { Progress } from '../core/progress.js';
import type { ResolvedSettings } from '../core/settings.js';
import type { Renewal } from './renewal.js';
import type { ManifestRead } from './third-party.js';

/** A configuration with another use of its lock than the usual one, which is to obey it and add to it at once. */
export interface LockedConfig extends LoadedConfig {
  /** The run's lock files. The caller saves them, or does not. */
  readonly locks?: LockFiles;
  /** Ignores the lock and the cache, to write the lock anew. */
  readonly renewal?: Renewal;
}

export class ConfigLock {
  private readonly place: ReturnType<LockFiles['beside']>;

  constructor(private readonly loaded: LockedConfig) {
    const { file, isInline, renewal, locks = new LockFiles() } = loaded;
    this.place = isInline || renewal ? undefined : locks.beside(file);
  }

  get pins(): Pins {
    return this.place?.file.pinsOf(this.place.name) ?? {};
  }

  /** Records each download that nothing else vouches for. Gives those entries, and the ones that only `lock` can add. */
  record(
    manifests: readonly ManifestRead[],
    { images }: ResolvedSettings,
    progress: Progress,
  ): { added: string[]; lacking: string[] } {
    if (!this.place) return { added: [], lacking: [] };
    const { pins } = this;
    const unlocked = manifests.filter(({ lockKey }) => !pins.files?.[lockKey]);
    const downloads = unlocked.filter(({ urlKey, hasOwnChecksum }) => urlKey && !hasOwnChecksum);
    const floating = images
      .map(({ source }) => source)
      .filter((image) => isFloating(image) && !pins.images?.[image]);
    const others = unlocked.filter((read) => !downloads.includes(read)).map(({ lockKey }) => lockKey);
    refuseRenamed(this.place, [...unlocked.map(({ lockKey }) => lockKey), ...floating]);
    if (downloads.length > 0) {
      this.place.file.set(this.place.name, { ...pins, files: { ...pins.files, ...checksumsOf(downloads) } });
      if (!this.loaded.locks) saveOrWarn(this.place.file, progress);
    }
    return {
      added: downloads.map(({ lockKey }) => lockKey),
      lacking: pins.complete ? [...others, ...floating] : [],
    };
  }
}

/** A renamed configuration would lose its pins, and record whatever is downloaded today. */
function refuseRenamed({ file, name }: { file: LockFile; name: string }, entries: readonly string[]): void {
  const earlier = file.pinsOf(name) ? undefined : file.goneOwnerOf(entries);
  if (earlier === undefined) return;
  throw new CannotRun(
    `${file.path} has no section for ${name}, but has one for ${earlier}, which is gone`,
    `If that file was renamed, rename its section to ${name}. Otherwise delete the section.`,
  );
}

/** A folder that may only be read keeps no install from being made. */
export function saveOrWarn(file: LockFile, progress: Progress | undefined): void {
  try {
    file.save();
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    progress?.warn(`${error.message}, so a changed download would not be noticed`);
  }
}

export function checksumsOf(manifests: readonly ManifestRead[]): Record<string, string> {
  return Object.fromEntries(manifests.map(({ lockKey, sha256 }) => [lockKey, sha256]));
}
