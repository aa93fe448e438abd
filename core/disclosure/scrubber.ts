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
/** What a sentence of ours may have in common with someone's argument, such as `start`. */
const SHORT_WORD = /^([A-Za-z][a-z]{0,6}|\d{1,5})$/;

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

/** Takes the values that the rule withholds from some objects out of text that may repeat them. */
export class Scrubber {
  /** By their first characters, so that one pass over a text finds any of thousands. */
  private readonly literals = new Map<string, Set<string>>();
  /** Names are shown anyway, so one stays readable even if a variable has the same value. */
  private readonly harmless: Set<string>;

  constructor(objects: Iterable<Manifest> = [], names: Iterable<string> = []) {
    this.harmless = new Set(names);
    for (const object of objects) this.learn(object);
  }

  learn(object: Manifest): void {
    const { apiVersion, kind, status, ...body } = object;
    const metadata = { ...object.metadata, managedFields: undefined };
    if (kind === 'CustomResourceDefinition') delete body.spec;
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
    const parts = new Set([literal, ...literal.split(/[\r\n]+/)].map((part) => part.trim()));
    for (const part of [...parts].filter((one) => one.length >= SHORTEST && !EVERYDAY.test(one))) {
      if (this.harmless.has(part) || this.literals.get(part.slice(0, SHORTEST))?.has(part)) continue;
      for (const spelling of spellingsOf(part)) {
        const start = spelling.slice(0, SHORTEST);
        this.literals.set(start, (this.literals.get(start) ?? new Set<string>()).add(spelling));
      }
    }
  };

  /** Only the known values, for a text that has yet to be parsed. */
  values(text: string): string {
    return this.withoutLiterals(text, SHORT_WORD);
  }

  /** For what someone else wrote: a log, an event, an error. */
  text(text: string): string {
    return withoutCredentials(this.withoutLiterals(text));
  }

  /** For a sentence of ours, which may quote something. */
  sentence(text: string): string {
    return withoutCredentials(this.values(text));
  }

  /** Every stretch that some literal covers is masked, so overlapping ones leave no remnant. */
  private withoutLiterals(text: string, spared?: RegExp): string {
    let result = '';
    let done = 0;
    for (let at = 0; at < text.length; at++) {
      const end = this.endOfLiteralAt(text, at, spared);
      if (end === at) continue;
      if (at > done || result === '') result += text.slice(done, at) + REDACTED;
      done = Math.max(done, end);
    }
    return result + text.slice(done);
  }

  private endOfLiteralAt(text: string, at: number, spared?: RegExp): number {
    const isLetter = (index: number): boolean => /[a-z0-9]/i.test(text[index] ?? '');
    let end = at;
    for (const literal of this.literals.get(text.slice(at, at + SHORTEST)) ?? []) {
      if (this.harmless.has(literal) || spared?.test(literal)) continue;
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

/** Masks what has the shape of a credential. */
export function withoutCredentials(text: string): string {
  return CREDENTIALS.reduce((masked, [pattern, mask]) => masked.replace(pattern, mask), text);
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
