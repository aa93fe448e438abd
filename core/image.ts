/** A container image reference, taken apart as container runtimes do. */
export interface ImageReference {
  /** Host and port; `docker.io` for a short name. */
  readonly registry: string;
  /** The path within the registry; `library/nginx` for `nginx`. */
  readonly repository: string;
  readonly tag?: string;
  readonly digest?: string;
}

export const DOCKER_HUB = 'docker.io';
const DOCKER_HUB_ALIASES = ['index.docker.io', 'registry-1.docker.io'];

const HOST = /^(?:[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\])(?::\d{1,5})?$/i;
const SEGMENT = /^[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*$/;
const REFERENCE = /^(?<name>[^@]+?)(?::(?<tag>\w[\w.-]{0,127}))?(?:@(?<digest>[a-z0-9]+:[0-9a-f]{32,}))?$/;

/** Undefined when the text is not an image reference. */
export function parseImage(text: string): ImageReference | undefined {
  const { name, tag, digest } = REFERENCE.exec(text)?.groups ?? {};
  if (!name) return undefined;
  const [first = '', ...rest] = name.split('/');
  const hasHost = rest.length > 0 && looksLikeHost(first);
  const registry = hasHost ? canonicalHost(first) : DOCKER_HUB;
  const segments = hasHost ? rest : [first, ...rest];
  if (!HOST.test(registry) || !segments.every((segment) => SEGMENT.test(segment))) return undefined;
  if (registry === DOCKER_HUB && segments.length === 1) segments.unshift('library');
  return { registry, repository: segments.join('/'), ...(tag && { tag }), ...(digest && { digest }) };
}

export function formatImage({ registry, repository, tag, digest }: ImageReference): string {
  return `${registry}/${repository}${tag ? `:${tag}` : ''}${digest ? `@${digest}` : ''}`;
}

/**
 * A registry with an optional path, as `host[:port][/path]`. A scheme and a trailing slash are dropped.
 * Undefined when the text is not one, or when runtimes would take its host for a Docker Hub account.
 */
export function parseRegistryPrefix(text: string): string | undefined {
  const [host = '', ...path] = text
    .trim()
    .replace(/^https?:\/\//i, '')
    .replace(/\/+$/, '')
    .split('/');
  const isValid = looksLikeHost(host) && HOST.test(host) && path.every((segment) => SEGMENT.test(segment));
  return isValid ? [canonicalHost(host), ...path].join('/') : undefined;
}

function looksLikeHost(segment: string): boolean {
  return /[.:]/.test(segment) || segment === 'localhost';
}

function canonicalHost(host: string): string {
  const lowered = host.toLowerCase();
  return DOCKER_HUB_ALIASES.includes(lowered) ? DOCKER_HUB : lowered;
}

/** The image that `smoke` deploys: Knative's own sample, which answers HTTP on the port that Knative gives it. */
export const SMOKE_IMAGE = 'ghcr.io/knative/helloworld-go:latest';

/** Only a digest, or a tag with a full version or a commit, names one build. */
export function isFloating(image: string): boolean {
  const { tag = 'latest', digest } = parseImage(image) ?? {};
  return !digest && (tag.includes('latest') || !/\d+\.\d+\.\d+|[0-9a-f]{7,}/.test(tag));
}
