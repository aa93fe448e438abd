import { unescape } from 'node:querystring';
import { valueAt, type FieldPath } from '../field-path.js';
import { isRecord, type Manifest } from '../manifest.js';
import { parseJson } from '../text.js';
import { mapTexts, partsOf } from './rule.js';

export const REDACTED = '[redacted]';

/** Anything shorter is in every text by chance, and hides nothing. */
const SHORTEST = 4;
/** A shorter literal, such as `prod`, is masked only where it is a whole word. */
const DISTINCTIVE = 8;
const EVERYDAY = /^(true|false|null|none|trace|debug|info|warn|warning|error|fatal)$/i;
/** A line of an embedded file that only opens a section. */
const BARE_KEY = /^(- )?[\w.-]+:$/;

/** A last pass over quoted text, for what came from a Secret and so is in no object that we read. It lets nothing be shown. */
const CREDENTIALS: readonly (readonly [RegExp, string])[] = [
  [/-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g, REDACTED],
  [/(:\/\/)[^\s/"]+@/g, `$1${REDACTED}@`],
  [/(:\/\/[^\s"?]+\?)(?!timeout=\w+\\*")[^\s"\\]+/g, `$1${REDACTED}`],
  [/\b(Bearer|Basic)\s+(?=[a-z]*[^a-z\s])[\w.~+/=-]{8,}/g, `$1 ${REDACTED}`],
  [/\beyJ[\w-]{4,}\.[\w-]+(?:\.[\w-]*)?/g, REDACTED],
  [/\bsha256~[\w-]{20,}/g, REDACTED],
  [
    /((?:password|passwd|token|secret|api[_-]?key|credential|signature)s?(?:=|\\*":\s*\\*"))[^\s"\\&]+/gi,
    `$1${REDACTED}`,
  ],
  [
    /((?:password|authorization|cookie|api[_-]?key|-token)\\*"?: ?\[?\\*"?)(?!\[?redacted)[^\n"\\]+/gi,
    `$1${REDACTED}`,
  ],
];

/**
 * Someone else's text, such as a log, an event or an error, without the withheld values of the objects that it may
 * repeat, and without what has the shape of a credential. Call it where the text enters a message: never on our own words.
 */
export function redact(text: string, source: WithheldValues | readonly Manifest[] = []): string {
  const values = source instanceof WithheldValues ? source : new WithheldValues(source);
  let result = '';
  let done = 0;
  // Every stretch that some value covers is masked, so overlapping ones leave no remnant.
  for (let at = 0; at < text.length; at++) {
    const end = values.endOfValueAt(text, at);
    if (end === at) continue;
    if (at > done || result === '') result += text.slice(done, at) + REDACTED;
    done = Math.max(done, end);
  }
  return CREDENTIALS.reduce(
    (rest, [pattern, mask]) => rest.replace(pattern, mask),
    result + text.slice(done),
  );
}

/** The values that the rule withholds from some objects, indexed for masking many texts. */
export class WithheldValues {
  /** By their first characters, so that one pass over a text finds any of thousands. */
  private readonly literals = new Map<string, Set<string>>();
  /** Names and ports are shown anyway, so one stays readable even if a variable has the same value. */
  private readonly harmless = new Set<string>();

  constructor(objects: Iterable<Manifest> = []) {
    for (const object of objects) this.learn(object);
  }

  learn(object: Manifest): void {
    const { apiVersion, kind, status, ...body } = object;
    const metadata = { ...object.metadata, managedFields: undefined };
    if (kind === 'CustomResourceDefinition') delete body.spec;
    for (const port of portsIn(body.spec)) this.harmless.add(String(port));
    mapTexts({ ...body, metadata }, [], (text, path) => {
      const parts = partsOf(object, path, text);
      if (parts.length === 1 && isName(path)) this.harmless.add(text);
      if (parts.length === 1 || isDerived(path)) return text;
      // A copy of the object, as in kubectl's annotation, may hold earlier values.
      const copy = text.startsWith('{') ? parseJson(text) : undefined;
      if (isRecord(copy) && isRecord(copy.metadata))
        this.learn({ ...copy, apiVersion, kind, metadata: { ...copy.metadata, name: metadata.name } });
      else
        parts
          .filter((_, index) => index % 2 === 1)
          .flatMap(piecesOf)
          .forEach(this.add);
      if (kind === 'Secret' && path[0] === 'data') this.add(Buffer.from(text, 'base64').toString());
      return text;
    });
  }

  readonly add = (literal: string): void => {
    const lines = literal.split(/[\r\n]+/).map((line) => line.trim());
    const parts = new Set([literal.trim(), ...lines.filter((line) => !BARE_KEY.test(line))]);
    for (const part of [...parts].filter((one) => one.length >= SHORTEST && !EVERYDAY.test(one))) {
      if (this.harmless.has(part) || this.literals.get(part.slice(0, SHORTEST))?.has(part)) continue;
      for (const spelling of spellingsOf(part)) {
        const start = spelling.slice(0, SHORTEST);
        this.literals.set(start, (this.literals.get(start) ?? new Set<string>()).add(spelling));
      }
    }
  };

  /** Where the longest value ends that begins at `at`. With none, that is `at`. */
  endOfValueAt(text: string, at: number): number {
    const isLetter = (index: number): boolean => /[a-z0-9]/i.test(text[index] ?? '');
    let end = at;
    for (const literal of this.literals.get(text.slice(at, at + SHORTEST)) ?? []) {
      if (this.harmless.has(literal)) continue;
      const standsAlone =
        literal.length >= DISTINCTIVE || !(isLetter(at - 1) || isLetter(at + literal.length));
      if (standsAlone && text.startsWith(literal, at)) end = Math.max(end, at + literal.length);
    }
    return end;
  }
}

/** As it is; quoted once or twice, by JavaScript's JSON or Go's; in a URL; in base64. */
function spellingsOf(literal: string): Set<string> {
  const quoted = (text: string): string => JSON.stringify(text).slice(1, -1);
  const goQuoted = quoted(literal).replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  const bytes = Buffer.from(literal);
  const encoded = [encodeURIComponent(bytes.toString()), bytes.toString('base64').replace(/=+$/, '')];
  return new Set([literal, quoted(literal), goQuoted, quoted(quoted(literal)), quoted(goQuoted), ...encoded]);
}

function portsIn(value: unknown): number[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([field, inner]) =>
    typeof inner === 'number' && /^port$|Port$/.test(field) ? [inner] : portsIn(inner),
  );
}

function isName(path: FieldPath): boolean {
  return (
    ['name', 'namespace', 'image'].includes(path.at(-1) as string) ||
    path.at(-2) === 'labels' ||
    path[0] === 'data'
  );
}

/** Knative's examples, and the variables that it makes for queue-proxy from other objects, repeat everyday names. */
function isDerived(path: FieldPath): boolean {
  return path.at(-1) === '_example' || path.some((step) => valueAt(step, ['name']) === 'queue-proxy');
}

/** A value, and what a program may print of it alone: the password of a URL, the values of pairs, a token after its scheme. */
function piecesOf(value: string): string[] {
  const patterns = [
    /^[^\s:/]+:(?!\/\/)(\S+)$/g,
    /:\/\/[^\s:/]*:(\S+)@/g,
    /[\w-]=([^\s&;]+)/g,
    /^\w+ (\S{8,})$/g,
    // In an embedded file, a value of letters and digits. Its other values are mostly names.
    /:\s*["']?((?=[\w+/-]*\d)(?=[\w+/-]*[a-z])[\w+/=-]{8,})["',]*$/gim,
  ];
  const pieces = patterns.flatMap((pattern) => [...value.matchAll(pattern)].map(([, piece = '']) => piece));
  return [value, ...pieces, ...pieces.map((piece) => unescape(piece))];
}
