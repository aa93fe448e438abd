import { isRecord } from './manifest.js';

const LEADING_KEYS = ['apiVersion', 'kind', 'metadata', 'name'];
// Text that no version of YAML reads as anything else.
const PLAIN = /^(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z][\w ./,()'-]{0,500}(?<! )$/i;
// A text that ends in blank lines closes its document.
const DOCUMENT_END = '\n...\n';

export function compareKeys(left: string, right: string): number {
  return rankOf(left) - rankOf(right) || (left < right ? -1 : 1);
}

function rankOf(key: string): number {
  const index = LEADING_KEYS.indexOf(key);
  return index < 0 ? LEADING_KEYS.length : index;
}

/**
 * The same bytes as `dump(document)` for JSON data, in a fraction of the time. Nearly all of a manifest is maps, lists
 * and plain words. This lays those out, and leaves to `dump` every entry that may need quotes or several lines.
 */
export function layOut(document: unknown, dump: (value: unknown) => string): string {
  let closesDocument = false;

  function dumped(value: unknown, indent: string): string {
    // As an item of a list, because some text needs quotes in the first column alone.
    const text = indent ? dump([value]).slice(2) : dump(value);
    closesDocument ||= text.endsWith(DOCUMENT_END);
    return indent + text.replace(/\n(?=[^\n])/g, `\n${indent.slice(2)}`);
  }

  /** The lines of a map or a list that has entries. */
  function block(value: unknown, indent: string): string | undefined {
    if (Array.isArray(value)) return value.map((item) => listItem(item, indent)).join('') || undefined;
    if (!isRecord(value)) return undefined;
    const keys = Object.keys(value).filter((key) => value[key] !== undefined);
    const entries = keys.sort(compareKeys).map((key) => mapEntry(key, value[key], indent));
    return entries.join('') || undefined;
  }

  function listItem(item: unknown, indent: string): string {
    if (isPlain(item)) return `${indent}- ${item}\n`;
    const lines = block(item, `${indent}  `);
    return lines ? `${indent}- ${lines.slice(indent.length + 2)}` : dumped([item], indent);
  }

  function mapEntry(key: string, value: unknown, indent: string): string {
    const isPlainKey = PLAIN.test(key);
    if (isPlainKey && isPlain(value)) return `${indent}${key}: ${value}\n`;
    const lines = isPlainKey && block(value, `${indent}  `);
    return lines ? `${indent}${key}:\n${lines}` : dumped({ [key]: value }, indent);
  }

  const lines = block(document, '');
  return lines && !closesDocument ? lines : dump(document);
}

function isPlain(value: unknown): value is string | number | boolean {
  if (typeof value === 'string') return PLAIN.test(value);
  return typeof value === 'boolean' || (Number.isSafeInteger(value) && !Object.is(value, -0));
}
