import type { ImagePair } from '../../../core/mirror.js';
import type { RegistrySettings } from '../../../core/settings.js';
import { withCopier, type CopierOptions } from '../copier/index.js';
import { deliver, pin, type DeliveredImage } from './deliver.js';
import { eachImage, type BatchOptions } from './each-image.js';
import { atDigest } from './references.js';
import { imagesToCopy } from './targets.js';

export type CopyOptions = Omit<CopierOptions, 'caBundle'> & BatchOptions;

/** Copies each image from its source to its mirror, and verifies it there. */
export async function mirrorImages(
  images: readonly ImagePair[],
  registry: RegistrySettings,
  options: CopyOptions,
): Promise<DeliveredImage[]> {
  const moving = imagesToCopy(images, registry, options.progress);
  return withCopier({ ...options, caBundle: registry.caBundle }, (copier) =>
    eachImage('Copying', moving, options, async (pair) => {
      const image = await pin(copier, pair);
      return deliver(copier, image, moving, (target) =>
        copier.copy(atDigest(image.source, image.digest), target),
      );
    }),
  );
}
