import type { KnativeConfig } from '../../../config/types.js';
import { parseImage } from '../../../core/image.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { imagesOf, versionsOf } from '../../../releases/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { isSameKey, QUEUE_IMAGE_KEY } from '../../base/edit/config-maps.js';
import { givenKeys } from '../settings/config-data.js';

/** A pin that was right for one release, and stayed when `version` moved on, would run a mix of the two. */
export function* pinProblems(
  config: KnativeConfig,
  { version, ingress }: ResolvedSettings,
): Iterable<Problem> {
  const pins: { path: KeyPath; value: string }[] = [
    ...Object.entries(config.registry?.images ?? {}).map(([key, value]) => ({
      path: ['registry', 'images', key],
      value,
    })),
    ...givenKeys(config).filter((entry) => isSameKey(entry, QUEUE_IMAGE_KEY)),
  ];
  const installed = [
    ['serving', version],
    [PROVIDERS[ingress.provider].component, ingress.version],
  ] as const;
  for (const { path, value } of pins) {
    const digest = parseImage(value.trim())?.digest;
    for (const [component, release] of digest ? installed : []) {
      const owners = versionsOf(component).filter((each) =>
        Object.values(imagesOf(component, each)).some((image) => image.endsWith(`@${digest}`)),
      );
      if (owners.length === 0 || owners.includes(release)) continue;
      yield {
        path,
        message: `this digest is an image of ${component} ${owners.at(-1)}, and the install is ${component} ${release}`,
        remedy: `remove the pin, or write the digest of ${release}; to pull from another registry, use registry.mirrors`,
      };
    }
  }
}
