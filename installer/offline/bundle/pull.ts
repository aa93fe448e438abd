import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256OfFile } from '../../../io/checksum.js';
import { Refused } from '../../../core/errors.js';
import type { ImagePair } from '../../../core/mirror.js';
import type { Copier } from '../copier/index.js';
import { pin, type PinnedImage } from '../mirror/deliver.js';
import { eachImage, type BatchOptions } from '../mirror/each-image.js';
import { atDigest } from '../mirror/references.js';
import { pullInto, type Folders } from './exchange.js';
import { BLOBS_FOLDER, findImage, type StoredImage } from './layout.js';

export interface PulledImage extends PinnedImage {
  readonly stored: StoredImage;
}

/** Fills a layout's blobs with the images, keeping those that an interrupted run left there intact. */
export async function pullImages(
  copier: Copier,
  images: readonly ImagePair[],
  folders: Folders,
  options: BatchOptions,
): Promise<PulledImage[]> {
  await dropBadBlobs(join(folders.root, BLOBS_FOLDER), options.signal);
  return eachImage('Pulling', images, options, async (pair) => {
    const image = await pin(copier, pair);
    const kept = await findImage(folders.root, image.digest);
    if (!kept) await pullInto(copier, folders, atDigest(image.source, image.digest));
    const stored = kept ?? (await findImage(folders.root, image.digest));
    if (stored) return { ...image, stored };
    throw new Refused(
      `${copier.name} did not bring it whole, with the digest ${image.digest}`,
      'If this happens again, try the other program with --tool.',
    );
  });
}

async function dropBadBlobs(folder: string, signal?: AbortSignal): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const name of await readdir(folder)) {
    if ((await sha256OfFile(join(folder, name), signal)) !== name) await rm(join(folder, name));
  }
}
