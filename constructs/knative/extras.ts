import type { KnativeConfig } from '../../config/types.js';
import { APP_WARNING, requestedRelease } from '../../core/release-choice.js';
import { listed } from '../../core/text.js';

/** Names the settings that take effect through files in `extras/`, which `app.synth()` cannot write. */
export function warnOfExtras({ edge, tuning, gitops, registry }: KnativeConfig): void {
  const settings = { edge, tuning: tuning?.length, gitops, 'registry.rewrite': registry?.rewrite === false };
  const names = Object.entries(settings).flatMap(([name, value]) => (value ? name : []));
  // A step of an upgrade needs only the objects.
  if (names.length === 0 || requestedRelease()) return;
  console.warn(
    `${APP_WARNING}app.synth() writes no files for ${listed(names)}. Call synthFolder(knative) in its place.`,
  );
}
