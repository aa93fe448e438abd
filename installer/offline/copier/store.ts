import { copyFile, link, mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { Refused } from '../../../core/errors.js';
import { withTemporaryFolder, writeAtomically } from '../../../io/atomic.js';
import { sha256Of, sha256OfFile } from '../../../io/checksum.js';
import { atDigest, type Copier } from './index.js';
import { blobEntry, BLOBS_FOLDER, findImage, layoutFiles, type StoredImage } from './layout.js';

/** Neither program can share a layout between parallel runs, so each run gets a folder of its own. */
export interface Folders {
  /** The layout that holds every image. */
  readonly root: string;
  /** Where the runs' folders go, on the same disk. */
  readonly scratch: string;
}

/** The blobs of an OCI layout, and the way to and from a registry. */
export class Store {
  constructor(
    readonly copier: Copier,
    private readonly folders: Folders,
  ) {}

  /** The image with that digest, which is pulled from `image`'s repository unless it is here whole. */
  async pull(image: string, digest: string): Promise<StoredImage> {
    const kept = await findImage(this.folders.root, digest);
    if (kept) return kept;
    const { root, scratch } = this.folders;
    await mkdir(join(root, BLOBS_FOLDER), { recursive: true });
    await withTemporaryFolder(join(scratch, 'image-'), async (folder) => {
      await this.copier.pull(atDigest(image, digest), folder);
      // Each file enters under its own checksum, so a bad one is never found.
      for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
        const file = join(entry.parentPath, entry.name);
        if (entry.isFile()) await rename(file, join(root, blobEntry(await sha256OfFile(file))));
      }
    });
    const stored = await findImage(root, digest);
    if (stored) return stored;
    throw new Refused(
      `${this.copier.name} did not bring it whole, with the digest ${digest}`,
      'If this happens again, try the other program with --tool.',
    );
  }

  push(image: StoredImage, target: string): Promise<void> {
    const { root, scratch } = this.folders;
    return withTemporaryFolder(join(scratch, 'image-'), async (folder) => {
      const isLayout = this.copier.folderFormat === 'oci';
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
      await this.copier.push(folder, target);
    });
  }

  read(digest: string): Promise<string> {
    return readFile(join(this.folders.root, blobEntry(digest)), 'utf8');
  }

  /** Adds a blob of JSON. */
  async write(content: object): Promise<{ digest: string; size: number }> {
    const bytes = Buffer.from(JSON.stringify(content));
    const digest = `sha256:${sha256Of(bytes)}`;
    await writeAtomically(join(this.folders.root, blobEntry(digest)), (partial) => writeFile(partial, bytes));
    return { digest, size: bytes.length };
  }
}

/** An image's blobs, by their names in a folder of skopeo's `dir:` transport. */
function dirTransportLinks({ descriptor, blobs, manifests }: StoredImage): Map<string, string> {
  const links = new Map(blobs.map((blob) => [posix.basename(blob), blob]));
  for (const blob of manifests) links.set(`${posix.basename(blob)}.manifest.json`, blob);
  return links.set('manifest.json', blobEntry(descriptor.digest));
}
