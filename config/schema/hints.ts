import type * as z from 'zod';
import type { KeyPath } from '../../core/problem.js';
import { nearestWord, suggest } from '../../core/suggest.js';
import { keysAt, placesOf } from './validate.js';

/** Names that any section might have, so that one elsewhere says nothing of what was meant. */
const COMMON_NAME =
  /^(name|kind|type|key|value|path|enabled|install|source|labels|annotations|selector|min|max)$/;

/** The remedy for a key that its section lacks: its likely spelling, its likely place, or the section's keys. */
export function unknownKeyRemedy(schema: z.core.$ZodType, path: KeyPath): string {
  const [section, key] = [path.slice(0, -1), String(path.at(-1))];
  const known = keysAt(schema, section);
  const places = nearestWord(key, known) ? [] : likelyPlaces(section, key, placesOf(key, schema));
  return places.length > 0 ? `it belongs at ${places.slice(0, 3).join(' or ')}` : suggest(key, known);
}

/**
 * The places that a wrong indent or a missing heading would explain. The same name in an unrelated section is no hint.
 */
function likelyPlaces(section: KeyPath, key: string, places: readonly string[]): string[] {
  const isSame = (step: string | undefined, index: number): boolean =>
    step === section[index] || step === '<name>';
  return places.filter((place) => {
    const parent = place.split('.').slice(0, -1);
    const isBelow = section.every((_, index) => isSame(parent[index], index));
    if (COMMON_NAME.test(key)) return isBelow && section.length > 0 && parent.length === section.length + 1;
    return isBelow || (places.length === 1 && (parent.length === 0 || isSame(parent[0], 0)));
  });
}
