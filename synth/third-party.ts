import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { ManifestRequest } from '../constructs/base/customize/props.js';
import type { ManifestFile } from '../constructs/knative/settings/third-party.js';
import { CannotRun, codeOf, messageOf, Refused } from '../core/errors.js';
import { LOCK_FILE, type Pins } from '../core/lock.js';
import type { Manifest } from '../core/manifest.js';
import type { Progress } from '../core/progress.js';
import { contentFault, endingFault } from '../core/release-files.js';
import { parseManifests } from '../core/yaml.js';
import { cacheManifest, readCachedManifest, urlKeyOf } from '../io/cache.js';
import { sha256Of } from '../io/checksum.js';
import { downloadBytes, DownloadFailed, isUrl, printableUrl } from '../io/download/index.js';
import { decodeText } from '../io/text-file.js';
import { isPublished, officialFiles } from '../releases/files/index.js';
import type { OfficialManifest } from '../releases/third-parties/descriptor.js';
import { EVENTING, EVENTING_RELEASES } from '../releases/third-parties/eventing.js';
import { thirdPartyNamed } from '../releases/third-parties/index.js';
import type { Renewal } from './renewal.js';

export type ManifestName = ManifestRequest['name'];

/** One file of a manifest that a synthesis read. */
export interface ManifestRead {
  readonly name: ManifestName;
  readonly release: string;
  /** Its published name, where the manifest is several files. */
  readonly file?: string;
  readonly bytes: Buffer;
  readonly objects: readonly Manifest[];
  /** The cache's name for its URL, unless it was a file. */
  readonly urlKey?: string;
  /** The path, or the URL without credentials. */
  readonly source: string;
  readonly sha256: string;
  /** Its entry in `knative.lock`. */
  readonly lockKey: string;
  /** We know its checksum, or the configuration gives one. */
  readonly hasOwnChecksum: boolean;
  /** In a renewal: it agrees with a `checksums.txt`. */
  readonly isListed: boolean;
}

export interface ReadOptions {
  readonly signal?: AbortSignal;
  readonly pins?: Pins;
  readonly renewal?: Renewal;
}

interface Found {
  readonly place: Place;
  readonly bytes: Buffer;
}

/** Reads another project's manifest from a file, the cache or the network. `{version}` stands for `release`. */
export async function readThirdParty(
  name: ManifestName,
  release: string,
  manifest: ManifestFile | undefined,
  progress: Progress,
  { signal, pins, renewal }: ReadOptions = {},
): Promise<ManifestRead> {
  const [own, next] = locate(name, release, manifest);
  const lockKey = lockKeyOf(name, release, manifest);
  const locked = pins?.files?.[lockKey];
  const urlKey = isUrl(own.location) ? urlKeyOf(own.location) : undefined;
  const mayBeCached = urlKey && (renewal?.downloaded.has(urlKey) ?? true);
  const cached = mayBeCached && (await readCachedManifest(urlKey, own.checksums[0]?.sha256 ?? locked));
  const { place, bytes } = cached
    ? { place: own, bytes: cached }
    : await (urlKey ? readRemote(own, next, progress, signal) : readLocal(own, next));

  const listed = await renewal?.listedChecksum(place.location, publishedName(name, manifest?.file), signal);
  const sha256 = sha256Of(bytes);
  verify(sha256, place.source, [
    ...place.checksums,
    { sha256: listed, remedy: 'That is what checksums.txt beside it says. Get a fresh copy of both.' },
    {
      sha256: locked,
      remedy: `That is what ${LOCK_FILE} has for ${lockKey}, so the file has changed since. If you trust the change, run \`cdk8s-knative lock\`.`,
    },
  ]);
  const text = decodeText(bytes, place.source);
  const objects = parse(text, place.source);
  requireWhole({ name, release, file: manifest?.file, objects, source: place.source }, text);
  if (urlKey && !cached) {
    await cacheManifest(urlKey, bytes).catch((error: unknown) =>
      progress.warn(`could not cache ${place.source} (${messageOf(error)}); set CDK8S_KNATIVE_CACHE`),
    );
  }
  if (urlKey) renewal?.downloaded.add(urlKey);
  const facts = { sha256, lockKey, hasOwnChecksum: own.checksums.length > 0, isListed: listed !== undefined };
  return { name, release, file: manifest?.file, bytes, objects, urlKey, source: place.source, ...facts };
}

/** It names what the file is, and not where it came from, so that it holds for a mirror and for a bundle's copy. */
function lockKeyOf(
  name: ManifestName,
  release: string,
  { source, file, isFromReleaseFiles }: ManifestFile = {},
): string {
  const servesEveryRelease = source !== undefined && !isFromReleaseFiles && !source.includes('{version}');
  return [name, ...(servesEveryRelease ? [] : [release]), publishedName(name, file)].join('/');
}

