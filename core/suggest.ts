import { closest, distance } from 'fastest-levenshtein';

/** A word without the differences of case and of `-` and `_`. */
export function foldSpelling(text: string): string {
  return text.toLowerCase().replace(/[-_]/g, '');
}

/** The candidate that `word` is probably a misspelling of. */
export function nearestWord(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const folded = candidates.map(foldSpelling);
  const written = foldSpelling(word);
  const best = closest(written, folded);
  // A short word is allowed one edit, since two would give an unrelated word. Swapped letters are the exception.
  const isShort = written.length <= 4 && [...written].sort().join() !== [...best].sort().join();
  const isNear = distance(written, best) <= (isShort ? 1 : Math.max(2, Math.floor(word.length / 4)));
  return isNear ? candidates[folded.indexOf(best)] : undefined;
}

/** A remedy for an unknown word: the likely one, or else all that are allowed. */
export function suggest(word: string, candidates: readonly string[]): string {
  const nearest = nearestWord(word, candidates);
  return nearest ? `did you mean "${nearest}"?` : `use one of: ${candidates.join(', ')}`;
}
