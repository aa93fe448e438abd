import { CannotRun, Refused } from '../../../core/errors.js';
import { formatImage, parseImage, type ImageReference } from '../../../core/image.js';
import type { ImagePair } from '../../../core/mirror.js';
import { CopyFailed } from '../copier/failure.js';
import type { Copier } from '../copier/index.js';

export interface PinnedImage extends ImagePair {
  readonly digest: string;
}

export interface DeliveredImage extends PinnedImage {
  /** `updated` when the target's tag named another digest before. */
  readonly status: 'copied' | 'updated' | 'present';
}

/** An image with the digest that its source has now. Everything after that goes by the digest. */
export async function pin(copier: Copier, { source, target }: ImagePair): Promise<PinnedImage> {
  return { source, target, digest: referenceOf(source).digest ?? (await copier.digestOf(atTag(source))) };
}

/** Has `send` put an image on its mirror, unless it is there, and checks the result. `all` are the images of this run. */
export async function deliver(
  copier: Copier,
  image: PinnedImage,
  all: readonly ImagePair[],
  send: (reference: string) => Promise<void>,
): Promise<DeliveredImage> {
  const { reference, held } = await placeFor(copier, image, all);
  if (held === image.digest) return { ...image, status: 'present' };

  await send(reference);
  const arrived = await copier.digestOf(reference);
  if (arrived !== image.digest) {
    throw new Refused(
      `${reference} has the digest ${arrived} after the copy, not ${image.digest}`,
      'Check that the registry keeps manifests as they are sent, and that nobody else pushes this tag.',
    );
  }
  return { ...image, status: held ? 'updated' : 'copied' };
}

/** Where to push, and the digest that is there now. A pinned image never takes its tag from another. */
async function placeFor(
  copier: Copier,
  { target, digest }: PinnedImage,
  all: readonly ImagePair[],
): Promise<{ reference: string; held?: string }> {
  const { tag, digest: pinned } = referenceOf(target);
  const reference = atTag(target);
  const isContested = all.some((other) => other.target !== target && atTag(other.target) === reference);
  if (!pinned || (tag && !isContested)) {
    const held = await lookUp(copier, reference);
    if (!pinned || !held || held === digest) return { reference, held };
  }
  return {
    reference: atTag(target, keepingTag(digest)),
    held: await lookUp(copier, atDigest(target, digest)),
  };
}

async function lookUp(copier: Copier, reference: string): Promise<string | undefined> {
  try {
    return await copier.digestOf(reference);
  } catch (error) {
    // Many registries answer "denied" for a repository that does not exist yet. The push will tell.
    if (error instanceof CopyFailed && ['missing', 'denied', 'other'].includes(error.kind)) return undefined;
    throw error;
  }
}

function referenceOf(image: string): ImageReference {
  const reference = parseImage(image);
  if (reference) return reference;
  throw new CannotRun(
    `${JSON.stringify(image)} is not an image reference`,
    'Correct it where it is written.',
  );
}

/** The image's repository at a digest. skopeo refuses a tag beside one. */
export function atDigest(image: string, digest: string): string {
  return formatImage({ ...referenceOf(image), tag: undefined, digest });
}

function atTag(image: string, tag = referenceOf(image).tag ?? 'latest'): string {
  return formatImage({ ...referenceOf(image), tag, digest: undefined });
}

/**
 * A tag for an image that has only a digest, because registries collect untagged images as garbage.
 * Not `sha256-…`, which OCI keeps for an image's signatures and other referrers.
 */
function keepingTag(digest: string): string {
  return `digest-${digest.slice(digest.indexOf(':') + 1).slice(0, 64)}`;
}
