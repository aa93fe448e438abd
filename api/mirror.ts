import { silentProgress } from '../core/progress.js';
import type { DeliveredImage } from '../installer/offline/mirror/deliver.js';
import { mirrorImages, type CopyOptions as CopierOptions } from '../installer/offline/mirror/index.js';
import { loadImages, type ImagesOptions } from './images.js';
import { DEFAULT_PARALLEL } from './options.js';

/** The options of an operation that moves images. */
export type CopyOptions = Partial<CopierOptions>;

export interface MirrorOptions extends ImagesOptions, CopyOptions {}

/** Copies each image to its mirror, and verifies it there. */
export async function mirror(options: MirrorOptions = {}): Promise<{ images: DeliveredImage[] }> {
  const { settings, images } = await loadImages(options);
  return { images: await mirrorImages(images, settings.registry, withCopyDefaults(options)) };
}

export function withCopyDefaults(options: CopyOptions): CopierOptions {
  const { parallel = DEFAULT_PARALLEL, progress = silentProgress } = options;
  return { ...options, parallel, progress };
}
