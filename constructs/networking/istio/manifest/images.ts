import { formatImage, parseImage } from '../../../../core/image.js';
import { isRecord, type Manifest } from '../../../../core/manifest.js';
import { mirrorImage, type MirrorRules } from '../../../../core/mirror.js';
import { editGlobalValues, globalValuesOf, injectorsOf, meshConfigOf, type GlobalValues } from './values.js';
import type { ImageRules, ImageSite } from '../../../base/customize/images.js';

/** The key of `registry.images` for the injected sidecar and its init container. */
export const SIDECAR_KEY = 'istio-proxy';

const LITERAL_IMAGE = /^(?<field>[ -]*image: "?)(?<image>[\w.:/@-]+)(?="?$)/gm;
// Older templates compose hub, name and tag with no branch for a full reference.
const COMPOSED_ONLY = /(?<!\{\{- else \}\}\n *)(?<=^ *)image: "?\{\{ ?\.ProxyImage ?\}\}"?$/gm;

/** The images that Istio's injector puts into pods. */
export const INJECTOR_IMAGES: ImageRules = {
  sites: (objects) => [
    ...sidecarSites(objects),
    ...injectorsOf(objects).flatMap(({ data = {} }) => literalSites(data)),
  ],
  mirrorPrefixes(objects, rules) {
    editGlobalValues(objects, (global) => {
      if (global.hub) global.hub = mirrorHub(global.hub, rules);
    });
  },
};

/** Istio takes a value for a full reference only when it holds a slash. */
export function fullReference(image: string): string {
  const reference = parseImage(image);
  return reference && !image.includes('/') ? formatImage(reference) : image;
}

/** Where the mirror keeps the images below `hub`. */
export function mirrorHub(hub: string, rules: MirrorRules): string {
  const image = mirrorImage(`${hub}/any`, rules);
  return image.slice(0, image.lastIndexOf('/'));
}

function sidecarSites(objects: readonly Manifest[]): ImageSite[] {
  const values = globalValuesOf(objects);
  const proxy = values && proxyImageOf(values, imageTypeOf(objects) ?? values.variant);
  if (!proxy) return [];
  const init = values.proxy_init?.image?.includes('/') ? values.proxy_init.image : proxy;
  const site = (part: 'proxy' | 'proxy_init', image: string): ImageSite => ({
    key: SIDECAR_KEY,
    image,
    write(next) {
      editGlobalValues(objects, (global) => (global[part] = { ...global[part], image: fullReference(next) }));
      if (part === 'proxy') teachFullReferences(objects);
    },
  });
  return [site('proxy', proxy), site('proxy_init', init)];
}

/** The image as istiod composes it: a variant replaces the one that the tag may end in. */
function proxyImageOf({ hub, tag, proxy }: GlobalValues, variant: string | undefined): string | undefined {
  if (proxy?.image?.includes('/')) return proxy.image;
  if (!hub || !tag) return undefined;
  const base = variant ? String(tag).replace(/-(distroless|debug)$/, '') : tag;
  const suffix = variant && variant !== 'default' ? `-${variant}` : '';
  return `${hub}/${proxy?.image || 'proxyv2'}:${base}${suffix}`;
}

function imageTypeOf(objects: readonly Manifest[]): string | undefined {
  const defaults = meshConfigOf(objects)?.defaultConfig;
  if (!isRecord(defaults) || !isRecord(defaults.image)) return undefined;
  return typeof defaults.image.imageType === 'string' ? defaults.image.imageType : '';
}

function teachFullReferences(objects: readonly Manifest[]): void {
  for (const { data } of injectorsOf(objects)) {
    if (!data?.config) continue;
    data.config = data.config.replace(COMPOSED_ONLY, 'image: "{{ .Values.global.proxy.image }}"');
  }
}

/** Images that a template names outright. Templates are not YAML until istiod renders them. */
function literalSites(data: Record<string, string>): ImageSite[] {
  const images = [...(data.config ?? '').matchAll(LITERAL_IMAGE)].map(({ groups }) => groups?.image ?? '');
  return [...new Set(images)]
    .filter((image) => /[:@/]/.test(image) && parseImage(image))
    .map((image) => ({
      image,
      write(next) {
        data.config = (data.config ?? '').replace(LITERAL_IMAGE, (line, field: string, found: string) =>
          found === image ? field + next : line,
        );
      },
    }));
}
