import { ExplainedError, orError } from '../../../core/errors.js';
import { isFloating } from '../../../core/image.js';
import { distinctImages, type ImagePair } from '../../../core/mirror.js';
import type { Progress } from '../../../core/progress.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { withCopier, type Copier, type CopierOptions } from '../copier/index.js';

export interface ResolveOptions extends CopierOptions {
  /** What this run has resolved, so that a fleet asks once and gets one answer. */
  readonly digests: Map<string, string>;
}

/** Today's digest of each image whose tag floats. Without such an image it needs no program. */
export async function resolveTags(
  installs: readonly ResolvedSettings[],
  options: ResolveOptions,
): Promise<Record<string, string>> {
  const { digests, progress } = options;
  const floating = distinctImages(installs.flatMap(({ images }) => images)).filter(({ source }) =>
    isFloating(source),
  );
  const keyOf = ({ source, target }: ImagePair): string => `${source} ${target}`;
  const unresolved = floating.filter((image) => !digests.has(keyOf(image)));
  if (unresolved.length > 0) {
    await withCopier({ ...options, caBundle: installs.at(-1)?.registry.caBundle }, async (copier) => {
      for (const image of unresolved)
        digests.set(
          keyOf(image),
          await progress.step(`Resolving ${image.source}`, () => digestOf(image, copier, progress)),
        );
    });
  }
  return Object.fromEntries(floating.map((image) => [image.source, digests.get(keyOf(image)) ?? '']));
}

/** The source has the newest build. With no internet, the mirror's copy is the only one that there is. */
async function digestOf({ source, target }: ImagePair, copier: Copier, progress: Progress): Promise<string> {
  const found = await orError(ExplainedError, copier.digestOf(source));
  if (typeof found === 'string') return found;
  const copy = target === source ? found : await orError(ExplainedError, copier.digestOf(target));
  if (typeof copy !== 'string') throw found;
  progress.warn(
    `${source} is pinned to the mirror's copy, since its own registry did not give it: ${found.message}`,
  );
  return copy;
}
