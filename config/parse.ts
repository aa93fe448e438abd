import type { State } from 'js-yaml-4';
import { InvalidConfiguration, type KeyPath, type Problem } from '../core/problem.js';
import { shellWord } from '../core/text.js';
import { InvalidYaml, loadDocuments, schemaOf } from '../core/yaml-read.js';
import { isNull, locationOf, type Entry, type Mapping, type Origin, type Tree } from './tree.js';

export interface ParsedFile {
  readonly tree: Mapping;
  readonly problems: readonly Problem[];
}

/** Text without quotes, whose type the schema decides. */
class Unquoted {
  constructor(readonly text: string) {}

  /** With these two, the parser takes it for a key. */
  readonly [Symbol.toStringTag] = 'Unquoted';
  toString(): string {
    return this.text;
  }
}

/** A node that the parser has finished. */
interface Seen {
  readonly value: unknown;
  readonly line: number;
  readonly isKey: boolean;
}

/** Reads YAML or JSON into a tree. Throws when nothing can be made of the text. */
export function parseFile(text: string, file: string): ParsedFile {
  const problems: Problem[] = [];
  const { documents, childrenOf } = load(text, file);

  function treeOf(value: unknown, line: number, path: KeyPath): Tree {
    const origin = { file, line };
    if (value instanceof Unquoted || typeof value !== 'object' || value === null) {
      const text = (value as Unquoted | string | null | undefined)?.toString() ?? '';
      return { ...origin, kind: 'scalar', text, isQuoted: typeof value === 'string' };
    }
    const children = childrenOf.get(value) ?? [];
    if (Array.isArray(value)) {
      const items = value.map((item, index) => treeOf(item, children[index]?.line ?? line, [...path, index]));
      return { ...origin, kind: 'list', items };
    }
    const lines = keyLines(children, path);
    const entries = Object.entries(value).map(([key, member]): [string, Entry] => {
      const own = lines.get(key) ?? lines.get('<<') ?? line;
      return [key, { file, line: own, value: treeOf(member, own, [...path, key]) }];
    });
    return { ...origin, kind: 'map', entries: new Map(entries) };
  }

  function keyLines(children: readonly Seen[], path: KeyPath): Map<string, number> {
    const lines = new Map<string, number>();
    for (const { value, line } of children.filter(({ isKey }) => isKey)) {
      const key = String(value);
      if (lines.has(key) && key !== '<<') {
        const message = `duplicate key: it is repeated from line ${lines.get(key)}`;
        const location = locationOf({ file, line });
        problems.push({ location, path: [...path, key], message, remedy: 'join the two, or remove one' });
      }
      lines.set(key, line);
    }
    return lines;
  }

  const trees = documents.map(({ value, line }) => treeOf(value, line, [])).filter((tree) => !isNull(tree));
  return { tree: onlyMap(trees, file), problems };
}

/** The documents, and for each map and list the nodes that were written in it. */
function load(text: string, file: string): { documents: Seen[]; childrenOf: Map<unknown, Seen[]> } {
  const documents: Seen[] = [];
  const childrenOf = new Map<unknown, Seen[]>();
  const open = [{ line: 1, children: documents }];

  function listener(event: 'open' | 'close', { line, input, position, result }: State): void {
    if (event === 'open') return void open.push({ line: line + 1, children: [] });
    const node = open.pop() ?? { line: 1, children: [] };
    // An alias gives the same object again.
    if (!childrenOf.has(result)) childrenOf.set(result, node.children);
    const isKey = /^[ \t]*:/.test(input.slice(position, position + 80));
    open.at(-1)?.children.push({ value: result, line: isKey ? line + 1 : node.line, isKey });
  }

  try {
    loadDocuments(text, file, { schema: schemaOf((word) => new Unquoted(word)), listener });
    return { documents, childrenOf };
  } catch (error) {
    if (!(error instanceof InvalidYaml)) throw error;
    throw refusal({ file, line: error.line }, error.reason, error.remedy ?? '');
  }
}

function onlyMap(documents: readonly Tree[], file: string): Mapping {
  const operator = documents.find(isOperatorObject);
  if (operator) {
    const remedy = `translate it with \`cdk8s-knative init --from-file ${shellWord(file)}\``;
    throw refusal(operator, "this is the Knative Operator's object, not a configuration", remedy);
  }
  const [tree = { file, line: 1, kind: 'map', entries: new Map() }, second] = documents;
  if (second) {
    const remedy = 'keep one configuration in a file, and join files with "extends"';
    throw refusal(second, 'a second YAML document starts here', remedy);
  }
  if (tree.kind === 'map') return tree;
  throw refusal(tree, 'a configuration is a map of keys', 'start with a line such as "version: 1.22"');
}

/** True for a KnativeServing or a KnativeEventing, also inside a List as kubectl prints one. */
function isOperatorObject(tree: Tree): boolean {
  if (tree.kind !== 'map') return false;
  const [kind, items] = ['kind', 'items'].map((key) => tree.entries.get(key)?.value);
  if (items?.kind === 'list') return items.items.some(isOperatorObject);
  return kind?.kind === 'scalar' && /^Knative(Serving|Eventing)$/.test(kind.text);
}

function refusal(origin: Origin, message: string, remedy: string): InvalidConfiguration {
  return new InvalidConfiguration([{ location: locationOf(origin), path: [], message, remedy }]);
}
