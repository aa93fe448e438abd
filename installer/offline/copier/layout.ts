import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../../core/text.js';

export const BLOBS_FOLDER = 'blobs/sha256';

export const sha256Digest = z.string().regex(/^sha256:[0-9a-f]{64}$/);

export const INDEX_TYPE = 'application/vnd.oci.image.index.v1+json';
const IMAGE_TYPE = 'application/vnd.oci.image.manifest.v1+json';
const LARGEST_MANIFEST = 4 * 2 ** 20;

const reference = z.looseObject({
  digest: sha256Digest,
  mediaType: z.string().optional(),
  urls: z.array(z.string()).optional(),
});
const manifest = z.looseObject({
  mediaType: z.string().optional(),
  manifests: z.array(reference).optional(),
  config: reference.optional(),
  layers: z.array(reference).nullish(),
});

/** An image's manifest, or an index. */
export type ImageManifest = z.infer<typeof manifest>;

export interface Descriptor {
  readonly mediaType: string;
  readonly digest: string;
  readonly size: number;
  readonly annotations?: Readonly<Record<string, string>>;
}

/** An image that a layout holds whole. */
export interface StoredImage {
  readonly descriptor: Descriptor;
  /** The paths of all its blobs, for every architecture. */
  readonly blobs: readonly string[];
  /** Those of them that are manifests. */
  readonly manifests: readonly string[];
}

export function parseManifest(text: string): ImageManifest | undefined {
  return manifest.safeParse(parseJson(text)).data;
}

export function blobEntry(digest: string): string {
  return `${BLOBS_FOLDER}/${digest.replace('sha256:', '')}`;
}

/** The image with that digest in the OCI layout at `root`; undefined when any part of it is missing. */
export async function findImage(root: string, digest: string): Promise<StoredImage | undefined> {
  const size = await sizeOf(root, digest);
  if (size === undefined || size > LARGEST_MANIFEST) return undefined;
  const text = await readFile(join(root, blobEntry(digest)), 'utf8').catch(() => '');
  const content = parseManifest(text);
  if (!content) return undefined;

  const manifests = [blobEntry(digest)];
  const blobs = [...manifests];
  for (const child of content.manifests ?? []) {
    const image = await findImage(root, child.digest);
    if (!image) return undefined;
    blobs.push(...image.blobs);
    manifests.push(...image.manifests);
  }
  for (const part of [content.config ?? [], content.layers ?? []].flat()) {
    if ((await sizeOf(root, part.digest)) !== undefined) blobs.push(blobEntry(part.digest));
    // A layer with URLs of its own is not the registry's to hold.
    else if (!part.urls?.length) return undefined;
  }
  const mediaType = content.mediaType ?? (content.manifests ? INDEX_TYPE : IMAGE_TYPE);
  return { descriptor: { mediaType, digest, size }, blobs, manifests };
}

/** The two files that make a folder of blobs an OCI layout. */
export function layoutFiles(manifests: readonly Descriptor[]): Record<string, string> {
  return {
    'oci-layout': JSON.stringify({ imageLayoutVersion: '1.0.0' }),
    'index.json': JSON.stringify({ schemaVersion: 2, mediaType: INDEX_TYPE, manifests }, null, 2),
  };
}

async function sizeOf(root: string, digest: string): Promise<number | undefined> {
  return (await stat(join(root, blobEntry(digest))).catch(() => undefined))?.size;
}
