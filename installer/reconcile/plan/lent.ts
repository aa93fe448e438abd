import { isKind, keyOf, type Manifest } from '../../../core/manifest.js';
import { isShared } from '../../../core/markers.js';
import { planLoan } from './foreign-fields.js';
import { isOurs } from '../../state/ownership.js';
import type { LoanChange, Survey } from './types.js';

/** True for an object that is not ours as a whole: a user's, or a namespace that was there before us. */
export function isLent(object: Manifest, { live, entries }: Survey): boolean {
  const found = live.get(keyOf(object));
  return (
    isShared(object) ||
    (isKind(object, 'Namespace') && found !== undefined && !isOurs(found, entries.get(keyOf(object))))
  );
}

/** Our fields on each object. A missing one is created. `adopted` is the namespace of an install being taken over. */
export function planLoans(
  objects: readonly Manifest[],
  { live, entries }: Survey,
  adopted?: string,
): LoanChange[] {
  return objects.map((object) => {
    const found = live.get(keyOf(object));
    if (!found) return { ...planLoan(object, undefined), action: 'create', fields: [], patch: undefined };
    const isAdopted = isKind(object, 'Namespace') && object.metadata.name === adopted;
    return planLoan(object, found, entries.get(keyOf(object))?.fields, isAdopted);
  });
}
