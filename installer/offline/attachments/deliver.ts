import { isDeepStrictEqual } from 'node:util';
import type { ImagePair } from '../../../core/mirror.js';
import type { Progress } from '../../../core/progress.js';
import { CopyFailed } from '../copier/failure.js';
import { atDigest, atTag } from '../copier/index.js';
import { INDEX_TYPE, parseManifest, type ImageManifest } from '../copier/layout.js';
import type { Store } from '../copier/store.js';
import { referrersTag } from './find.js';
import type { Attachment, DeliveredAttachment } from './types.js';

type Status = DeliveredAttachment['status'];

/** Puts an image's attachments on its mirror, beside any that the mirror has of its own. */
export async function deliverAttachments(
  store: Store,
  image: ImagePair,
  attachments: readonly Attachment[],
  progress: Progress,
): Promise<DeliveredAttachment[]> {
  const delivered: DeliveredAttachment[] = [];
  for (const attachment of attachments) {
    const { tag, digest } = attachment;
    const reference = tag ? atTag(image.target, tag) : atDigest(image.target, digest);
    const status = await deliverOne(store, image, digest, reference);
    if (status === 'skipped') progress.warn(`${reference} is another SBOM than the source's, and stays`);
    delivered.push({ ...attachment, status });
  }
  const referrers = attachments.filter(({ tag }) => !tag);
  for (const subject of new Set(referrers.map((referrer) => referrer.subject))) {
    const digests = referrers.filter((referrer) => referrer.subject === subject).map(({ digest }) => digest);
    await listReferrers(store, image, subject, digests);
  }
  return delivered;
}

/** Says that a failure is that of the attachments, and how to do without them. */
export async function namingAttachments<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof CopyFailed)) throw error;
    const remedy = `${error.remedy} To leave out signatures, attestations and SBOMs, add --skip-signatures.`;
    throw new CopyFailed(error.kind, error.registry, `its signatures: ${error.message}`, remedy);
  }
}

async function deliverOne(
  store: Store,
  image: ImagePair,
  digest: string,
  reference: string,
): Promise<Status> {
  const held = await store.copier.digestIfPresent(reference);
  if (held === digest) return 'present';
  if (held && reference.endsWith('.sbom')) return 'skipped';
  const wanted = held ? await merge(store, image, digest, held) : digest;
  if (wanted === held) return 'present';
  await send(store, image.source, wanted, reference);
  return wanted === digest ? 'copied' : 'merged';
}

/** cosign keeps each signature as a layer of the one tagged image. Gives the digest of an image with those of both. */
async function merge(
  store: Store,
  { source, target }: ImagePair,
  digest: string,
  held: string,
): Promise<string> {
  const [ours, theirs] = [await manifestAt(store, source, digest), await manifestAt(store, target, held)];
  const lacking = (manifest: ImageManifest, other: ImageManifest): NonNullable<ImageManifest['layers']> =>
    (other.layers ?? []).filter((layer) => !manifest.layers?.some((each) => isDeepStrictEqual(each, layer)));
  if (lacking(theirs, ours).length === 0) return held;
  if (lacking(ours, theirs).length === 0) return digest;
  const layers = [...(theirs.layers ?? []), ...lacking(theirs, ours)];
  // The layers are not compressed, so their digests are those of their content.
  const rootfs = { type: 'layers', diff_ids: layers.map((layer) => layer.digest) };
  const config = await store.write({ architecture: '', os: '', config: {}, rootfs });
  return (await store.write({ ...theirs, config: { ...theirs.config, ...config }, layers })).digest;
}

/** A registry with the referrers API lists them by itself. For any other, its clients keep the list in a tag. */
async function listReferrers(
  store: Store,
  image: ImagePair,
  subject: string,
  digests: readonly string[],
): Promise<void> {
  const known = await store.copier.referrersOf(image.target, subject);
  if (known && digests.every((digest) => known.includes(digest))) return;
  const reference = atTag(image.target, referrersTag(subject));
  const held = await store.copier.digestIfPresent(reference);
  const text = held ? await store.copier.manifestOf(atDigest(image.target, held)) : '';
  const listed = parseManifest(text)?.manifests ?? [];
  const entries = new Map(listed.map((entry) => [entry.digest, entry]));
  for (const digest of digests) {
    const { artifactType, config, annotations } = await manifestAt(store, image.source, digest);
    const { descriptor } = await store.pull(image.source, digest);
    // crane may have listed it already, without the type and the annotations by which clients choose.
    entries.set(digest, {
      ...descriptor,
      artifactType: artifactType ?? config?.mediaType,
      ...(annotations ? { annotations } : {}),
    });
  }
  const manifests = [...entries.values()];
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(manifests)), listed)) return;
  const { digest } = await store.write({ schemaVersion: 2, mediaType: INDEX_TYPE, manifests });
  if (store.copier.name === 'crane') {
    // It pushes only what it has whole.
    if (held) await store.pull(image.target, held);
    return send(store, image.source, digest, reference);
  }
  // skopeo 1.9 would rewrite such an index, and so refuses to copy it.
  await store.copier.putIndex(reference, await store.read(digest));
  await store.copier.verify(reference, digest);
}

async function manifestAt(store: Store, image: string, digest: string): Promise<ImageManifest> {
  await store.pull(image, digest);
  return parseManifest(await store.read(digest)) ?? {};
}

async function send(store: Store, source: string, digest: string, reference: string): Promise<void> {
  await store.push(await store.pull(source, digest), reference);
  await store.copier.verify(reference, digest);
}
