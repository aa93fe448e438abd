import { isDeepStrictEqual } from 'node:util';

/** `value`, unless it goes without saying. */
export function unless<Value>(usual: unknown, value: Value): Value | undefined {
  return isDeepStrictEqual(usual, value) ? undefined : value;
}
