import { join } from 'node:path';
import { mirrorImage } from '../../../core/mirror.js';
import { withCopier } from '../copier/index.js';
import { deliver, type DeliveredImage } from '../mirror/deliver.js';
import { eachImage } from '../mirror/each-image.js';
import type { CopyOptions } from '../mirror/index.js';
import { imagesToCopy } from '../mirror/targets.js';
import { DamagedBundle, type BundleDescription } from './format.js';
import { pushFrom } from './exchange.js';
import { filesToWrite, saveContents } from './save.js';
import { findImage } from './layout.js';
import type { PulledImage } from './pull.js';
import { withScratch } from './scratch.js';
import { unpackBundle, type UnpackedBundle } from './unpack.js';

export interface PushOptions extends CopyOptions {
  /** The folder for the configuration and its manifests. */
  readonly out: string;
  readonly force?: boolean;
  /** Mirrors and a CA to use in place of the bundle's own. */
  readonly registry?: BundleDescription['registry'];
}

export interface PushedBundle {
  readonly description: BundleDescription;
  readonly images: readonly DeliveredImage[];
}

/** Verifies a whole bundle, and only then pushes its images and hands over its files. */
export function pushBundle(file: string, options: PushOptions): Promise<PushedBundle> {
  const { progress, signal } = options;
  return withScratch(async (scratch) => {
    const bundle = await progress.step(`Verifying ${file}`, (detail) =>
      unpackBundle(file, join(scratch, 'bundle'), { signal, detail }),
    );
    const { root, description } = bundle;
    const registry = options.registry ?? description.registry;
    const retargeted = (await wholeImagesOf(bundle)).map((image) =>
      options.registry ? { ...image, target: mirrorImage(image.source, registry) } : image,
    );
    const moving = imagesToCopy(retargeted, registry, progress);
    const files = await filesToWrite(bundle, options.out, options.force);

    const caBundle = registry.caBundle ?? description.registry.caBundle;
    const images = await withCopier({ ...options, caBundle }, (copier) =>
      eachImage('Pushing', moving, options, ({ stored, ...image }) =>
        deliver(copier, image, moving, (target) => pushFrom(copier, { root, scratch }, stored, target)),
      ),
    );
    await saveContents(bundle, files);
    return { description, images };
  });
}

function wholeImagesOf({ root, description }: UnpackedBundle): Promise<PulledImage[]> {
  return Promise.all(
    description.images.map(async (image) => {
      const stored = await findImage(root, image.digest);
      if (!stored) throw new DamagedBundle(`a part of ${image.source} is missing`);
      return { ...image, stored };
    }),
  );
}
