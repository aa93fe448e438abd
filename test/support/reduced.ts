import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseManifests, toYamlStream } from '../../core/yaml.js';
import { folderWith } from './files.js';
import { noUpstream, upstreamPath } from './upstream.js';

const ANY_OBJECT = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
const texts = new Map<string, string>();

function reduce(document: string) {
  if (!/^kind: CustomResourceDefinition$/m.test(document)) return document;
  const [crd]: any[] = parseManifests(document, 'a CRD');
  for (const version of crd.spec.versions) version.schema = ANY_OBJECT;
  return `\n${toYamlStream([crd])}`;
}

/** The text of a manifest, with CRDs that take any object. */
export const withoutSchemas = (text: string) => text.split(/^---$/m).map(reduce).join('---');

/** The path of a copy of an official file whose CRDs take any object, and so cost the API server far less. */
export function reducedPath(file: string, edit = (text: string) => text) {
  const path = upstreamPath(file);
  // The body of a skipped `describe` runs too.
  if (noUpstream) return path;
  if (!texts.has(file)) texts.set(file, withoutSchemas(readFileSync(path, 'utf8')));
  return join(folderWith({ 'reduced.yaml': edit(texts.get(file)!) }), 'reduced.yaml');
}

/** The reduced manifest of Istio 1.29.2, relabelled as `version`. */
export const reducedIstio = (version = '1.29.2') =>
  reducedPath('net-istio/1.22.0/istio.yaml', (text) => text.replaceAll('1.29.2', version));

/** A folder with a reduced copy of each file of a release, such as `eventing/1.22.2`. */
export function reducedFolder(release: string) {
  const read = (file: string) => withoutSchemas(readFileSync(upstreamPath(release, file), 'utf8'));
  return folderWith(Object.fromEntries(readdirSync(upstreamPath(release)).map((file) => [file, read(file)])));
}
