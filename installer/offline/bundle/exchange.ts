import { mkdir, readdir, rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { ImagePair } from '../../../core/mirror.js';
import { sha256OfFile } from '../../../io/checksum.js';
import { namingAttachments } from '../attachments/deliver.js';
import { findAttachments } from '../attachments/find.js';
import type { Attachment } from '../attachments/types.js';
import type { Copier } from '../copier/index.js';
import { BLOBS_FOLDER, type StoredImage } from '../copier/layout.js';
import { Store, type Folders } from '../copier/store.js';
import { pin, type PinnedImage } from '../mirror/deliver.js';
import { eachImage, type BatchOptions } from '../mirror/each-image.js';

export interface PulledImage extends PinnedImage {
  readonly stored: StoredImage;
  readonly attachments: readonly (Attachment & { readonly stored: StoredImage })[];
}

/** Fills a layout's blobs with the images, keeping those that an interrupted run left there intact. */
export async function pullImages(
  copier: Copier,
  images: readonly ImagePair[],
  folders: Folders,
  options: BatchOptions,
): Promise<PulledImage[]> {
  await dropBadBlobs(join(folders.root, BLOBS_FOLDER), options.signal);
  const store = new Store(copier, folders);
  return eachImage('Pulling', images, options, async (pair) => {
    const image = await pin(copier, pair);
    const stored = await store.pull(image.source, image.digest);
    const attachments = options.skipSignatures
      ? []
      : await namingAttachments(() => pullAttachments(store, image.source, stored));
    return { ...image, stored, attachments };
  });
}

async function pullAttachments(
  store: Store,
  source: string,
  { manifests }: StoredImage,
): Promise<PulledImage['attachments']> {
  const subjects = manifests.map((path) => `sha256:${posix.basename(path)}`);
  const pulled = [];
  for (const attachment of await findAttachments(store.copier, source, subjects))
    pulled.push({ ...attachment, stored: await store.pull(source, attachment.digest) });
  return pulled;
}

async function dropBadBlobs(folder: string, signal?: AbortSignal): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const name of await readdir(folder)) {
    if ((await sha256OfFile(join(folder, name), signal)) !== name) await rm(join(folder, name));
  }
}
