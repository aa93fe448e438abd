import { stat } from 'node:fs/promises';
import { CannotRun, ExplainedError, Refused } from '../../../core/errors.js';
import type { Progress } from '../../../core/progress.js';
import { readArchive } from './archive.js';
import { DESCRIPTION_FILE, parseDescription } from './format.js';

/** Lets a new bundle replace an earlier one of the same release, and anything else only by force. */
export async function checkDestination(
  file: string,
  version: string,
  { force, progress }: { readonly force?: boolean; readonly progress: Progress },
): Promise<void> {
  if (!(await stat(file)).isFile()) {
    throw new CannotRun(`${file} is a folder or a device`, 'Name the file to write, such as knative.tar.');
  }
  const earlier = await releaseOf(file);
  if (earlier === version || force) return progress.info(`${file} exists, and will be replaced.`);
  throw new Refused(
    `${file} already exists, and is ${earlier ? `a bundle of Knative ${earlier}` : 'not a bundle'}`,
    'Name another file, or add --force to replace it.',
  );
}

async function releaseOf(file: string): Promise<string | undefined> {
  try {
    for await (const entry of readArchive(file)) {
      if (entry.path !== DESCRIPTION_FILE) break;
      const chunks: Buffer[] = [];
      for await (const chunk of entry.chunks()) chunks.push(Buffer.from(chunk));
      return parseDescription(Buffer.concat(chunks).toString()).version;
    }
  } catch (error) {
    if (!(error instanceof ExplainedError)) throw error;
  }
  return undefined;
}
