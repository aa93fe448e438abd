import { CannotRun } from '../../../core/errors.js';
import { formatImage, parseImage, type ImageReference } from '../../../core/image.js';

export function referenceOf(image: string): ImageReference {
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

export function atTag(image: string, tag = referenceOf(image).tag ?? 'latest'): string {
  return formatImage({ ...referenceOf(image), tag, digest: undefined });
}

/**
 * A tag for an image that has only a digest, because registries collect untagged images as garbage.
 * Not `sha256-…`, which OCI keeps for an image's signatures and other referrers.
 */
export function keepingTag(digest: string): string {
  return `digest-${digest.slice(digest.indexOf(':') + 1).slice(0, 64)}`;
}

/** An image's name for a progress line. */
export function shortName(image: string): string {
  return image.replace(/(@\w+:\w{12})\w+$/, '$1');
}
