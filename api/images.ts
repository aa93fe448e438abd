import { listImages, type ListedImage } from '../installer/offline/images/index.js';
import { loadSettings, type FolderReader, type LoadedSettings, type RouteOptions } from './settings.js';

export interface ImagesOptions extends RouteOptions {
  /** Adds the image that `smoke` deploys. */
  readonly smoke?: boolean;
}

export interface LoadedImages extends LoadedSettings {
  readonly images: ListedImage[];
}

/** Every image that the install can pull. */
export async function images(options: ImagesOptions = {}): Promise<{ images: ListedImage[] }> {
  return { images: (await loadImages(options)).images };
}

/** It warns of each tag that floats. */
export async function loadImages(options: ImagesOptions, readFolder?: FolderReader): Promise<LoadedImages> {
  const loaded = await loadSettings(options, readFolder);
  const images = listImages(loaded.settings, { smoke: options.smoke, onTheWay: loaded.onTheWay });
  for (const { source } of images.filter(({ floating }) => floating)) {
    options.progress?.warn(
      `${source} has a floating tag: a mirror holds what it named on the day of the copy`,
    );
  }
  return { ...loaded, images };
}
