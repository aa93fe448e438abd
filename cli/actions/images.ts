import type { Progress } from '../../core/progress.js';
import { listImages, type ListedImage } from '../../installer/offline/images/index.js';
import type { CommonFlags } from '../flags.js';
import { print, printJson } from '../output.js';
import { createProgress } from '../progress.js';
import { loadPlans, type PlanFlags, type Plans } from '../plans.js';

export interface ImageFlags extends CommonFlags, PlanFlags {
  readonly smoke?: boolean;
}

export interface LoadedImages extends Plans {
  readonly images: ListedImage[];
}

export async function images(flags: ImageFlags): Promise<void> {
  const { images } = await loadImages(flags, createProgress(flags));
  if (flags.output === 'json') printJson({ images });
  else print(images.map(({ source, target }) => `${source} ${target}`).join('\n'));
}

/** The images that the flags ask for. It warns of each tag that floats. */
export async function loadImages(flags: ImageFlags, progress: Progress): Promise<LoadedImages> {
  const plans = await loadPlans(flags, progress);
  const images = listImages(plans.settings, { smoke: flags.smoke, onTheWay: plans.onTheWay });
  for (const { source } of images.filter(({ floating }) => floating)) {
    progress.warn(`${source} has a floating tag: a mirror holds what it named on the day of the copy`);
  }
  return { ...plans, images };
}
