import { createHash } from 'node:crypto';
import { isRecord } from '../../../core/manifest.js';

/** A short hash of plain data, whatever the order of its keys. */
export function digestOf(value: unknown): string {
  const sorted = JSON.stringify(value, (_key, item: unknown) =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
  return createHash('sha256').update(sorted).digest('hex').slice(0, 20);
}
