import { stripVTControlCharacters } from 'node:util';

const MOST_NAMES = 5;

/** Text on one line that cannot move the cursor, recolour the terminal or reorder what it shows. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu, ' ')
    .trim();
}

/** `a, b and c`, each once, cut short when there are many. */
export function listed(names: readonly string[]): string {
  const all = [...new Set(names)];
  const shown = all.length > MOST_NAMES + 1 ? all.slice(0, MOST_NAMES) : all;
  const parts = shown.length < all.length ? [...shown, `${all.length - shown.length} more`] : shown;
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}`;
}

/** Cuts the middle, because a wrapped error has its cause at the end. */
export function shortened(text: string, longest = 300): string {
  const half = Math.floor(longest / 2);
  return text.length > longest ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `namespace/name`. */
export function qualified({ metadata }: { metadata: { name: string; namespace?: string } }): string {
  return `${metadata.namespace ?? ''}/${metadata.name}`;
}

/** Undefined when the text is not JSON. An editor's byte order mark does no harm. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}

/** A name as one word of a command that someone will paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w./:@%+,=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
