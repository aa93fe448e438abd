import { isKind, isRecord, nameOf, type Manifest } from '../../../core/manifest.js';
import { invalidAt, type KeyPath } from '../../../core/problem.js';

/** A namespace of the official files, and the one that the setting at `path` puts in its place. */
export interface NamespaceMove {
  readonly from: string;
  readonly to: string;
  readonly path: KeyPath;
}

/** Where a namespace's name stands for something else, such as the value of a label. */
const NOT_REFERENCES = /^(labels|matchLabels|matchExpressions|selector|name|versions|image)$/;

/** Moves objects and all their references to other namespaces, in place. It refuses a mention that it cannot place. */
export function moveNamespaces(objects: readonly Manifest[], all: readonly NamespaceMove[]): void {
  const moves = all.filter(({ from, to }) => from !== to);
  if (moves.length === 0) return;
  const targetOf = (name: string): string => moves.find(({ from }) => from === name)?.to ?? name;
  const mention = new RegExp(
    `(?<![\\w-])([\\w-]+\\.)?(${moves.map(({ from }) => from).join('|')})(?![\\w-])`,
    'g',
  );

  function visit(holder: unknown, object: Manifest): void {
    if (!isRecord(holder) && !Array.isArray(holder)) return;
    const fields = holder as Record<string, unknown>;
    for (const [key, value] of Object.entries(fields)) {
      if (NOT_REFERENCES.test(key)) continue;
      if (typeof value !== 'string') visit(value, object);
      else if (/namespace$/i.test(key === 'value' ? String(fields.name) : key)) fields[key] = targetOf(value);
      else fields[key] = movedHosts(value, object);
    }
  }

  function movedHosts(text: string, object: Manifest): string {
    return text.replace(mention, (_, service: string | undefined, name: string) => {
      if (service) return service + targetOf(name);
      throw invalidAt(
        moves.find(({ from }) => from === name)?.path ?? [],
        `in this release, ${nameOf(object)} names ${name} in a way that we do not know how to change`,
        `keep the namespace ${name}, or change it in a copy of the release's file`,
      );
    });
  }

  for (const object of objects) {
    visit(object, object);
    if (isKind(object, 'Namespace')) object.metadata.name = targetOf(object.metadata.name);
  }
}
