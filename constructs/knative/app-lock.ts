import { createHash } from 'node:crypto';
import { isFloating } from '../../core/image.js';
import { LOCK_FILE, LOCKING_VARIABLE, unlockedWarning, type Pins } from '../../core/lock.js';
import type { Manifest } from '../../core/manifest.js';
import type { ImagePair } from '../../core/mirror.js';
import type { Problem } from '../../core/problem.js';
import type { ResolvedSettings } from '../../core/settings.js';
import type { KnativeProps } from './props.js';
import type { NeededManifest } from './settings/third-party.js';

/** An app reads its manifests itself, so its lock holds the checksums of their objects. */
export class AppLock {
  readonly pins: Pins;
  /** What `lock` learns from the app's output. */
  readonly settings: Pick<ResolvedSettings, 'manifestChecksums'>;
  private readonly given: readonly (NeededManifest & { key: string; sha256: string })[];

  constructor(
    { lock, isFromFile }: KnativeProps,
    needed: readonly NeededManifest[],
    objectsOf: (manifest: NeededManifest) => readonly Manifest[] | undefined,
  ) {
    const isLocking = !isFromFile && Boolean(process.env[LOCKING_VARIABLE]);
    this.pins = (!isLocking && lock) || {};
    const isWanted = isLocking || this.pins.complete === true || this.pins.files !== undefined;
    this.given = (isWanted ? needed.filter(objectsOf) : []).map((manifest) => ({
      ...manifest,
      key: `${manifest.name}/${manifest.release}`,
      sha256: createHash('sha256')
        .update(JSON.stringify(objectsOf(manifest)))
        .digest('hex'),
    }));
    const manifestChecksums = Object.fromEntries(this.given.map(({ key, sha256 }) => [key, sha256]));
    this.settings = isLocking && lock !== false ? { manifestChecksums } : {};
  }

  problems(): Problem[] {
    return this.given
      .filter(({ key, sha256 }) => (this.pins.files?.[key] ?? sha256) !== sha256)
      .map(({ name, release, path }) => ({
        path,
        message: `the objects of ${name} ${release} are not those that ${LOCK_FILE} has a checksum for`,
        remedy: 'restore the files; or, if you trust the change, run `cdk8s-knative lock --app COMMAND`',
      }));
  }

  warnings(images: () => readonly ImagePair[]): string[] {
    const { complete, files = {}, images: digests = {} } = this.pins;
    if (!complete) return [];
    const lacking = [
      ...this.given.map(({ key }) => key).filter((key) => !files[key]),
      ...images()
        .map(({ source }) => source)
        .filter((image) => isFloating(image) && !digests[image]),
    ];
    return lacking.length > 0 ? [unlockedWarning(lacking)] : [];
  }
}
