import { InvalidConfiguration, type KeyPath } from '../core/problem.js';
import { plainValue } from '../core/yaml-read.js';

/** Where something was written. */
export interface Origin {
  readonly file: string;
  readonly line: number;
}

/** A scalar keeps its text, so that the schema and not YAML decides that `1.20` is a version. */
export interface Scalar extends Origin {
  readonly kind: 'scalar';
  readonly text: string;
  readonly isQuoted: boolean;
}

export interface List extends Origin {
  readonly kind: 'list';
  readonly items: readonly Tree[];
}

export interface Entry extends Origin {
  readonly value: Tree;
}

export interface Mapping extends Origin {
  readonly kind: 'map';
  readonly entries: ReadonlyMap<string, Entry>;
}

/** A YAML document in which every part knows its origin. */
export type Tree = Scalar | List | Mapping;

export function locationOf({ file, line }: Origin): string {
  return `${file}:${line}`;
}

export function isNull(tree: Tree): boolean {
  return tree.kind === 'scalar' && !tree.isQuoted && /^(|~|null|Null|NULL)$/.test(tree.text);
}

/** `over` on top of `base`: maps merge, null removes, and anything else replaces. */
export function mergeTrees(base: Mapping, over: Mapping, path: KeyPath = []): Mapping {
  const entries = new Map(base.entries);
  for (const [key, entry] of over.entries) {
    const below = entries.get(key)?.value;
    if (
      below &&
      !isNull(below) &&
      entry.value.kind === 'scalar' &&
      isNull(entry.value) &&
      entry.value.text === ''
    ) {
      // Most often this is a heading whose lines were commented out.
      const message = `this key has no value, and would remove the one from ${locationOf(below)}`;
      const remedy = 'write "null" after it to remove that, or delete this line to keep it';
      throw new InvalidConfiguration([
        { location: locationOf(entry), path: [...path, key], message, remedy },
      ]);
    }
    if (isNull(entry.value)) entries.delete(key);
    // A single patch or manifest is a list of one, so it replaces the base's list and keeps its nulls.
    else if (entry.value.kind !== 'map' || ['patches', 'manifests'].includes(key)) entries.set(key, entry);
    else {
      const start = below?.kind === 'map' ? below : { ...entry.value, entries: new Map() };
      entries.set(key, { ...entry, value: mergeTrees(start, entry.value, [...path, key]) });
    }
  }
  return { ...over, entries };
}

/** The plain data, typed as kubectl would type it. */
export function dataOf(tree: Tree): unknown {
  if (tree.kind === 'scalar') return tree.isQuoted ? tree.text : plainValue(tree.text);
  if (tree.kind === 'list') return tree.items.map(dataOf);
  return Object.fromEntries([...tree.entries].map(([key, { value }]) => [key, dataOf(value)]));
}
