import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from './files.js';
import { upstreamPath } from './upstream.js';

const SCHEMA = /^( +)"?openAPIV3Schema"?:\n(?:\1 .*\n|\n)+/gm;
const ANY_OBJECT = '{type: object, x-kubernetes-preserve-unknown-fields: true}';

/** A manifest whose CRDs take any object. Their schemas are most of what an official file costs the API server. */
export const withoutSchemas = (text: string) => text.replace(SCHEMA, `$1openAPIV3Schema: ${ANY_OBJECT}\n`);

/** A folder with such copies of a release's official files. */
export function schemalessFolder(component: string, version: string) {
  const read = (file: string) => withoutSchemas(readFileSync(upstreamPath(component, version, file), 'utf8'));
  const files = readdirSync(upstreamPath(component, version));
  return folderWith(Object.fromEntries(files.map((file) => [file, read(file)])));
}

export const schemalessPath = (component: string, version: string, file: string) =>
  join(schemalessFolder(component, version), file);
