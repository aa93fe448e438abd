import { REDACTED, withoutCredentials } from '../../../core/text.js';
import { rewrite } from './mask.js';

/** Anything shorter is in every text by chance, and hides nothing. */
const SHORTEST = 4;
/** A shorter literal, such as `info`, is masked only where it is a whole word. */
const DISTINCTIVE = 8;
const EVERYDAY = /^(true|false|null|none)$/i;

/** Fields that name things. The bundle is of no use without them, even if a variable has the same value. */
const NAMING_FIELDS = new Set([
  'apiVersion',
  'kind',
  'name',
  'namespace',
  'id',
  'causedBy',
  'status',
  'type',
  'reason',
  'image',
]);

/** What a user's container printed, and a finding, Knative or the kubelet repeats: it may hold a Secret's value. */
const CONTAINER_OUTPUT =
  /(Container failed with:| printed:|probe (?:failed|errored|warning):(?! HTTP probe failed with statuscode: \d+$| Get "| dial tcp)|hook .*?failed)[^]*/;

/** A line in which a controller or webhook quotes a pod's spec, perhaps of a Service that is gone by now. */
const QUOTED_SPEC =
  /EnvVar|PatchBytes|\(-\w+,? \+\w+\)|\\*"(env|args|command|httpHeaders|diff)\\*"\s*:|\b(Value|Args|Command):\s*(\\*"|\[)/;

const withoutOutput = (text: string): string => text.replace(CONTAINER_OUTPUT, `$1 ${REDACTED}`);

/** Removes known literals, and whatever looks like a credential, from text. */
export class Scrubber {
  /** By their first characters, so that one pass over a text finds any of thousands. */
  private readonly literals = new Map<string, Set<string>>();

  readonly add = (literal: string): void => {
    const parts = [literal, ...literal.split(/[\r\n]+/)].map((part) => part.trim());
    for (const part of parts.filter((one) => one.length >= SHORTEST && !EVERYDAY.test(one))) {
      for (const spelling of spellingsOf(part)) {
        const start = spelling.slice(0, SHORTEST);
        this.literals.set(start, (this.literals.get(start) ?? new Set<string>()).add(spelling));
      }
    }
  };

  text(text: string): string {
    return withoutCredentials(this.withoutLiterals(withoutOutput(text)));
  }

  log(log: string): string {
    const lines = log
      .split('\n')
      .map((line) =>
        QUOTED_SPEC.test(line) ? `${REDACTED} (this line quotes a workload)` : withoutOutput(line),
      );
    // Over the whole, since a private key spans lines.
    return withoutCredentials(this.withoutLiterals(lines.join('\n')));
  }

  data(value: unknown): unknown {
    const scrub = (key: string, field: unknown): unknown => {
      if (Array.isArray(field)) return field.map((item) => scrub(key, item) ?? rewrite(item, scrub));
      if (typeof field !== 'string') return undefined;
      if (NAMING_FIELDS.has(key)) return field;
      return (key === 'message' || key === 'evidence') && QUOTED_SPEC.test(field)
        ? REDACTED
        : this.text(field);
    };
    return rewrite(value, scrub);
  }

  /** Every stretch that some literal covers is masked, so overlapping ones leave no remnant. */
  private withoutLiterals(text: string): string {
    let result = '';
    let done = 0;
    for (let at = 0; at < text.length; at++) {
      const end = this.endOfLiteralAt(text, at);
      if (end === at) continue;
      if (at > done || result === '') result += text.slice(done, at) + REDACTED;
      done = Math.max(done, end);
    }
    return result + text.slice(done);
  }

  private endOfLiteralAt(text: string, at: number): number {
    const isLetter = (index: number): boolean => /[a-z0-9]/i.test(text[index] ?? '');
    let end = at;
    for (const literal of this.literals.get(text.slice(at, at + SHORTEST)) ?? []) {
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
