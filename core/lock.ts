export const LOCK_FILE = 'knative.lock';

/** What `knative.lock` holds for one configuration, or for an app. This is a stored format: add, never change. */
export interface Pins {
  /** Set by `lock`: every file and every floating tag is meant to have an entry, and not only what is downloaded. */
  readonly complete?: boolean;
  /** SHA-256 checksums: of each file by `name/release/file`, or of an app's objects by `name/release`. */
  readonly files?: Readonly<Record<string, string>>;
  /** Digests, by the image whose tag floats. */
  readonly images?: Readonly<Record<string, string>>;
}

/** Set while `lock` runs an app, which then ignores the lock and reports what it was given. */
export const LOCKING_VARIABLE = 'CDK8S_KNATIVE_LOCKING';

export function unlockedWarning(entries: readonly string[]): string {
  return `${LOCK_FILE} has no entry for ${entries.join(', ')}. Run \`cdk8s-knative lock\`.`;
}
