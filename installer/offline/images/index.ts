import { isFloating, SMOKE_IMAGE } from '../../../core/image.js';
import { distinctImages, mirrorImage, type ImagePair } from '../../../core/mirror.js';
import type { ResolvedSettings } from '../../../core/settings.js';

export interface ListedImage extends ImagePair {
  /** True when its publisher moves the tag, so that the image may differ from one day to the next. */
  readonly floating: boolean;
}

export interface ImageListOptions {
  /** Adds the image that `smoke` deploys. */
  readonly smoke?: boolean;
  /** The settings of each earlier step of an upgrade. */
  readonly onTheWay?: readonly ResolvedSettings[];
}

/** Every image that an install can pull, each once, sorted by source. */
export function listImages(
  settings: ResolvedSettings,
  { smoke, onTheWay = [] }: ImageListOptions = {},
): ListedImage[] {
  const pairs = [
    ...[...onTheWay, settings].flatMap(({ images }) => images),
    ...(smoke ? [{ source: SMOKE_IMAGE, target: mirrorImage(SMOKE_IMAGE, settings.registry) }] : []),
  ];
  return distinctImages(pairs).map((pair) => ({ ...pair, floating: isFloating(pair.source) }));
}
