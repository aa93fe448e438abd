import type { ImagePair } from '../../../core/mirror.js';
import type { DeliveredAttachment } from '../attachments/types.js';
import { MAY_BE_ABSENT } from '../copier/failure.js';
import { atDigest, atTag, referenceOf, type Copier } from '../copier/index.js';

export interface PinnedImage extends ImagePair {
  readonly digest: string;
}

export interface DeliveredImage extends PinnedImage {
  /** `updated` when the target's tag named another digest before. */
  readonly status: 'copied' | 'updated' | 'present';
  /** Its signatures, attestations and SBOMs. */
  readonly attachments: readonly DeliveredAttachment[];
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
): Promise<Omit<DeliveredImage, 'attachments'>> {
  const { reference, held } = await placeFor(copier, image, all);
  if (held === image.digest) return { ...image, status: 'present' };

  await send(reference);
  await copier.verify(reference, image.digest);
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
    const held = await copier.digestIfPresent(reference, MAY_BE_ABSENT);
    if (!pinned || !held || held === digest) return { reference, held };
  }
  return {
    reference: atTag(target, keepingTag(digest)),
    held: await copier.digestIfPresent(atDigest(target, digest), MAY_BE_ABSENT),
  };
}

/**
 * A tag for an image that has only a digest, because registries collect untagged images as garbage.
 * Not `sha256-…`, which OCI keeps for an image's signatures and other referrers.
 */
function keepingTag(digest: string): string {
  return `digest-${digest.slice(digest.indexOf(':') + 1).slice(0, 64)}`;
}
