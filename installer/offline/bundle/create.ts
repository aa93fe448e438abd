import { createWriteStream, existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, posix, resolve, relative, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { create as createTar } from 'tar';
import { CannotRun, ExplainedError, Refused } from '../../../core/errors.js';
import type { ImagePair } from '../../../core/mirror.js';
import type { Progress } from '../../../core/progress.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { writeAtomically } from '../../../io/atomic.js';
import { cachePath, type CarriedFile } from '../../../io/cache.js';
import { sha256Of, sha256OfFile } from '../../../io/checksum.js';
import { formatMegabytes } from '../../../io/download/index.js';
import { atDigest, atTag, withCopier } from '../copier/index.js';
import { layoutFiles, type StoredImage } from '../copier/layout.js';
import type { CopyOptions } from '../mirror/index.js';
import { cachedToolPath, type Tool } from '../tools/assets.js';
import { readArchive } from './archive.js';
import { pullImages, type PulledImage } from './exchange.js';
import {
  BUNDLE_FORMAT_VERSION,
  CHECKSUMS_FILE,
  DESCRIPTION_FILE,
  FILES_FOLDER,
  isSafePath,
  parseDescription,
  toolEntry,
  type BundleDescription,
} from './format.js';

export interface BundleContent {
  readonly createdBy: string;
  readonly input: BundleDescription['input'];
  readonly settings: ResolvedSettings;
  readonly images: readonly ImagePair[];
  readonly files: readonly CarriedFile[];
  /** Tools that the cache holds. */
  readonly tools: readonly Tool[];
}

/** Writes a bundle, whole or not at all. The images wait in the cache until then, so a second run resumes. */
export async function createBundle(
  file: string,
  content: BundleContent,
  options: CopyOptions & { readonly force?: boolean },
): Promise<{ description: BundleDescription; size: number }> {
  if (existsSync(file)) await checkDestination(file, content.settings.version, options);
  const work = cachePath('bundles', `create-${sha256Of(resolve(file)).slice(0, 16)}`);
  const folders = { root: join(work, 'bundle'), scratch: join(work, 'scratch') };
  const pulled = await withCopier({ ...options, caBundle: content.settings.registry.caBundle }, (copier) =>
    pullImages(copier, content.images, folders, options),
  );

  const description = describe(content, pulled);
  await options.progress.step(`Writing ${file}`, async (detail) => {
    const entries = await stage(folders.root, description, content, pulled);
    await writeAtomically(file, (partial) => pack(folders.root, entries, partial, detail, options.signal));
  });
  await rm(work, { recursive: true, force: true });
  return { description, size: (await stat(file)).size };
}

function describe(content: BundleContent, pulled: readonly PulledImage[]): BundleDescription {
  const { createdBy, input, settings, files, tools } = content;
  const { mirrors, flatten, caBundle } = settings.registry;
  return {
    formatVersion: BUNDLE_FORMAT_VERSION,
    createdBy,
    version: settings.version,
    input,
    registry: { mirrors, flatten, caBundle },
    images: pulled.map(({ source, target, digest, attachments }) => ({
      source,
      target,
      digest,
      attachments: attachments.map(({ subject, digest, tag }) => ({ subject, digest, tag })),
    })),
    downloads: files.flatMap(({ path, urlKey }) =>
      urlKey ? [{ path: `${FILES_FOLDER}/${path}`, urlKey }] : [],
    ),
    tools: [...tools],
  };
}

/** Writes all but the blobs below `root`. Returns the archive's entries, in order. */
async function stage(
  root: string,
  description: BundleDescription,
  { files, tools }: BundleContent,
  pulled: readonly PulledImage[],
): Promise<string[]> {
  const checksums = new Map<string, string>();
  const add = async (path: string, content: string | Buffer): Promise<void> => {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), content);
    checksums.set(path, sha256Of(content));
  };
  const named = pulled.flatMap(namesOf);
  const descriptors = [...new Map(named)].map(([name, { descriptor }]) => ({
    ...descriptor,
    annotations: { 'org.opencontainers.image.ref.name': name },
  }));

  await add(DESCRIPTION_FILE, `${JSON.stringify(description, null, 2)}\n`);
  for (const { path, content } of files) await add(`${FILES_FOLDER}/${path}`, content);
  for (const tool of tools) {
    const path = join(root, toolEntry(tool));
    await writeAtomically(path, (partial) => copyFile(cachedToolPath(tool), partial));
    checksums.set(toolEntry(tool), await sha256OfFile(path));
  }
  for (const [path, text] of Object.entries(layoutFiles(descriptors))) await add(path, text);
  for (const path of named.flatMap(([, { blobs }]) => blobs)) checksums.set(path, posix.basename(path));

  const lines = [...checksums].map(([path, sha256]) => `${sha256}  ${path}\n`);
  await writeFile(join(root, CHECKSUMS_FILE), lines.join(''));
  return [...checksums.keys(), CHECKSUMS_FILE];
}

