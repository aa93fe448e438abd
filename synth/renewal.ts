import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CannotRun, ExplainedError } from '../core/errors.js';
import { parseChecksums } from '../io/checksum.js';
import { downloadBytes, DownloadFailed, isUrl } from '../io/download/index.js';
import { readTextFile } from '../io/text-file.js';

const LIST = 'checksums.txt';

/** One run of `lock`, which takes each file from its source again, and holds it to its publisher's checksum. */
export class Renewal {
  /** The cache's names of what this run has downloaded. */
  readonly downloaded = new Set<string>();
  private readonly lists = new Map<string, ReadonlyMap<string, string>>();

  /** What the `checksums.txt` beside a file has for its published name, if there is one. */
  async listedChecksum(location: string, name: string, signal?: AbortSignal): Promise<string | undefined> {
    const place = isUrl(location)
      ? new URL(LIST + new URL(location).search, location).href
      : join(dirname(location), LIST);
    const list = this.lists.get(place) ?? parseChecksums(await readList(place, signal));
    this.lists.set(place, list);
    return list.get(name);
  }
}

async function readList(place: string, signal?: AbortSignal): Promise<string> {
  try {
    if (isUrl(place)) return (await downloadBytes(place, { signal })).toString().replaceAll('\r', '');
    return existsSync(place) ? readTextFile(place) : '';
  } catch (error) {
    // An object store answers 403 for a name that it does not have, and a signed URL fits one name only.
    if (error instanceof DownloadFailed && [400, 401, 403, 404].includes(error.status ?? 0)) return '';
    if (isUrl(place) || !(error instanceof ExplainedError)) throw error;
    throw new CannotRun(`${place}: ${error.message}`, error.remedy);
  }
}
