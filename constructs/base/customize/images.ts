import { containersOf, isRecord, type Manifest } from '../../../core/manifest.js';
import {
  distinctImages,
  mirrorImage,
  repositoryOf,
  type ImagePair,
  type MirrorRules,
} from '../../../core/mirror.js';
import { INJECTED_IMAGE } from '../../../releases/third-parties/istio.js';
import { mainContainerOf, settingsKeyOf } from '../edit/containers.js';
import type { Customization } from './props.js';

/** A place where an image is named. */
export interface ImageSite {
  /** The key of `registry.images` that replaces it. */
  readonly key?: string;
  readonly image: string;
  write(image: string): void;
}

/** How a component names images outside its containers. */
export interface ImageRules {
  sites(objects: readonly Manifest[]): ImageSite[];
  /** Rewrites what names a registry and no whole image. */
  mirrorPrefixes?(objects: readonly Manifest[], rules: MirrorRules): void;
}

function containerSites(object: Manifest): ImageSite[] {
  const main = mainContainerOf(object);
  const key = settingsKeyOf(object);
  return containersOf(object)
    .filter(({ image }) => image !== INJECTED_IMAGE)
    .flatMap((container) => fieldSite(container, 'image', container === main ? key : undefined));
}

export function fieldSite(holder: unknown, field: string, key: string | undefined): ImageSite[] {
  if (!isRecord(holder)) return [];
  const image = holder[field];
  if (typeof image !== 'string' || image === '') return [];
  return [{ key, image, write: (next) => (holder[field] = next) }];
}

type Registry = Customization['registry'];

/** Applies replacements, then mirrors, in place. Returns every image that the objects can pull, sorted by source. */
export function rewriteImages(objects: Manifest[], registry: Registry = {}, rules?: ImageRules): ImagePair[] {
  const pairs = sitesOf(objects, rules).map((site) => {
    const { pulled, ...pair } = resolveImage(site, registry);
    if (pulled !== site.image) site.write(pulled);
    return pair;
  });
  if (registry.mirrors && registry.rewrite !== false) rules?.mirrorPrefixes?.(objects, registry);
  return distinctImages(pairs);
}

/** Patches and escape hatches come after `rewriteImages`, so an image that one names is pulled as written. */
export function imagesAfterEdits(
  before: { readonly objects: readonly Manifest[]; readonly images: ImagePair[] },
  edited: readonly Manifest[],
  registry: Registry = {},
  rules?: ImageRules,
): ImagePair[] {
  const { objects, images } = before;
  if (edited.length === objects.length && edited.every((object, index) => object === objects[index]))
    return images;
  const keepsNames = registry.rewrite === false;
  const pulled = ({ source, target }: ImagePair): string => (keepsNames ? source : target);
  const named = (all: readonly Manifest[]): string[] => sitesOf(all, rules).map(({ image }) => image);
  const present = named(edited);
  const gone = named(objects).filter((image) => !present.includes(image));
  const added = present.filter((image) => !images.some((pair) => pulled(pair) === image));
  return distinctImages([
    ...images.filter((pair) => !gone.includes(pulled(pair))),
    ...added.map((source) => ({ source, target: keepsNames ? mirrorImage(source, registry) : source })),
  ]);
}

/** The keys of `registry.images` that name an image of these objects. */
export function replaceableImages(objects: readonly Manifest[], rules?: ImageRules): string[] {
  return [...new Set(sitesOf(objects, rules).flatMap(({ key }) => key ?? []))].sort();
}

/** A key of `registry.images`, and the repository of the image that it replaces. */
export interface Replacement {
  readonly key: string;
  readonly program: string;
}

/** What `registry.images` would replace in these objects. */
export function replacementsIn(
  objects: readonly Manifest[],
  registry: Registry,
  rules?: ImageRules,
): Replacement[] {
  const images = registry?.images;
  return (images ? sitesOf(objects, rules) : []).flatMap(({ key, image }) =>
    key && images && Object.hasOwn(images, key) ? { key, program: repositoryOf(image) ?? image } : [],
  );
}

/** An image's source and target, and `pulled`, the one of them that objects name. */
export function resolveImage(
  { key, image }: Pick<ImageSite, 'key' | 'image'>,
  registry: Registry = {},
): ImagePair & { pulled: string } {
  const named = Object.entries(registry.images ?? {}).find(([name]) => name === key)?.[1] ?? image;
  const source = Object.hasOwn(registry.digests ?? {}, named)
    ? `${named}@${registry.digests?.[named]}`
    : named;
  const target = mirrorImage(source, registry);
  return { source, target, pulled: registry.rewrite === false ? source : target };
}

function sitesOf(objects: readonly Manifest[], rules: ImageRules | undefined): ImageSite[] {
  return [...objects.flatMap(containerSites), ...(rules?.sites(objects) ?? [])];
}
