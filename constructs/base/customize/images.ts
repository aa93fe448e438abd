import type { Manifest } from '../../../core/manifest.js';
import { mirrorImage, type ImagePair } from '../../../core/mirror.js';
import type { Customization } from './props.js';
import { injectorSitesOf, mirrorInjectorHub } from '../../networking/istio/manifest/images.js';
import { imageSitesOf, type ImageSite } from './image-sites.js';

type Registry = Customization['registry'];

/** Applies replacements, then mirrors, in place. Returns every image that the objects can pull, sorted by source. */
export function rewriteImages(objects: Manifest[], registry: Registry = {}): ImagePair[] {
  const pairs = sitesOf(objects).map((site) => {
    const { pulled, ...pair } = resolveImage(site, registry);
    if (pulled !== site.image) site.write(pulled);
    return pair;
  });
  if (registry.mirrors && registry.rewrite !== false) mirrorInjectorHub(objects, registry);
  return distinctImages(pairs);
}

/** The keys of `registry.images` that name an image of these objects. */
export function replaceableImages(objects: readonly Manifest[]): string[] {
  return [...new Set(sitesOf(objects).flatMap(({ key }) => key ?? []))].sort();
}

/** An image's source and target, and `pulled`, the one of them that objects name. */
export function resolveImage(
  { key, image }: Pick<ImageSite, 'key' | 'image'>,
  registry: Registry = {},
): ImagePair & { pulled: string } {
  const source = Object.entries(registry.images ?? {}).find(([name]) => name === key)?.[1] ?? image;
  const target = mirrorImage(source, registry);
  return { source, target, pulled: registry.rewrite === false ? source : target };
}

/** Each source once, sorted. */
export function distinctImages(pairs: readonly ImagePair[]): ImagePair[] {
  return [...new Map(pairs.map(({ source, target }) => [source, { source, target }])).values()].sort(
    (a, b) => (a.source < b.source ? -1 : 1),
  );
}

function sitesOf(objects: readonly Manifest[]): ImageSite[] {
  return [...objects.flatMap(imageSitesOf), ...injectorSitesOf(objects)];
}
