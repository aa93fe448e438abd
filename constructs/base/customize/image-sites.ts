import type { Container } from 'kubernetes-types/core/v1.js';
import { parseImage } from '../../../core/image.js';
import { containersOf, groupOf, isKind, isRecord, type Manifest } from '../../../core/manifest.js';
import { mainContainerOf } from '../edit/containers.js';

/** A place where an image is named. */
export interface ImageSite {
  /** The key of `registry.images` that replaces it. */
  readonly key?: string;
  readonly image: string;
  write(image: string): void;
}

const QUEUE_PROXY = 'queue-proxy';
const QUEUE_PROXY_KEYS = ['queue-sidecar-image', 'queueSidecarImage'];
const SOLVER_FLAG = '--acme-http01-solver-image';

/** Istio's injector puts the proxy's image in place of this word. */
const FILLED_BY_INJECTOR = 'auto';

export function imageSitesOf(object: Manifest): ImageSite[] {
  return [
    ...containerSites(object),
    ...queueProxySites(object),
    ...containersOf(object).flatMap((container) => solverSites(container)),
  ];
}

function containerSites(object: Manifest): ImageSite[] {
  const main = mainContainerOf(object);
  // A Job's name changes with each release, and its container's does not.
  const key = isKind(object, 'Job') ? main?.name : object.metadata.name;
  return containersOf(object)
    .filter(({ image }) => image !== FILLED_BY_INJECTOR)
    .flatMap((container) => fieldSite(container, 'image', container === main ? key : undefined));
}

function queueProxySites(object: Manifest): ImageSite[] {
  if (isKind(object, 'ConfigMap') && object.metadata.name === 'config-deployment') {
    return QUEUE_PROXY_KEYS.flatMap((field) => fieldSite(object.data, field, QUEUE_PROXY));
  }
  const isImage = object.kind === 'Image' && groupOf(object) === 'caching.internal.knative.dev';
  return isImage ? fieldSite(object.spec, 'image', object.metadata.name) : [];
}

/** cert-manager starts solver pods from an image that a flag names, or else from its own release's. */
function solverSites(container: Container): ImageSite[] {
  const key = 'cert-manager-acmesolver';
  const args = container.args ?? [];
  const index = args.findLastIndex((arg) => String(arg).split('=')[0] === SOLVER_FLAG);
  if (index >= 0) {
    const isJoined = args[index] !== SOLVER_FLAG;
    const image = isJoined ? args[index]?.slice(SOLVER_FLAG.length + 1) : args[index + 1];
    const write = (next: string): void => {
      if (isJoined) args[index] = `${SOLVER_FLAG}=${next}`;
      else args[index + 1] = next;
    };
    return image ? [{ key, image, write }] : [];
  }
  const controller = parseImage(container.image ?? '');
  if (!controller?.tag || !controller.repository.endsWith('cert-manager-controller')) return [];
  const write = (next: string): void => {
    container.args = [...args, `${SOLVER_FLAG}=${next}`];
  };
  return [{ key, image: `quay.io/jetstack/${key}:${controller.tag}`, write }];
}

function fieldSite(holder: unknown, field: string, key: string | undefined): ImageSite[] {
  if (!isRecord(holder)) return [];
  const image = holder[field];
  if (typeof image !== 'string' || image === '') return [];
  return [{ key, image, write: (next) => (holder[field] = next) }];
}
