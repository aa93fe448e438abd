import { CannotRun, orError } from '../../../core/errors.js';
import { CopyFailed, MAY_BE_ABSENT } from '../copier/failure.js';
import { atDigest, atTag, type Copier } from '../copier/index.js';
import { parseManifest } from '../copier/layout.js';
import type { Attachment } from './types.js';

/** cosign's tags for an image's signatures, attestations and SBOM. */
const COSIGN_SUFFIXES = ['sig', 'att', 'sbom'];
const MOST_ATTACHMENTS = 1000;

/** Where a registry without the referrers API keeps the list of an image's referrers, and the stem of cosign's tags. */
export function referrersTag(digest: string): string {
  return digest.replace(':', '-');
}

/** What `image`'s repository has attached to these manifests, and to those attachments in turn. */
export async function findAttachments(
  copier: Copier,
  image: string,
  digests: readonly string[],
): Promise<Attachment[]> {
  const tags = await listedTags(copier, image);
  const digestAt = async (tag: string): Promise<string | undefined> => {
    if (!tags) return copier.digestIfPresent(atTag(image, tag), ['missing', 'denied']);
    return tags.has(tag) ? copier.digestOf(atTag(image, tag)) : undefined;
  };
  const found: Attachment[] = [];
  // A set's loop also visits what is added meanwhile.
  const subjects = new Set(digests);
  for (const subject of subjects) {
    const listTag = referrersTag(subject);
    const own: Attachment[] = [];
    for (const tag of COSIGN_SUFFIXES.map((suffix) => `${listTag}.${suffix}`)) {
      const digest = await digestAt(tag);
      if (digest) own.push({ subject, digest, tag });
    }
    // A registry that has gained the API may have the older ones only in the tag.
    const list = await digestAt(listTag);
    const listed = list ? await childrenOf(copier, atDigest(image, list)) : [];
    const referrers = new Set([...((await copier.referrersOf(image, subject)) ?? []), ...listed]);
    own.push(...[...referrers].sort().map((digest) => ({ subject, digest })));

    found.push(...own);
    for (const { digest } of own) subjects.add(digest);
    if (found.length > MOST_ATTACHMENTS) {
      throw new CannotRun(
        `more than ${MOST_ATTACHMENTS} signatures and other artifacts are attached to it`,
        'Add --skip-signatures, and copy those that you need with cosign.',
      );
    }
  }
  return found;
}

/** The digests of an image and of its architectures, each of which may be signed. */
export async function manifestsOf(copier: Copier, image: string, digest: string): Promise<string[]> {
  return [digest, ...(await childrenOf(copier, atDigest(image, digest)))];
}

async function childrenOf(copier: Copier, reference: string): Promise<string[]> {
  return parseManifest(await copier.manifestOf(reference))?.manifests?.map(({ digest }) => digest) ?? [];
}

/** One list saves a request for each possible tag. A proxy may serve no list, and then each has to be tried. */
async function listedTags(copier: Copier, image: string): Promise<Set<string> | undefined> {
  const tags = await orError(CopyFailed, copier.tagsOf(image), ({ kind }) => MAY_BE_ABSENT.includes(kind));
  return tags instanceof CopyFailed ? undefined : new Set(tags);
}
