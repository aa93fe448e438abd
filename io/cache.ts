import { readFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { writeAtomically } from './atomic.js';
import { sha256Of } from './checksum.js';

/** A path in the user's cache, which holds downloaded manifests and tools. */
export function cachePath(...parts: string[]): string {
  return resolve(
    process.env.CDK8S_KNATIVE_CACHE || envPaths('cdk8s-knative', { suffix: '' }).cache,
    ...parts,
  );
}

// A manifest is stored under its checksum, so damage shows. A second file says which one a URL gave.
const contentPath = (sha256: string): string => cachePath('manifests', 'sha256', sha256);
const pointerPath = (urlKey: string): string => cachePath('manifests', 'urls', urlKey);

/** A file that a bundle carries for the user on the other side. */
export interface CarriedFile {
  readonly path: string;
  readonly content: string | Buffer;
  /** The cache's name for the URL that it came from. */
  readonly urlKey?: string;
}

/** What the cache calls a URL. The user and password are no part of it. */
export function urlKeyOf(url: string): string {
  return sha256Of(url.replace(/\/\/[^/]*@/, '//'));
}

/** The cached manifest with that checksum, or else the one that the URL gave last. */
export async function readCachedManifest(urlKey: string, sha256?: string): Promise<Buffer | undefined> {
  try {
    const wanted = sha256 ?? (await readFile(pointerPath(urlKey), 'utf8'));
    const bytes = await readFile(contentPath(wanted));
    return sha256Of(bytes) === wanted ? bytes : undefined;
  } catch {
    return undefined;
  }
}

export async function cacheManifest(urlKey: string, bytes: Buffer): Promise<void> {
  const sha256 = sha256Of(bytes);
  await writeAtomically(contentPath(sha256), (partial) => writeFile(partial, bytes));
  await writeAtomically(pointerPath(urlKey), (partial) => writeFile(partial, sha256));
}
