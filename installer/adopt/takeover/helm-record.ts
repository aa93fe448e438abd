import { gunzipSync, gzipSync } from 'node:zlib';
import { CannotRun } from '../../../core/errors.js';
import { isRecord, nameOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import { parseJson } from '../../../core/text.js';
import { parseManifests, toYaml } from '../../../core/yaml.js';

const GZIP = Buffer.from([0x1f, 0x8b]);

export interface Hook {
  readonly name: string;
  readonly manifest: string;
  readonly events?: readonly string[];
}

/** One revision of a release, as Helm 3 and 4 store it. Every other field is passed through. */
export interface Revision {
  readonly version: number;
  readonly info?: { readonly status?: string };
  /** What `helm uninstall` deletes, and what `helm upgrade` and `rollback` compare with. */
  readonly manifest?: string;
  readonly hooks?: readonly Hook[] | null;
}

/** From a Secret or a ConfigMap: JSON, in gzip, in base64, and in a Secret in base64 once more. */
export function revisionIn(record: Manifest): Revision {
  const stored = isRecord(record.data) ? String(record.data.release) : '';
  const text = record.kind === 'Secret' ? Buffer.from(stored, 'base64').toString() : stored;
  const revision = parseJson(unzipped(Buffer.from(text, 'base64')));
  if (isRecord(revision) && typeof revision.version === 'number') return revision as unknown as Revision;
  throw new CannotRun(
    `${nameOf(record)} is not a Helm release that can be read`,
    'If `helm history` cannot read it either, delete that record.',
  );
}

function unzipped(bytes: Buffer): string {
  try {
    return (bytes.subarray(0, GZIP.length).equals(GZIP) ? gunzipSync(bytes) : bytes).toString();
  } catch {
    return '';
  }
}

export function withRevision(record: Manifest, revision: Revision): Manifest {
  const text = gzipSync(JSON.stringify(revision)).toString('base64');
  const release = record.kind === 'Secret' ? Buffer.from(text).toString('base64') : text;
  return { ...record, data: { ...(record.data as object), release } };
}

/** Parts a manifest into the objects that are taken and the text of the others, which stays as it was written. */
export function partManifest(
  manifest: string,
  source: string,
  isTaken: (object: ObjectRef) => boolean,
): { taken: Manifest[]; others: Manifest[]; text: string } {
  const documents = manifest.split(/^(?=---)/m).map((text) => {
    // Helm takes a separator with the next document on its line.
    const objects = parseManifests(text.replace(/^---/, ''), source);
    const others = objects.filter((object) => !isTaken(object));
    const rest =
      others.length === objects.length ? text : others.map((each) => `---\n${toYaml(each)}`).join('');
    return { taken: objects.filter(isTaken), others, text: rest };
  });
  return {
    taken: documents.flatMap(({ taken }) => taken),
    others: documents.flatMap(({ others }) => others),
    text: documents.map(({ text }) => text).join(''),
  };
}
