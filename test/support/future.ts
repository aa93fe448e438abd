import { readFileSync } from 'node:fs';
import { FILE_FACTS, RELEASE_FILES } from '../../releases/files/index.js';
import { upstreamPath } from './upstream.js';

const EVENTING_FILES = Object.keys(FILE_FACTS).filter(
  (file) => !Object.values(RELEASE_FILES).flat().includes(file),
);

/** The key `releaseFiles` for `futureFiles`. */
export const FUTURE_SOURCE = 'releaseFiles: {source: "./{component}/{version}/{file}"}';

/** The official files of 1.23.0 as those of a later release, by their path below `FUTURE_SOURCE`. */
export function futureFiles(version: string, ...components: string[]): Record<string, string> {
  const entries = components.flatMap((component) =>
    ((RELEASE_FILES as any)[component] ?? EVENTING_FILES).map((file: string) => [
      `${component}/${version}/${file}`,
      readFileSync(upstreamPath(component, '1.23.0', file), 'utf8').replaceAll('"1.23.0"', `"${version}"`),
    ]),
  );
  return Object.fromEntries(entries);
}