/** An image and its attachments, each by its name at the source. */
function namesOf({ source, stored, attachments }: PulledImage): [string, StoredImage][] {
  return [
    [source, stored],
    ...attachments.map(({ tag, digest, stored }): [string, StoredImage] => [
      tag ? atTag(source, tag) : atDigest(source, digest),
      stored,
    ]),
  ];
}

async function pack(
  root: string,
  entries: string[],
  file: string,
  detail: (text: string) => void,
  signal?: AbortSignal,
): Promise<void> {
  const options = { cwd: root, portable: true, noMtime: true, strict: true, jobs: 1, maxReadSize: 2 ** 20 };
  let written = 0;
  async function* counted(): AsyncGenerator<Buffer> {
    for await (const chunk of createTar(options, entries)) {
      signal?.throwIfAborted();
      detail(formatMegabytes((written += chunk.length)));
      yield chunk;
    }
  }
  await pipeline(counted, createWriteStream(file, { flush: true }));
}

/** Lets a new bundle replace an earlier one of the same release, and anything else only by force. */
async function checkDestination(
  file: string,
  version: string,
  { force, progress }: { readonly force?: boolean; readonly progress: Progress },
): Promise<void> {
  if (!(await stat(file)).isFile()) {
    throw new CannotRun(`${file} is a folder or a device`, 'Name the file to write, such as knative.tar.');
  }
  const earlier = await releaseOf(file);
  if (earlier === version || force) return progress.info(`${file} exists, and will be replaced.`);
  throw new Refused(
    `${file} already exists, and is ${earlier ? `a bundle of Knative ${earlier}` : 'not a bundle'}`,
    'Name another file, or add --force to replace it.',
  );
}

async function releaseOf(file: string): Promise<string | undefined> {
  try {
    for await (const entry of readArchive(file)) {
      if (entry.path !== DESCRIPTION_FILE) break;
      return parseDescription((await buffer(entry.chunks())).toString()).version;
    }
  } catch (error) {
    if (!(error instanceof ExplainedError)) throw error;
  }
  return undefined;
}

/** What a synthesized folder holds: its manifests and its extras, and none of the user's other files. */
export async function distFiles(folder: string, manifestPaths: readonly string[]): Promise<CarriedFile[]> {
  const manifests = manifestPaths.map((path) => relative(folder, path));
  const extras = existsSync(join(folder, 'extras'))
    ? await readdir(join(folder, 'extras'), { recursive: true })
    : [];
  const files: CarriedFile[] = [];
  for (const name of [...manifests, ...extras.map((name) => join('extras', name))].sort()) {
    const file = join(folder, name);
    const path = `dist/${name.replaceAll(sep, '/')}`;
    if (!(await stat(file)).isFile()) continue;
    if (!isSafePath(path))
      throw new CannotRun(`the name of ${file} is not valid on every system`, 'Rename the file.');
    files.push({ path, content: await readFile(file) });
  }
  return files;
}
