import { createHash } from 'node:crypto';
import { formatImage, parseImage, parseRegistryPrefix } from './image.js';

export const EVERY_OTHER_REGISTRY = '*';

export interface MirrorRules {
  readonly mirrors?: Readonly<Record<string, string>>;
  readonly flatten?: boolean;
}

export interface MirrorRule {
  /** A registry prefix, or `*`. */
  readonly from: string;
  readonly to: string;
}

/** Where an image comes from, and where the mirror holds it. They are equal when no rule applies. */
export interface ImagePair {
  readonly source: string;
  readonly target: string;
}

/** The rules in canonical spelling, longest prefix first and `*` last. */
export function mirrorRulesOf({ mirrors = {} }: MirrorRules): MirrorRule[] {
  const weight = (rule: MirrorRule): number => (rule.from === EVERY_OTHER_REGISTRY ? 0 : rule.from.length);
  return Object.entries(mirrors)
    .map(([from, to]) => ({ from: parseRegistryPrefix(from) ?? from, to: parseRegistryPrefix(to) ?? to }))
    .sort((a, b) => weight(b) - weight(a) || (a.from < b.from ? -1 : 1));
}

/** The rule that rewrites `image`, if any. */
export function ruleFor(image: string, rules: MirrorRules): MirrorRule | undefined {
  const name = repositoryOf(image);
  if (!name) return undefined;
  const all = mirrorRulesOf(rules);
  const rule = all.find(({ from }) => from === EVERY_OTHER_REGISTRY || isUnder(name, from));
  if (!rule) return undefined;
  // An image that is on a mirror already stays there, unless a rule names that mirror or a part of it.
  const isSettled =
    rule.from === rule.to || all.some(({ to }) => isUnder(name, to) && to.length > rule.from.length);
  return isSettled ? undefined : rule;
}

/** The name of `image` on its mirror, with tag and digest kept. Text that no rule covers comes back as it is. */
export function mirrorImage(image: string, rules: MirrorRules): string {
  const reference = parseImage(image);
  const rule = ruleFor(image, rules);
  if (!reference || !rule) return image;

  const name = `${reference.registry}/${reference.repository}`;
  const prefix = rule.from === EVERY_OTHER_REGISTRY ? reference.registry : rule.from;
  const rest = name.slice(prefix.length);
  const [registry = '', ...path] = `${rule.to}${rules.flatten && rest ? `/${flatName(name)}` : rest}`.split(
    '/',
  );
  // A rule from a whole repository to a bare host leaves no path, so the image keeps its last segment.
  const repository = path.join('/') || lastSegment(name);
  return formatImage({ ...reference, registry, repository });
}

export function isOnMirror(image: string, rules: MirrorRules): boolean {
  const name = repositoryOf(image);
  return name !== undefined && mirrorRulesOf(rules).some(({ to }) => isUnder(name, to));
}

/** Pairs of different repositories that the rules send to the same one. */
export function findCollisions(images: readonly ImagePair[]): [ImagePair, ImagePair][] {
  const firstByTarget = new Map<string | undefined, ImagePair>();
  const collisions: [ImagePair, ImagePair][] = [];
  for (const image of images.filter(({ source, target }) => source !== target)) {
    const first = firstByTarget.get(repositoryOf(image.target));
    if (!first) firstByTarget.set(repositoryOf(image.target), image);
    else if (repositoryOf(first.source) !== repositoryOf(image.source)) collisions.push([first, image]);
  }
  return collisions;
}

/** `registry/path` of an image, without tag or digest. */
export function repositoryOf(image: string): string | undefined {
  const reference = parseImage(image);
  return reference && `${reference.registry}/${reference.repository}`;
}

// Many images end in `controller` or `webhook`, so the hash of the whole name keeps them apart.
function flatName(name: string): string {
  return `${lastSegment(name)}-${createHash('sha256').update(name).digest('hex').slice(0, 10)}`;
}

function lastSegment(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

function isUnder(name: string, prefix: string): boolean {
  return name === prefix || name.startsWith(`${prefix}/`);
}

/** Each source once, sorted. */
export function distinctImages(pairs: readonly ImagePair[]): ImagePair[] {
  return [...new Map(pairs.map(({ source, target }) => [source, { source, target }])).values()].sort(
    (a, b) => (a.source < b.source ? -1 : 1),
  );
}
