import {
  EVENT_ID,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
  type Event,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import { InvalidConfiguration, type KeyPath, type Problem } from '../core/problem.js';
import { parseLeniently } from '../core/yaml.js';
import { isNull, locationOf, type Entry, type Mapping, type Origin, type Tree } from './tree.js';

const MOST_NODES = 100_000;
const KNOWN_TAGS = /^!!(str|int|float|bool|null|map|seq)$/;

export interface ParsedFile {
  readonly tree: Mapping;
  readonly problems: readonly Problem[];
}

/** Reads YAML or JSON into a tree. Throws when nothing can be made of the text. */
export function parseFile(text: string, file: string): ParsedFile {
  try {
    return parseLeniently(text, (yaml) => new TreeReader(yaml, file).readFile());
  } catch (error) {
    throw error instanceof YAMLException
      ? new InvalidConfiguration([syntaxProblem(error, text, file)])
      : error;
  }
}

/** Also in a List, as kubectl prints one. */
function isOperatorObject(tree: Tree): boolean {
  if (tree.kind !== 'map') return false;
  const [kind, items] = ['kind', 'items'].map((key) => tree.entries.get(key)?.value);
  if (items?.kind === 'list') return items.items.some(isOperatorObject);
  return kind?.kind === 'scalar' && /^Knative(Serving|Eventing)$/.test(kind.text);
}

class TreeReader {
  private readonly events: readonly Event[];
  private readonly anchors = new Map<string, { tree: Tree; nodes: number }>();
  private readonly problems: Problem[] = [];
  private next = 0;
  /** Nodes so far, with aliases counted as if expanded. */
  private nodes = 0;
  private cursor = { offset: 0, line: 1 };

  constructor(
    private readonly text: string,
    private readonly file: string,
  ) {
    this.events = parseEvents(text, {});
  }

  readFile(): ParsedFile {
    const documents: Tree[] = [];
    while (this.events[this.next++]?.type === EVENT_ID.DOCUMENT) {
      while (!this.atEnd()) documents.push(this.readNode([]));
    }
    const operator = documents.find(isOperatorObject);
    if (operator) {
      const remedy = `translate it with \`cdk8s-knative init --from-file ${this.file}\``;
      this.fail(operator, [], "this is the Knative Operator's object, not a configuration", remedy);
    }
    const [tree = this.emptyMap(), second] = documents.filter((document) => !isNull(document));
    if (second)
      this.fail(
        second,
        [],
        'a second YAML document starts here',
        'keep one configuration in a file, and join files with "extends"',
      );
    if (tree.kind !== 'map')
      this.fail(tree, [], 'a configuration is a map of keys', 'start with a line such as "version: 1.22"');
    return { tree, problems: this.problems };
  }

  /** True, having passed it, when the next event closes a collection. */
  private atEnd(): boolean {
    const isEnd = (this.events[this.next]?.type ?? EVENT_ID.POP) === EVENT_ID.POP;
    if (isEnd) this.next++;
    return isEnd;
  }

  private readNode(path: KeyPath): Tree {
    const event = this.events[this.next++] as Exclude<
      Event,
      { type: typeof EVENT_ID.POP | typeof EVENT_ID.DOCUMENT }
    >;
    const anchor = this.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return this.expand(anchor, this.originAt(event.anchorStart), path);

    const nodesBefore = this.nodes++;
    const tree = this.readContent(event, path);
    if (anchor) this.anchors.set(anchor, { tree, nodes: this.nodes - nodesBefore });
    return tree;
  }

  private readContent(event: ScalarEvent | SequenceEvent | MappingEvent, path: KeyPath): Tree {
    const origin = this.originAt(event.type === EVENT_ID.SCALAR ? event.valueStart : event.start);
    const tag = this.slice(event.tagStart, event.tagEnd);
    if (tag && !KNOWN_TAGS.test(tag)) {
      this.fail(
        origin,
        path,
        `the YAML tag ${tag} is not supported`,
        'write the value itself, in quotes if it starts with "!"',
      );
    }
    if (event.type === EVENT_ID.MAPPING) return { ...origin, kind: 'map', entries: this.readEntries(path) };
    if (event.type === EVENT_ID.SCALAR) {
      const isQuoted = event.style !== SCALAR_STYLE.PLAIN || tag === '!!str';
      return { ...origin, kind: 'scalar', text: getScalarValue(this.text, event), isQuoted };
    }
    const items: Tree[] = [];
    while (!this.atEnd()) items.push(this.readNode([...path, items.length]));
    return { ...origin, kind: 'list', items };
  }

  private readEntries(path: KeyPath): Map<string, Entry> {
    const own = new Map<string, Entry>();
    const merged: Tree[] = [];
    while (!this.atEnd()) {
      const key = this.readNode(path);
      if (key.kind !== 'scalar')
        this.fail(
          key,
          path,
          'a key must be plain text',
          'put quotes around a value that starts with "{" or "["',
        );
      const value = this.readNode([...path, key.text]);
      const earlier = own.get(key.text);
      if (key.text === '<<' && !key.isQuoted) merged.push(...(value.kind === 'list' ? value.items : [value]));
      else if (!earlier) own.set(key.text, { file: key.file, line: key.line, value });
      else {
        const message = `duplicate key: it is repeated from line ${earlier.line}`;
        this.problems.push({
          location: locationOf(key),
          path: [...path, key.text],
          message,
          remedy: 'join the two, or remove one',
        });
      }
    }
    for (const source of merged) {
      if (source.kind !== 'map')
        this.fail(source, path, '"<<" merges only maps', 'point it at the anchor of a map');
      for (const [key, entry] of source.entries) if (!own.has(key)) own.set(key, entry);
    }
    return own;
  }

  private expand(name: string, origin: Origin, path: KeyPath): Tree {
    const anchor = this.anchors.get(name);
    if (!anchor)
      this.fail(
        origin,
        path,
        `the alias *${name} has no finished anchor before it`,
        `define &${name} earlier, or put quotes around a value that starts with "*"`,
      );
    this.nodes += anchor.nodes;
    if (this.nodes > MOST_NODES)
      this.fail(origin, [], 'aliases expand past 100,000 nodes', 'use fewer aliases within aliases');
    return anchor.tree;
  }

  private slice(start: number, end: number): string {
    return start < 0 ? '' : this.text.slice(start, end);
  }

  /** Events come in the order of the text, so lines are counted once. An empty value stays on the last line. */
  private originAt(offset: number): Origin {
    for (; this.cursor.offset < offset; this.cursor.offset++) {
      if (this.text[this.cursor.offset] === '\n') this.cursor.line++;
    }
    return { file: this.file, line: this.cursor.line };
  }

  private emptyMap(): Mapping {
    return { file: this.file, line: 1, kind: 'map', entries: new Map() };
  }

  private fail(origin: Origin, path: KeyPath, message: string, remedy: string): never {
    throw new InvalidConfiguration([
      ...this.problems,
      { location: locationOf(origin), path, message, remedy },
    ]);
  }
}

/** The usual slips, by how the offending line looks. */
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/^ *\t/, 'indent with spaces, not tabs'],
  [/^(<{7}|={7}|>{7})/, 'resolve the merge conflict'],
  [/(^|[\s{,])\*\s*:/, 'put quotes around the key: "*"'],
  [/:\s+[@%`*]/, 'put quotes around a value that starts with a symbol'],
  [/:\s.*:(\s|$)/, 'put quotes around a value that holds ": ", or start the second key on a line of its own'],
];

function syntaxProblem({ mark, reason }: YAMLException, text: string, file: string): Problem {
  const line = mark?.line ?? 0;
  const source = text.split('\n')[line] ?? '';
  const remedy = REMEDIES.find(([slip]) => slip.test(source))?.[1] ?? pastedTextRemedy(text);
  return {
    location: `${file}:${line + 1}`,
    path: [],
    message: `not valid YAML: ${reason}`,
    remedy:
      remedy ??
      'check the indentation, and that each quote and bracket here and on the line before is closed',
  };
}

/** What copying from a page leaves behind. The parser may stumble only some lines later. */
function pastedTextRemedy(text: string): string | undefined {
  const lineWith = (pattern: RegExp): number => text.split('\n').findIndex((line) => pattern.test(line)) + 1;
  const [space, fence] = [lineWith(/^[^#]*\u00a0/), lineWith(/^```/)];
  if (space > 0) return `line ${space} has a no-break space; replace it with a plain one`;
  return fence > 0 ? `remove the Markdown fence on line ${fence}` : undefined;
}