function parse(text: string, source: string): Manifest[] {
  if (text.trimStart().startsWith('<')) {
    throw new CannotRun(
      `${source} is an HTML page, not a manifest`,
      "Use the raw file's URL, and check that no proxy or login page answers in its place.",
    );
  }
  const objects = parseManifests(text, source);
  if (objects.length > 0) return objects;
  throw new CannotRun(`${source} is empty: it holds no Kubernetes object`, 'Get a fresh copy of it.');
}

/** We have no checksum for a release that we do not know, so the file itself must show that it is the right one. */
function requireWhole(
  {
    name,
    release,
    file,
    objects,
    source,
  }: Pick<ManifestRead, 'name' | 'release' | 'file' | 'objects' | 'source'>,
  text: string,
): void {
  if (!file || (name === EVENTING.name && EVENTING_RELEASES.includes(release))) return;
  const fault = contentFault(objects, release, [file]) ?? endingFault(text, objects, file);
  if (fault) throw new CannotRun(`${source} ${fault}`, `Get a fresh copy of ${file} of ${name} ${release}.`);
}

function verify(
  actual: string,
  source: string,
  checksums: readonly { sha256?: string; remedy: string }[],
): void {
  const broken = checksums.find(({ sha256 = actual }) => sha256 !== actual);
  if (!broken) return;
  throw new Refused(
    `${source} fails its checksum: its sha256 is ${actual}, not ${broken.sha256}`,
    broken.remedy,
  );
}

async function readLocal(own: Place, next: Place | undefined): Promise<Found> {
  const place = next && !existsSync(own.location) && existsSync(next.location) ? next : own;
  try {
    return { place, bytes: await readFile(place.location) };
  } catch (error) {
    const reason = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new CannotRun(
      `could not read ${place.source}: ${reason}`,
      `Put the manifest there, or correct ${place.key}.source. A path is relative to the file that holds it.`,
    );
  }
}

async function readRemote(
  place: Place,
  next: Place | undefined,
  progress: Progress,
  signal?: AbortSignal,
): Promise<Found> {
  try {
    const title = `Downloading ${place.source}`;
    return {
      place,
      bytes: await progress.step(title, (detail) => downloadBytes(place.location, { detail, signal })),
    };
  } catch (error) {
    if (!(error instanceof DownloadFailed)) throw error;
    if (next && error.status === 404) return readRemote(next, undefined, progress, signal);
    throw error.withAlternative(
      `To go on offline, download it elsewhere and name the file in ${place.key}.source, or carry it with \`bundle create\`.`,
    );
  }
}

/** A place where a manifest may be. */
export interface Place {
  /** The configuration's key, for remedies. */
  readonly key: string;
  readonly location: string;
  /** The location, fit to print. */
  readonly source: string;
  /** Every checksum that the file must have. */
  readonly checksums: readonly { readonly sha256: string; readonly remedy: string }[];
}

/** Where to look, and for a release that published no manifest of its own, where to look next. */
export function locate(name: ManifestName, release: string, manifest: ManifestFile = {}): [Place, Place?] {
  const own = placeOf(name, release, manifest);
  const next = placeOf(name, officialOf(name, release).release, manifest);
  return next.location === own.location ? [own] : [own, next];
}

function officialOf(name: ManifestName, release: string): OfficialManifest {
  return isPublished(name)
    ? { release, url: officialFiles(name, release) }
    : thirdPartyNamed(name).officialManifest(release);
}

/** The name under which a file was published. */
function publishedName(name: ManifestName, file: string | undefined): string {
  return file ?? `${name}.yaml`;
}

function placeOf(name: ManifestName, release: string, manifest: ManifestFile): Place {
  const isOwnKey = !isPublished(name) && !manifest.isFromReleaseFiles;
  const key = isOwnKey ? `${thirdPartyNamed(name).configKey.join('.')}.manifest` : 'releaseFiles';
  const official = officialOf(name, release);
  const pattern = manifest.source?.replaceAll('{version}', release) ?? official.url;
  const location = pattern.replaceAll('{file}', publishedName(name, manifest.file));
  const checksums = [
    {
      sha256: pattern === official.url ? official.sha256 : undefined,
      remedy: `Something changed the official file. To use it even so, save it and name its path in ${key}.source.`,
    },
    {
      sha256: manifest.sha256?.replace(/^sha256:/, '').toLowerCase(),
      remedy: `Get a fresh copy of the file for release ${release}; or, if you trust this one, correct ${key}.sha256.`,
    },
  ].flatMap(({ sha256, remedy }) => (sha256 ? [{ sha256, remedy }] : []));
  return { key, location, checksums, source: isUrl(location) ? printableUrl(location) : location };
}
