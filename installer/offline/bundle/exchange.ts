import { copyFile, link, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { Refused } from '../../../core/errors.js';
import type { ImagePair } from '../../../core/mirror.js';
import { withTemporaryFolder } from '../../../io/atomic.js';
import { sha256OfFile } from '../../../io/checksum.js';
import type { Copier } from '../copier/index.js';
import { atDigest, pin, type PinnedImage } from '../mirror/deliver.js';
import { eachImage, type BatchOptions } from '../mirror/each-image.js';
import { blobEntry, BLOBS_FOLDER, findImage, layoutFiles, type StoredImage } from './layout.js';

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

/** Neither program can share a layout between parallel runs, so each run gets a folder of its own. */
export interface Folders {
  /** The layout that holds every image. */
  readonly root: string;
  /** Where the runs' folders go, on the same disk. */
  readonly scratch: string;
}

/** Pulls an image into the layout. Each file enters it under its own checksum, so a bad one is never found. */
function pullInto(copier: Copier, { root, scratch }: Folders, source: string): Promise<void> {
  return withTemporaryFolder(join(scratch, 'image-'), async (folder) => {
    await copier.pull(source, folder);
    for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
      const file = join(entry.parentPath, entry.name);
      if (entry.isFile()) await rename(file, join(root, blobEntry(await sha256OfFile(file))));
    }
  });
}

export function pushFrom(
  copier: Copier,
  { root, scratch }: Folders,
  image: StoredImage,
  target: string,
): Promise<void> {
  return withTemporaryFolder(join(scratch, 'image-'), async (folder) => {
    const isLayout = copier.folderFormat === 'oci';
    const texts = isLayout
      ? layoutFiles([image.descriptor])
      : { version: 'Directory Transport Version: 1.1\n' };
    const links = isLayout ? new Map(image.blobs.map((blob) => [blob, blob])) : dirTransportLinks(image);
    for (const [name, text] of Object.entries(texts)) await writeFile(join(folder, name), text);
    for (const [name, blob] of links) {
      const [from, to] = [join(root, blob), join(folder, name)];
      await mkdir(dirname(to), { recursive: true });
      // Some file systems have no hard links.
      await link(from, to).catch(() => copyFile(from, to));
    }
    await copier.push(folder, target);
  });
}

/** An image's blobs, by their names in a folder of skopeo's `dir:` transport. */
function dirTransportLinks({ descriptor, blobs, manifests }: StoredImage): Map<string, string> {
  const links = new Map(blobs.map((blob) => [posix.basename(blob), blob]));
  for (const blob of manifests) links.set(`${posix.basename(blob)}.manifest.json`, blob);
  return links.set('manifest.json', blobEntry(descriptor.digest));
}
