import { basename, extname, join } from 'node:path';
import { isOnMirror, type ImagePair } from '../core/mirror.js';
import type { Progress } from '../core/progress.js';
import { createBundle, distFiles, type BundleContent } from '../installer/offline/bundle/create.js';
import { pushBundle } from '../installer/offline/bundle/push.js';
import type { Attachment } from '../installer/offline/attachments/types.js';
import type { DeliveredImage } from '../installer/offline/mirror/deliver.js';
import { platformOf, toolsFor, type Platform, type Tool } from '../installer/offline/tools/assets.js';
import { isToolCached } from '../installer/offline/tools/index.js';
import type { ToolName } from '../installer/offline/tools/names.js';
import manifest from '../package.json' with { type: 'json' };
import { manifestPaths } from '../synth/folder/files.js';
import { portableFiles, portableLock } from '../synth/portable.js';
import { loadImages, type ImagesOptions, type LoadedImages } from './images.js';
import { withCopyDefaults, type CopyOptions } from './mirror.js';
import { DEFAULT_CONFIG, type InputOptions } from './options.js';
import { loadBareSettings } from './settings.js';

export interface BundleCreateOptions extends ImagesOptions, CopyOptions, Partial<Platform> {
  readonly file: string;
  /** Replaces a file that is not a bundle of this release. */
  readonly force?: boolean;
}

// Not taken from the format's schema: a user's compiler would then have to read zod's declarations.
interface BundleSummary {
  /** Serving's release. */
  readonly version: string;
  readonly tools: readonly { name: ToolName; version: string; os: string; arch: string }[];
}

export interface BundleCreateResult extends BundleSummary {
  readonly images: readonly (ImagePair & {
    readonly digest: string;
    readonly attachments?: readonly Attachment[];
  })[];
  readonly file: string;
  /** In bytes. */
  readonly size: number;
}

/** `config` or `dist` names mirrors to use in place of the bundle's own. */
export interface BundlePushOptions extends InputOptions, CopyOptions {
  readonly file: string;
  /** Where to unpack the configuration. Default: the file's name, without its extension. */
  readonly out?: string;
  /** Replaces files there that differ. */
  readonly force?: boolean;
}

/** It has `config` or `dist`: the path of what was unpacked. */
export interface BundlePushResult extends BundleSummary, Pick<InputOptions, 'config' | 'dist'> {
  readonly images: readonly DeliveredImage[];
  readonly out: string;
}

/** Writes the images, the configuration and what it needs to one file. */
export async function bundleCreate(options: BundleCreateOptions): Promise<BundleCreateResult> {
  const { file, force } = options;
  const copying = withCopyDefaults(options);
  const content = await gather(options, copying.progress);
  const { description, size } = await createBundle(file, content, { ...copying, force });
  const { version, images, tools } = description;
  return { file, size, version, images, tools };
}

/** Verifies a bundle, pushes its images and unpacks its configuration. */
export async function bundlePush(options: BundlePushOptions): Promise<BundlePushResult> {
  const { file, force } = options;
  const out = options.out ?? (extname(file) ? basename(file, extname(file)) : `${basename(file)}.d`);
  const registry =
    (options.config ?? options.dist) ? (await loadBareSettings(options)).settings.registry : undefined;
  const { description, images } = await pushBundle(file, {
    ...withCopyDefaults(options),
    out,
    force,
    registry,
  });

  const { version, createdBy, input, tools } = description;
  if (createdBy !== manifest.version && input === 'config') {
    options.progress?.warn(
      `cdk8s-knative ${createdBy} made this bundle, and ${manifest.version} may choose other images; use the same version`,
    );
  }
  return { version, images, tools, out, [input]: join(out, input === 'config' ? DEFAULT_CONFIG : 'dist') };
}

async function gather(options: BundleCreateOptions, progress: Progress): Promise<BundleContent> {
  let synthesized: BundleContent['files'] = [];
  const loaded = await loadImages(
    options,
    async (folder) => void (synthesized = await distFiles(folder, manifestPaths(folder, ['extras']))),
  );
  const { settings, config, manifests } = loaded;
  const files = config
    ? [
        ...portableFiles(config, settings.version, manifests),
        ...portableLock(options.config ?? DEFAULT_CONFIG),
      ]
    : synthesized;
  return {
    createdBy: manifest.version,
    input: config ? 'config' : 'dist',
    settings,
    images: imagesToCarry(loaded, progress),
    files,
    tools: await toolsToCarry(loaded, options, progress),
  };
}

/** The images to bundle. Those whose source is the mirror are left out, since this machine may not reach it. */
function imagesToCarry(
  { settings: { registry }, images }: LoadedImages,
  progress: Progress,
): LoadedImages['images'] {
  const carried = images.filter(({ source, target }) => source !== target || !isOnMirror(source, registry));
  const unplaced = carried.filter(({ source, target }) => source === target);
  for (const { source } of images.filter((image) => !carried.includes(image))) {
    progress.info(`${source} is on the mirror already, so it is not carried.`);
  }
  if (unplaced.length > 0) {
    progress.warn(
      `no mirror covers ${unplaced.length} of the images, such as ${unplaced[0]?.source}; add a "*" to registry.mirrors, or give \`bundle push\` a --config that has one`,
    );
  }
  return carried;
}

async function toolsToCarry(
  { settings, onTheWay }: LoadedImages,
  options: BundleCreateOptions,
  progress: Progress,
): Promise<Tool[]> {
  const carried: Tool[] = [];
  for (const tool of toolsFor([], settings, onTheWay, platformOf(options))) {
    if (await isToolCached(tool)) carried.push(tool);
    else if (tool.name === 'istioctl') {
      progress.warn(
        `the install needs istioctl ${tool.version}, which is not in the cache and so not in the bundle; to carry it, first run \`cdk8s-knative tools istioctl\` with the same --from, --os and --arch`,
      );
    }
  }
  return carried;
}
