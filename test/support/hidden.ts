import { RECORDS } from '../../releases/catalog.js';
import { RELEASE_FILES } from '../../releases/files/index.js';
import { atLeast } from '../../releases/version.js';
import { upstreamPath } from './upstream.js';

/** The key `releaseFiles`, with the official files. */
export const OFFICIAL_FILES = { source: upstreamPath('{component}/{version}/{file}') };

/** Runs `work` while the product knows no release of Serving or of a networking layer from `version` on. */
export async function withHidden<Result>(version: string, work: () => Result | Promise<Result>) {
  const records: any = RECORDS;
  const all = { ...records };
  for (const component of Object.keys(RELEASE_FILES)) {
    const earlier = Object.entries(all[component]).filter(([release]) => !atLeast(release, version));
    records[component] = Object.fromEntries(earlier);
  }
  try {
    return await work();
  } finally {
    Object.assign(records, all);
  }
}
