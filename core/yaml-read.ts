// js-yaml 4 reads, and 5 writes. Like kubectl, 4 takes lines inside brackets or quotes at any indentation.
import { FAILSAFE_SCHEMA, loadAll, Type, YAMLException, type LoadOptions, type Schema } from 'js-yaml-4';
import { CannotRun } from './errors.js';

const MOST_DEPTH = 200;
const MOST_EXPANSION = 100_000;

/** What kubectl's parser, go-yaml, takes for a number once it has dropped the underscores. */
const GO_NUMBER = /^[-+]?(0x[\da-f]+|0o[0-7]+|0b[-+]?[01]+|(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?)$/i;

export function isGoNumber(text: string): boolean {
  if (text.startsWith('.')) return GO_NUMBER.test(text.replace(/(?<=\d)_(?=\d)/g, ''));
  return /^[-+\d]/.test(text) && GO_NUMBER.test(text.replaceAll('_', ''));
}

/** A spelling such as `0X1F` or `0o17`, which is a number to kubectl and text to cdk8s. */
export function isUnusualNumber(text: string): boolean {
  return isGoNumber(text) && !/^[-+]?(0x[\da-fA-F]+|\d[\d_]*|[\d.]+([eE][-+]?\d+)?)$/.test(text);
}

/** The value that kubectl gives to unquoted text: `yes` is true, `0644` is octal, and a date or `12:30` stays text. */
export function plainValue(text: string): unknown {
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  if (/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/.test(text)) return true;
  if (/^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/.test(text)) return false;
  if (!isGoNumber(text)) return text;
  // Number() takes no sign around a prefix such as `0b`, and does not read a leading zero as octal.
  const digits = text
    .replaceAll('_', '')
    .replace(/(?<!e)[-+]/gi, '')
    .replace(/^0([0-7]+)$/, '0o$1');
  const size = Number(digits);
  if (!Number.isFinite(size)) return text;
  return /^-|^0_*b_*-/i.test(text) && size !== 0 ? -size : size;
}

/** A schema that hands each unquoted text to `read`. Any tag but those of JSON's types is refused. */
export function schemaOf(read: (text: string) => unknown): Schema {
  const scalar = (tag: string): Type =>
    new Type(tag, { kind: 'scalar', construct: (text: string | null) => read(text ?? '') });
  const merge = new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' });
  return FAILSAFE_SCHEMA.extend({
    implicit: [merge, scalar('!plain')],
    explicit: ['null', 'bool', 'int', 'float'].map((name) => scalar(`tag:yaml.org,2002:${name}`)),
  });
}

/** A text that is not YAML. Its message quotes nothing of the text, which may hold a Secret. */
export class InvalidYaml extends CannotRun {
  constructor(
    source: string,
    readonly line: number,
    readonly reason: string,
    remedy: string,
  ) {
    super(`${source}:${line}: ${reason}`, remedy);
  }
}

/** The documents of a stream. Of a repeated key the last value wins, as in kubectl. */
export function loadDocuments(
  text: string,
  source: string,
  options: Pick<LoadOptions, 'schema' | 'listener'>,
): unknown[] {
  try {
    const all = { ...options, json: true, maxDepth: MOST_DEPTH, maxTotalMergeKeys: MOST_EXPANSION };
    const documents = loadAll(text, null, all);
    requireFinite(documents, text, source);
    return documents;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // The parser's words end where it starts to quote the input.
    const reason = error.reason.replace(/( "|: | !<).*/s, '');
    // The parser adds a line end of its own.
    const line = Math.min(error.mark.line, text.trimEnd().split('\n').length - 1);
    throw new InvalidYaml(source, line + 1, `not valid YAML: ${reason}`, remedyFor(text, line));
  }
}

/** Refuses what the parser lets through: aliases that multiply or hold themselves, and a map in place of a key. */
function requireFinite(documents: unknown[], text: string, source: string): void {
  const refusal = (sign: RegExp, reason: string, remedy: string): InvalidYaml =>
    new InvalidYaml(source, lineWith(text, sign) || 1, reason, remedy);
  let nodes = 0;
  (function visit(value: unknown, depth: number): void {
    if (++nodes > MOST_EXPANSION + text.length || depth > MOST_DEPTH)
      throw refusal(/[\s[,]\*\w/, 'aliases expand past 100,000 nodes', 'use fewer aliases within aliases');
    if (typeof value !== 'object' || value === null) return;
    if (Object.hasOwn(value, '[object Object]')) {
      const remedy = 'fill in the template, or put quotes around a value that starts with "{"';
      throw refusal(/(:|-)\s+\{\s*\{/, 'a key must be plain text', remedy);
    }
    for (const member of Object.values(value)) visit(member, depth + 1);
  })(documents, 0);
}

/** Common mistakes, by how the offending line looks. */
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/^ *\t/, 'indent with spaces, not tabs'],
  [/^(<{7}|={7}|>{7})/, 'resolve the merge conflict'],
  [/(^|[\s{,])\*\s*:/, 'put quotes around the key: "*"'],
  [/[:-]\s+[@%`*!]/, 'put quotes around a value that starts with a symbol'],
  [/:\s.*:(\s|$)/, 'put quotes around a value that holds ": ", or start the second key on a line of its own'],
];

function remedyFor(text: string, line: number): string {
  const source = text.split('\n')[line] ?? '';
  const remedy = REMEDIES.find(([pattern]) => pattern.test(source))?.[1];
  if (remedy) return remedy;
  // Text pasted from a web page may hold these. The parser may report the error some lines later.
  const [space, fence] = [lineWith(text, /^[^#]*\u00a0/), lineWith(text, /^```/)];
  if (space > 0) return `line ${space} has a no-break space; replace it with a plain one`;
  if (fence > 0) return `remove the Markdown fence on line ${fence}`;
  return 'check the indentation, and that each quote and bracket here and on the line before is closed';
}

/** The number of the first line that matches, or 0. */
function lineWith(text: string, pattern: RegExp): number {
  return text.split('\n').findIndex((line) => pattern.test(line)) + 1;
}
