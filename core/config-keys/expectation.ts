import type { Range, ValueType } from '../../releases/config-keys/index.js';
import { FORMATS } from './formats.js';

/** What a type allows, for people: `a whole number from 1 to 10`. */
export function expectation(type: ValueType): string {
  const words = (type.words ?? []).filter(Boolean);
  return listed([...ofKind(type), ...words]);
}

export function listed(options: readonly string[]): string {
  return [options.slice(0, -1).join(', '), options.at(-1)].filter(Boolean).join(' or ');
}

function ofKind(type: ValueType): string[] {
  switch (type.kind) {
    case 'boolean':
      return ['true', 'false'];
    case 'choice':
      return [];
    case 'integer':
      return [`a whole number ${bounds(type)}`];
    case 'number':
      return [`a number ${bounds(type)}`];
    case 'duration':
      return [
        `a duration ${bounds(type, 's')} (${type.wholeSeconds ? 'whole seconds, ' : ''}such as 90s or 10m)`,
      ];
    default:
      return [FORMATS[type.kind].expected];
  }
}

function bounds({ min = 0, above, max }: Range, unit = ''): string {
  if (above !== undefined)
    return `above ${above}${unit}${max === undefined ? '' : ` and up to ${max}${unit}`}`;
  return max === undefined ? `of at least ${min}${unit}` : `from ${min}${unit} to ${max}${unit}`;
}
