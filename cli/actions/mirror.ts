import { mirrorImages } from '../../installer/offline/mirror/index.js';
import { copyOptionsOf, formatDelivered, type CopyFlags } from '../copying.js';
import { print, printJson } from '../output.js';
import { createProgress } from '../progress.js';
import { loadImages, type ImageFlags } from './images.js';

export type MirrorFlags = ImageFlags & CopyFlags;

export async function mirror(flags: MirrorFlags): Promise<void> {
  const progress = createProgress(flags);
  const { settings, images } = await loadImages(flags, progress);
  const delivered = await mirrorImages(images, settings.registry, copyOptionsOf(flags, progress));
  if (flags.output === 'json') printJson({ images: delivered });
  else print(formatDelivered(delivered));
}
