import type { RegistryConfig } from '../../../config/types.js';
import { parseImage } from '../../../core/image.js';
import { isKind, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { mirrorImage, repositoryOf } from '../../../core/mirror.js';
import type { Draft } from './draft.js';

export interface ImageUse {
  /** Its key in `registry.images`. */
  readonly key: string;
  readonly official: string;
  readonly live: string;
}

export async function describeImages(draft: Draft): Promise<void> {
  const uses = draft.pairs.flatMap(({ modelled, live }) => {
    const [official, pulled] = [imageOf(modelled), imageOf(live)];
    const key = isKind(live, 'ConfigMap') ? 'queue-proxy' : live.metadata.name;
    return official && pulled ? [{ key, official, live: pulled }] : [];
  });
  const { mirrors, images } = inferRegistry(uses);
  for (const key of Object.keys(images)) {
    draft.notes.push(
      `${key} runs another image than the release's; registry.images pins it, so review that before an upgrade`,
    );
  }
  await draft.add({ registry: { mirrors, images, ...draft.config.registry } });
}

/** The fewest rules that give the live names: a general one for each registry, then the exceptions. */
export function inferRegistry(
  uses: readonly ImageUse[],
): Required<Pick<RegistryConfig, 'mirrors' | 'images'>> {
  const mirrors: Record<string, string> = {};
  const images: Record<string, string> = {};
  const copies = uses.filter(isCopy);
  const rules = copies.flatMap((use) => (use.official === use.live ? [] : [prefixRule(use)]));
  const support = ([from, to]: [string, string]): number =>
    rules.filter((rule) => rule[0] === from && rule[1] === to).length;
  for (const [from, to] of rules.toSorted((a, b) => support(b) - support(a))) mirrors[from] ??= to;

  for (const use of uses) {
    const source = copies.includes(use) ? use.official : (images[use.key] = use.live);
    const [from, to] = [repositoryOf(source), repositoryOf(use.live)];
    if (from && to && repositoryOf(mirrorImage(source, { mirrors })) !== to) mirrors[from] = to;
  }
  return { mirrors, images };
}

function imageOf(object: Manifest): string | undefined {
  if (isKind(object, 'ConfigMap')) return object.data?.['queue-sidecar-image'];
  return podTemplateOf(object)?.spec?.containers[0]?.image;
}

function isCopy({ official, live }: ImageUse): boolean {
  const [left, right] = [parseImage(official), parseImage(live)];
  return right !== undefined && left?.digest === right.digest && left?.tag === right.tag;
}

/** What differs between the two names, once the path that they end in is taken off. */
function prefixRule({ official, live }: ImageUse): [string, string] {
  const [from, to] = [repositoryOf(official)?.split('/') ?? [], repositoryOf(live)?.split('/') ?? []];
  while (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  return [from.join('/'), to.join('/')];
}
