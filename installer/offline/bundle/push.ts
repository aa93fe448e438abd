import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CannotRun, codeOf, messageOf, Refused } from '../../../core/errors.js';
import { mirrorImage } from '../../../core/mirror.js';
import { withTemporaryFolder, writeAtomically } from '../../../io/atomic.js';
import { cacheManifest, cachePath } from '../../../io/cache.js';
import { sha256OfFile } from '../../../io/checksum.js';
import { deliverAttachments, namingAttachments } from '../attachments/deliver.js';
import type { Attachment } from '../attachments/types.js';
import { withCopier } from '../copier/index.js';
import { findImage, type StoredImage } from '../copier/layout.js';
import { Store } from '../copier/store.js';
import { deliver, type DeliveredImage, type PinnedImage } from '../mirror/deliver.js';
import { eachImage } from '../mirror/each-image.js';
import { imagesToCopy, type CopyOptions } from '../mirror/index.js';
import { storeTool } from '../tools/index.js';
import { DamagedBundle, FILES_FOLDER, toolEntry, type BundleDescription } from './format.js';
import { unpackBundle, type UnpackedBundle } from './unpack.js';

export interface PushOptions extends CopyOptions {
  /** The folder for the configuration and its manifests. */
  readonly out: string;
  readonly force?: boolean;
  /** Mirrors and a CA to use in place of the bundle's own. */
  readonly registry?: BundleDescription['registry'];
}

/** Verifies a whole bundle, and only then pushes its images and hands over its files. */
export function pushBundle(
  file: string,
  options: PushOptions,
): Promise<{ description: BundleDescription; images: DeliveredImage[] }> {
  const { progress, signal } = options;
  // In the cache, because the temporary folder is often in memory.
  return withTemporaryFolder(cachePath('bundles', 'push-'), async (scratch) => {
    const bundle = await progress.step(`Verifying ${file}`, (detail) =>
      unpackBundle(file, join(scratch, 'bundle'), { signal, detail }),
    );
    const { root, description } = bundle;
    const registry = options.registry ?? description.registry;
    const retargeted = (await wholeImagesOf(bundle)).map((image) =>
      options.registry ? { ...image, target: mirrorImage(image.source, registry) } : image,
    );
    const moving = imagesToCopy(retargeted, registry, progress);
    const files = await filesToWrite(bundle, options.out, options.force);

    const caBundle = registry.caBundle ?? description.registry.caBundle;
    const images = await withCopier({ ...options, caBundle }, (copier) =>
      eachImage('Pushing', moving, options, async ({ stored, attachments, ...pinned }) => {
        const store = new Store(copier, { root, scratch });
        const image = await deliver(copier, pinned, moving, (target) => store.push(stored, target));
        const wanted = options.skipSignatures ? [] : attachments;
        return {
          ...image,
          attachments: await namingAttachments(() => deliverAttachments(store, image, wanted, progress)),
        };
      }),
    );
    await saveContents(bundle, files);
    return { description, images };
  });
}

interface CarriedImage extends PinnedImage {
  readonly stored: StoredImage;
  readonly attachments: readonly Attachment[];
}

function wholeImagesOf({ root, description }: UnpackedBundle): Promise<CarriedImage[]> {
  return Promise.all(
    description.images.map(async ({ attachments = [], ...image }) => {
      const [stored, ...others] = await Promise.all(
        [image, ...attachments].map(({ digest }) => findImage(root, digest)),
      );
      if (!stored || others.includes(undefined))
        throw new DamagedBundle(`a part of ${image.source} is missing`);
      return { ...image, stored, attachments };
    }),
  );
}

interface PendingFile {
  readonly from: string;
  readonly to: string;
}

/** The bundle's files that `out` still lacks. Replacing one that differs takes `force`. */
async function filesToWrite(bundle: UnpackedBundle, out: string, force = false): Promise<PendingFile[]> {
  const pending: PendingFile[] = [];
  const differing: string[] = [];
  for (const [path, sha256] of bundle.checksums) {
    if (!path.startsWith(`${FILES_FOLDER}/`)) continue;
    const to = join(out, path.slice(FILES_FOLDER.length));
    const present = await checksumIfPresent(to);
    if (present !== sha256) pending.push({ from: join(bundle.root, path), to });
    if (present && present !== sha256) differing.push(to);
  }
  if (force || differing.length === 0) return pending;
  throw new Refused(
    `the bundle would overwrite files that differ from its own: ${differing.join(', ')}`,
    'Nothing was pushed or written. Name another folder with --out, or add --force to replace them.',
  );
}

/** Writes the user's files, and fills the cache, so that nothing has to be downloaded on this side. */
async function saveContents(
  { root, description }: UnpackedBundle,
  files: readonly PendingFile[],
): Promise<void> {
  for (const { from, to } of files) await writeAtomically(to, (partial) => copyFile(from, partial));
  for (const { path, urlKey } of description.downloads)
    await cacheManifest(urlKey, await readFile(join(root, path)));
  for (const tool of description.tools)
    await storeTool(tool, (file) => copyFile(join(root, toolEntry(tool)), file));
}

async function checksumIfPresent(file: string): Promise<string | undefined> {
  try {
    return await sha256OfFile(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new CannotRun(`cannot write ${file}: ${messageOf(error)}`, 'Name another folder with --out.');
  }
}
