import type { KnativeConfig } from '../../../config/types.js';
import { resolveVersion, versionsOf, type ReleasedComponent } from '../../../releases/index.js';
import { atLeast, minorDistance, minorOf } from '../../../releases/version.js';

const BUILT_IN_CERT_MANAGER_SINCE = '1.15';

/** The release that `text` names, or else the nearest one, so that the rest of a configuration can be checked. */
export function nearestRelease(component: ReleasedComponent, text: string): string {
  const distance = (version: string): number => Math.abs(minorDistance(text, version));
  const newestFirst = versionsOf(component).toReversed();
  return (
    resolveVersion(component, text) ?? newestFirst.toSorted((a, b) => distance(a) - distance(b))[0] ?? text
  );
}

/** The release of an add-on: the one that is pinned, or the newest of Serving's minor. */
export function addOnRelease(
  component: ReleasedComponent,
  serving: string,
  pinned: string | undefined,
): string {
  return nearestRelease(component, pinned ?? minorOf(serving));
}

/** The separate component that TLS needs at this release, if any. */
export function tlsAddOn(
  { tls }: KnativeConfig,
  serving: string,
): 'net-http01' | 'net-certmanager' | undefined {
  if (tls?.provider === 'http01') return 'net-http01';
  return tls && !atLeast(serving, BUILT_IN_CERT_MANAGER_SINCE) ? 'net-certmanager' : undefined;
}
