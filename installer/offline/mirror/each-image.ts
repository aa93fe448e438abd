import pMap from 'p-map';
import { CannotRun, ExplainedError, Refused } from '../../../core/errors.js';
import type { Progress } from '../../../core/progress.js';
import { CopyFailed } from '../copier/failure.js';

export interface BatchOptions {
  /** How many images move at once. */
  readonly parallel: number;
  /** Leaves out their signatures, attestations and SBOMs. */
  readonly skipSignatures?: boolean;
  readonly progress: Progress;
  readonly signal?: AbortSignal;
}

interface Failure {
  readonly image: string;
  readonly error: ExplainedError;
}

/**
 * Runs `work` on each image, several at a time, and reports all failures at the end. A failure that
 * would only repeat, such as a wrong password, stops the rest: repeated logins can lock an account.
 */
export async function eachImage<Image extends { readonly source: string }, Result>(
  verb: string,
  images: readonly Image[],
  { parallel, progress, signal }: BatchOptions,
  work: (image: Image) => Promise<Result>,
): Promise<Result[]> {
  const failures: Failure[] = [];
  const attempt = async (image: Image, index: number): Promise<Result[]> => {
    if (signal?.aborted || failures.some(({ error }) => wouldRepeat(error))) return [];
    const shortName = image.source.replace(/(@\w+:\w{12})\w+$/, '$1');
    const title = `[${index + 1}/${images.length}] ${verb} ${shortName}`;
    try {
      return [await progress.step(title, () => work(image))];
    } catch (error) {
      if (!(error instanceof ExplainedError)) throw error;
      failures.push({ image: image.source, error });
      return [];
    }
  };
  const results = (await pMap(images, attempt, { concurrency: parallel })).flat();
  signal?.throwIfAborted();
  if (failures.length > 0) throw summarize(failures, results.length, images.length);
  return results;
}

function wouldRepeat(error: ExplainedError): boolean {
  return error instanceof CopyFailed && error.kind !== 'missing' && error.kind !== 'other';
}

function summarize(failures: readonly Failure[], done: number, total: number): ExplainedError {
  const firstGeneral = failures.find(({ error }) => wouldRepeat(error));
  const shown = failures.filter((failure) => failure === firstGeneral || !wouldRepeat(failure.error));
  const lines = shown.map(({ image, error }) => `  ${image}: ${error.message}`).sort();
  const message = [`${total - done} of ${total} images are not done`, ...lines].join('\n');
  const remedies = new Set(shown.flatMap(({ error }) => error.remedy ?? []));
  const remedy = [...remedies, 'Then run the same command again: it skips what is done.'].join('\n');
  return failures.every(({ error }) => error instanceof Refused)
    ? new Refused(message, remedy)
    : new CannotRun(message, remedy);
}
