import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { CannotRun } from '../../core/errors.js';
import { parseImage } from '../../core/image.js';
import { containersOf, ofKind, type Manifest } from '../../core/manifest.js';
import { parseManifests } from '../../core/yaml.js';
import type { Records, ReleaseRecord } from '../../releases/types.js';
import { RECORDS } from '../../releases/catalog.js';
import { compareVersions } from '../../releases/version.js';
import type { OfficialRelease } from './folder.js';

const RECORDS_FILE = new URL('../../releases/records.json', import.meta.url);

/** The facts that a release's files state. */
export function recordOf({ objects, istioManifest }: OfficialRelease): ReleaseRecord {
  return { images: imagesIn(objects), ...(istioManifest && { istio: istioIn(istioManifest) }) };
}

/** Adds a release to the records, or renews its entry. A fact that its folder lacks is kept. */
export function saveRecord(release: OfficialRelease): ReleaseRecord {
  const records = JSON.parse(readFileSync(RECORDS_FILE, 'utf8')) as Records;
  const known = records[release.component];
  const record = { ...known[release.version], ...recordOf(release) };
  const entries = Object.entries({ ...known, [release.version]: record });
  entries.sort(([left], [right]) => compareVersions(left, right));
  const updated = { ...records, [release.component]: Object.fromEntries(entries) };
  writeFileSync(RECORDS_FILE, `${JSON.stringify(updated, undefined, 2)}\n`);
  // The descriptors have loaded the records already.
  Object.assign(RECORDS, updated);
  return record;
}

function imagesIn(objects: readonly Manifest[]): Record<string, string> {
  const references = [
    ...objects.flatMap(containersOf).flatMap(({ image }) => image ?? []),
    ...ofKind(objects, 'ConfigMap').flatMap(({ data }) => data?.['queue-sidecar-image'] ?? []),
  ];
  const entries = references.map((reference) => [programOf(reference), reference] as const);
  return Object.fromEntries(entries.sort(([left], [right]) => (left < right ? -1 : 1)));
}

function programOf(reference: string): string {
  const program = parseImage(reference)?.repository.split('/').at(-1);
  if (program) return program;
  throw new CannotRun(`"${reference}" is not an image reference`, 'Use the published files, not the source.');
}

function istioIn(manifest: Buffer): NonNullable<ReleaseRecord['istio']> {
  const pilot = imagesIn(parseManifests(manifest.toString(), 'istio.yaml')).pilot ?? '';
  const [version] = /^\d+\.\d+\.\d+/.exec(parseImage(pilot)?.tag ?? '') ?? [];
  if (version) return { version, sha256: createHash('sha256').update(manifest).digest('hex') };
  throw new CannotRun(
    "istio.yaml has no pilot image whose tag gives Istio's version",
    'Use the istio.yaml that the net-istio release publishes.',
  );
}
