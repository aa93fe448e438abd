import { Refused } from '../../core/errors.js';
import { formatFieldPath } from '../../core/field-path.js';
import { isKind, keyOf, nameOf } from '../../core/manifest.js';
import { isMalformed } from './dry-run.js';
import { describeValue, masked } from './fields/describe.js';
import type { Difference, Found, ObjectSet } from './types.js';

export function conflicting(differences: readonly Difference[]): Refused | undefined {
  const lines = differences.flatMap(({ object, conflicts }) =>
    conflicts.map((conflict) => {
      const { path, before, after, managers } = masked(object, conflict);
      const values = `${describeValue(before)}, and the configuration has ${describeValue(after)}`;
      return `  ${nameOf(object)}: ${formatFieldPath(path)}\n    ${managers.join(' and ')} set it to ${values}`;
    }),
  );
  if (lines.length === 0) return undefined;
  const isAdded = differences.some(({ conflicts }) => conflicts.some(({ after }) => after === undefined));
  return new Refused(
    `someone else has changed ${lines.length === 1 ? 'a field' : 'fields'} that we ${isAdded ? 'look after' : 'set'}:\n${lines.join('\n')}`,
    'To keep a change, put it in the configuration. To overwrite or remove it, add --force-conflicts.',
  );
}

export function rejected(changes: readonly { readonly rejection?: string }[]): Refused | undefined {
  const reasons = [...new Set(changes.flatMap(({ rejection }) => rejection ?? []))];
  if (reasons.length === 0) return undefined;
  return new Refused(
    `the cluster would not take this change:\n${reasons.join('\n').replace(/^/gm, '  ')}`,
    reasons.every(isMalformed)
      ? 'Correct the field where it is set: in a patch, an escape hatch or an edited file.'
      : 'Correct the configuration. If a field is immutable, delete that object and apply again.',
  );
}

/** Someone else's object is never created. */
export function missingForeignObject(
  { foreignFields = [] }: ObjectSet,
  { live }: Found,
): Refused | undefined {
  const missing = foreignFields.find((object) => !live.has(keyOf(object)));
  if (!missing) return undefined;
  return new Refused(
    `${nameOf(missing)} does not exist, and the configuration sets fields on it`,
    `Install what it belongs to first${isKind(missing, 'Service') ? ", or correct the gateway's name and namespace" : ''}.`,
  );
}
