import { join } from 'node:path';
import { tmpdir } from 'node:os';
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
import { withTemporaryFolder } from '../../../io/atomic.js';
import { deliverAttachments, namingAttachments } from '../attachments/deliver.js';
import { findAttachments, manifestsOf } from '../attachments/find.js';
import { atDigest, withCopier, type CopierOptions } from '../copier/index.js';
import { Store } from '../copier/store.js';
import { deliver, pin, type DeliveredImage } from './deliver.js';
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
    withTemporaryFolder(join(tmpdir(), 'cdk8s-knative-signatures-'), (folder) => {
      const store = new Store(copier, { root: folder, scratch: folder });
      return eachImage('Copying', moving, options, async (pair) => {
        const pinned = await pin(copier, pair);
        const image = await deliver(copier, pinned, moving, (target) =>
          copier.copy(atDigest(pair.source, pinned.digest), target),
        );
        if (options.skipSignatures) return { ...image, attachments: [] };
        return namingAttachments(async () => {
          // From the mirror, since Docker Hub counts each manifest as a pull.
          const subjects = await manifestsOf(copier, image.target, image.digest);
          const found = await findAttachments(copier, image.source, subjects);
          return { ...image, attachments: await deliverAttachments(store, image, found, options.progress) };
        });
      });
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
