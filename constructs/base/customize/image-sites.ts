import { containersOf, isKind, isRecord, type Manifest } from '../../../core/manifest.js';
import { mainContainerOf } from '../edit/containers.js';
import type { MirrorRules } from '../../../core/mirror.js';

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

/** Istio's injector puts the proxy's image in place of this word. */
const FILLED_BY_INJECTOR = 'auto';

export function containerSites(object: Manifest): ImageSite[] {
  const main = mainContainerOf(object);
  // A Job's name changes with each release, and its container's does not.
  const key = isKind(object, 'Job') ? main?.name : object.metadata.name;
  return containersOf(object)
    .filter(({ image }) => image !== FILLED_BY_INJECTOR)
    .flatMap((container) => fieldSite(container, 'image', container === main ? key : undefined));
}

export function fieldSite(holder: unknown, field: string, key: string | undefined): ImageSite[] {
  if (!isRecord(holder)) return [];
  const image = holder[field];
  if (typeof image !== 'string' || image === '') return [];
  return [{ key, image, write: (next) => (holder[field] = next) }];
}
