import { FILE_FACTS } from '../releases/files/index.js';
import { bareVersion } from '../releases/version.js';
import { valueAt } from './field-path.js';
import type { Manifest } from './manifest.js';
import { VERSION_LABEL } from './markers.js';

/** An object's name, or for a Job that has none, the stem of its `generateName`. */
function titleOf({ kind, metadata: { name, generateName = '' } }: Manifest): string {
  return `${kind} ${name || generateName.replace(/-+$/, '')}`;
}

/** Why `objects` are not those of a release's `files`, if they are not. It completes "the file …". */
export function contentFault(
  objects: readonly Manifest[],
  release: string,
  files: readonly string[],
): string | undefined {
  const labelOf = ({ metadata }: Manifest): string =>
    bareVersion(String(metadata.labels?.[VERSION_LABEL] ?? ''));
  // Eventing's ConfigMaps of images come from other projects, and have their releases.
  const stray = objects.find(
    (object) => object.kind !== 'ConfigMap' && ![release, ''].includes(labelOf(object)),
  );
  if (stray) return `is of another release: its ${titleOf(stray)} is labelled ${labelOf(stray)}`;
  const titles = new Set(objects.map(titleOf));
  for (const file of files) {
    const missing = FILE_FACTS[file]?.needs.find((title) => !titles.has(title));
    if (missing) return `is cut short, or of another component: it lacks the ${missing} of ${file}`;
  }
  return objects.some(labelOf) ? undefined : `names no release in the label ${VERSION_LABEL}`;
}

/**
 * Why a file seems to be cut short, if it does. A published file ends with `---`. One that a tool has written
 * again may not, and must then reach as far as the newest known release's does.
 */
export function endingFault(text: string, objects: readonly Manifest[], file: string): string | undefined {
  const facts = FILE_FACTS[file];
  if (!facts || text.trimEnd().endsWith('\n---')) return undefined;
  if (!text.endsWith('\n')) return 'is cut short: it ends within a line';
  const [title, ...path] = facts.last;
  const last = objects.find((object) => titleOf(object) === title);
  if (valueAt(last, path) ?? false) return undefined;
  return `is cut short: it ends before the end of ${title}, and not with the line "---"`;
}
