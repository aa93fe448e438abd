import { copyFile, link, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { sha256OfFile } from '../../../io/checksum.js';
import type { Copier } from '../copier/index.js';
import { blobEntry, layoutFiles, type StoredImage } from './layout.js';

/** Neither program can share a layout between parallel runs, so each run gets a folder of its own. */
export interface Folders {
  /** The layout that holds every image. */
  readonly root: string;
  /** Where the runs' folders go, on the same disk. */
  readonly scratch: string;
}

/** Pulls an image into the layout. Each file enters it under its own checksum, so a bad one is never found. */
export function pullInto(copier: Copier, { root, scratch }: Folders, source: string): Promise<void> {
  return inFolder(scratch, async (folder) => {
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
  return inFolder(scratch, async (folder) => {
    const { texts, links } = copier.folderFormat === 'oci' ? asLayout(image) : asDirTransport(image);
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

interface FolderContent {
  readonly texts: Readonly<Record<string, string>>;
  /** Blobs, by their name in the folder. */
  readonly links: ReadonlyMap<string, string>;
}

function asLayout({ descriptor, blobs }: StoredImage): FolderContent {
  return { texts: layoutFiles([descriptor]), links: new Map(blobs.map((blob) => [blob, blob])) };
}

function asDirTransport({ descriptor, blobs, manifests }: StoredImage): FolderContent {
  const links = new Map(blobs.map((blob) => [posix.basename(blob), blob]));
  for (const blob of manifests) links.set(`${posix.basename(blob)}.manifest.json`, blob);
  links.set('manifest.json', blobEntry(descriptor.digest));
  return { texts: { version: 'Directory Transport Version: 1.1\n' }, links };
}

async function inFolder(scratch: string, work: (folder: string) => Promise<void>): Promise<void> {
  await mkdir(scratch, { recursive: true });
  const folder = await mkdtemp(join(scratch, 'image-'));
  try {
    await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
