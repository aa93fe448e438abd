import { parseImage } from '../../../core/image.js';
import {
  containersOf,
  isKind,
  isWebhookConfiguration,
  keyOf,
  ofKind,
  type Manifest,
} from '../../../core/manifest.js';
import { invalidAt, InvalidConfiguration, type Problem } from '../../../core/problem.js';
import { contentFault } from '../../../core/release-files.js';
import { DEFAULT_NAMESPACE } from '../../../core/settings.js';
import type { PublishedComponent } from '../../../releases/files/index.js';
import { fieldSite, type ImageRules, type ImageSite } from '../customize/images.js';
import type { ManifestReader } from '../customize/props.js';
import { prepareManifest } from '../third-party/prepare.js';

/** The part of an unknown release's files that one construct holds. */
export interface FileSelection {
  /** Default: all of its component's. */
  readonly files?: readonly string[];
  /** Default: every object of those. */
  readonly select?: (object: Manifest) => boolean;
}

export function filesNotGiven(name: string, release: string): Omit<Problem, 'path'> {
  return {
    message: `${name} ${release} is not a release that we know, and constructs cannot read its files`,
    remedy: 'give their objects through readManifest',
  };
}

/** A release's objects from its files, as our model would give them: docs/releases.md lists what is left out. */
export function objectsFromFiles(
  request: { name: PublishedComponent; release: string; files: readonly string[] },
  readManifest: ManifestReader | undefined,
  select: (object: Manifest) => boolean = () => true,
): Manifest[] {
  const { name, release, files } = request;
  const published = readManifest?.(request);
  if (!published) throw new InvalidConfiguration([{ path: ['version'], ...filesNotGiven(name, release) }]);
  const fault = contentFault(published, release, files);
  if (fault) {
    throw invalidAt(
      ['releaseFiles'],
      `what was given for ${name} ${release} ${fault}`,
      `give the whole of ${files.join(', ')}, as that release published them`,
    );
  }
  // Two files hold each CRD, and copying one is slow.
  const distinct = new Map(
    published.filter(select).map((object) => [keyOf(object) + (object.metadata.generateName ?? ''), object]),
  );
  const objects = prepareManifest([...distinct.values()], DEFAULT_NAMESPACE);
  for (const object of objects) {
    if (isKind(object, 'Job')) object.metadata.name += `-${release.replaceAll('.', '-')}`;
    dropExample(object);
    // Knative's own webhooks write their rules when they start.
    for (const webhook of isWebhookConfiguration(object) ? (object.webhooks ?? []) : [])
      if (webhook.name.endsWith('.knative.dev')) delete webhook.rules;
  }
  return objects;
}

function dropExample(object: Manifest): void {
  if (!isKind(object, 'ConfigMap')) return;
  const { data = {}, metadata } = object;
  delete data._example;
  delete metadata.annotations?.['knative.dev/example-checksum'];
  if (Object.keys(data).length === 0) delete object.data;
  if (Object.keys(metadata.annotations ?? {}).length === 0) delete metadata.annotations;
}

/** `known`, and the images that a release may come to name in a variable, an argument or a ConfigMap. */
export function withNamedImages(known: ImageRules | undefined): ImageRules {
  return {
    sites(objects) {
      const sites = known?.sites(objects) ?? [];
      const others = namedImages(objects).filter(({ key }) => !/^queue-?sidecar-?image$/i.test(key ?? ''));
      return [...sites, ...others];
    },
  };
}

function namedImages(objects: readonly Manifest[]): ImageSite[] {
  const containers = objects.flatMap(containersOf);
  const sites = [
    ...containers.flatMap(({ env = [] }) =>
      env.flatMap((variable) =>
        fieldSite(variable, 'value', variable.name.toLowerCase().replaceAll('_', '-')),
      ),
    ),
    ...ofKind(objects, 'ConfigMap').flatMap(({ data = {} }) =>
      Object.keys(data).flatMap((key) => fieldSite(data, key, key)),
    ),
    ...containers.flatMap(({ args = [] }) =>
      args.map((arg, index): ImageSite => {
        const flag = /^-[\w-]+=/.exec(arg)?.[0] ?? '';
        const key = flag.replace(/^-+|=$/g, '') || undefined;
        return { key, image: arg.slice(flag.length), write: (image) => (args[index] = flag + image) };
      }),
    ),
  ];
  return sites.filter(({ key = '', image }) => {
    const reference = image.includes('/') ? parseImage(image) : undefined;
    return reference && (reference.digest ?? /image$/i.test(key));
  });
}
