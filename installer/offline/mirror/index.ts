import { CannotRun } from '../../../core/errors.js';
import {
  findCollisions,
  isOnMirror,
  mirrorRulesOf,
  type ImagePair,
  type MirrorRules,
} from '../../../core/mirror.js';
import type { Progress } from '../../../core/progress.js';
import type { RegistrySettings } from '../../../core/settings.js';
import { withCopier, type CopierOptions } from '../copier/index.js';
import { atDigest, deliver, pin, type DeliveredImage } from './deliver.js';
import { eachImage, type BatchOptions } from './each-image.js';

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

const ADD_A_MIRROR =
  'Name your registry in the configuration: registry: {mirrors: {"*": registry.example.com/knative}}';

/** The images that have a place on a mirror. It warns of those that will still come from outside. */
export function imagesToCopy<Image extends ImagePair>(
  images: readonly Image[],
  rules: MirrorRules,
  progress: Progress,
): Image[] {
  if (mirrorRulesOf(rules).length === 0) {
    throw new CannotRun(
      'registry.mirrors is not set, so there is no mirror to copy the images to',
      ADD_A_MIRROR,
    );
  }
  const moving = images.filter(({ source, target }) => source !== target);
  const outside = images.filter(({ source, target }) => source === target && !isOnMirror(source, rules));
  if (moving.length === 0 && outside.length > 0) {
    throw new CannotRun('no rule of registry.mirrors matches any image of this install', ADD_A_MIRROR);
  }
  const [collision] = findCollisions(moving);
  if (collision) {
    const [first, second] = collision;
    throw new CannotRun(
      `${first.source} and ${second.source} would share one repository on the mirror`,
      'Give their registries different mirrors, or set registry.flatten: true.',
    );
  }
  for (const { source } of outside) progress.warn(`no mirror covers ${source}, so it is not copied`);
  return moving;
}
