import { formatMegabytes } from '../../io/download/index.js';
import { isOnMirror } from '../../core/mirror.js';
import type { Progress } from '../../core/progress.js';
import manifest from '../../package.json' with { type: 'json' };
import { portableFiles } from '../../synth/portable.js';
import { recordManifests } from '../../synth/third-party/record.js';
import { createBundle, type BundleContent } from '../../installer/offline/bundle/create.js';
import { distFiles } from '../../installer/offline/bundle/dist-files.js';
import { platformOf, toolsFor, type Platform, type Tool } from '../../installer/offline/tools/assets.js';
import { isToolCached } from '../../installer/offline/tools/store.js';
import { copyOptionsOf, type CopyFlags } from '../copying.js';
import { print, printJson } from '../output.js';
import { createProgress } from '../progress.js';
import { loadImages, type ImageFlags, type LoadedImages } from './images.js';

export interface BundleCreateFlags extends ImageFlags, CopyFlags, Partial<Platform> {
  readonly force?: boolean;
}

export async function bundleCreate(file: string, flags: BundleCreateFlags): Promise<void> {
  const progress = createProgress(flags);
  const content = await gather(flags, progress);
  const options = { ...copyOptionsOf(flags, progress), force: flags.force };
  const { description, size } = await createBundle(file, content, options);

  const { version, images, tools } = description;
  const parts = [
    `Knative ${version}`,
    `${images.length} images`,
    ...tools.map((tool) => `${tool.name} ${tool.version}`),
  ];
  if (flags.output === 'json') printJson({ file, size, version, images, tools });
  else print(`Wrote ${file} (${formatMegabytes(size)}): ${parts.join(', ')}.`);
}

async function gather(flags: BundleCreateFlags, progress: Progress): Promise<BundleContent> {
  const { result: loaded, manifests } = await recordManifests(() => loadImages(flags, progress));
  const { settings, config } = loaded;
  const files = config
    ? portableFiles(config, settings.version, manifests)
    : await distFiles(flags.dist ?? '');
  return {
    createdBy: manifest.version,
    input: config ? 'config' : 'dist',
    settings,
    images: imagesToCarry(loaded, progress),
    files,
    tools: await toolsToCarry(loaded, flags, progress),
  };
}

/** All but those that live on the mirror already, which this side may not reach. */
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
  flags: BundleCreateFlags,
  progress: Progress,
): Promise<Tool[]> {
  const carried: Tool[] = [];
  for (const tool of toolsFor([], settings, onTheWay, platformOf(flags))) {
    if (await isToolCached(tool)) carried.push(tool);
    else if (tool.name === 'istioctl') {
      progress.warn(
        `the install needs istioctl ${tool.version}, which is not in the cache and so not in the bundle; to carry it, first run \`cdk8s-knative tools istioctl\` with the same --from, --os and --arch`,
      );
    }
  }
  return carried;
}
