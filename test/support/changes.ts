import { isDeepStrictEqual } from 'node:util';
import { nameOf } from '../../core/manifest.js';

const isRecord = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isNamedList = (value: unknown) => Array.isArray(value) && value.every((item) => item?.name);
const byName = (list: any[]) => Object.fromEntries(list.map((item) => [item.name, item]));

/** A value on one line, with no quotes, and with digests and long texts cut short. */
function shown(value: any): string {
  if (Array.isArray(value)) return `[${value.map(shown).join(', ')}]`;
  if (isRecord(value)) {
    const fields = Object.entries(value).map(([key, field]) => `${key}: ${shown(field)}`);
    return `{${fields.join(', ')}}`;
  }
  const lines = String(value).trimEnd().split('\n');
  if (lines.length > 3) return `(${lines.length} lines)`;
  return lines.join('; ').replace(/(@sha256:\w{8})\w+/g, '$1') || "''";
}

function changedFields(before: any, after: any, path: string[] = []): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (isNamedList(before) && isNamedList(after)) return changedFields(byName(before), byName(after), path);
  if (isRecord(before ?? {}) && isRecord(after) && (before || path.length === 1)) {
    const keys = new Set([...Object.keys(before ?? {}), ...Object.keys(after)]);
    return [...keys].flatMap((key) => changedFields(before?.[key], after[key], [...path, key]));
  }
  const field = path.join('.').replace('spec.template.spec', 'pod');
  return [after === undefined ? `${field} is removed` : `${field}: ${shown(after)}`];
}

/** The objects that come and go, by name, and each changed field once, under all the objects that it changes in. */
export function changesBetween(before: readonly any[], after: readonly any[]): string {
  const [old, now] = [before, after].map((objects) => new Map(objects.map((each) => [nameOf(each), each])));
  const objectsOf = new Map<string, string[]>();
  for (const [name, object] of now) {
    for (const field of changedFields(old.get(name) ?? object, object))
      objectsOf.set(field, [...(objectsOf.get(field) ?? []), name]);
  }
  const sections = new Map<string, string>();
  for (const [field, names] of objectsOf) {
    const title = names.map((name) => `~ ${name}`).join('\n');
    sections.set(title, `${sections.get(title) ?? title}\n    ${field}`);
  }
  return [
    ...[...old.keys()].flatMap((name) => (now.has(name) ? [] : `- ${name}`)).sort(),
    ...[...now.keys()].flatMap((name) => (old.has(name) ? [] : `+ ${name}`)).sort(),
    ...[...sections.values()].sort(),
  ].join('\n');
}
