import { isHarmless } from '../../../core/disclosure/rule.js';
import { copyField, formatFieldPath, valueAt, type FieldPath } from '../../../core/field-path.js';
import { nameOf, type Manifest } from '../../../core/manifest.js';
import { isSame } from '../../engine/fields/compare.js';
import { stepsIn } from '../kept-fields.js';
import { carriedFields, withoutControlledValues } from './carried.js';
import { editedKeys } from './config-keys.js';
import { asWritten } from './defaults.js';
import type { Pair } from './draft.js';

/** Lists whose items are a name and a value, and so stay or go whole. */
const PAIR_LISTS: readonly unknown[] = ['env', 'httpHeaders'];

/** A live object beside its model, with the model's values wherever its own may not be written to a file. */
export function pairOf(
  modelled: Manifest,
  found: Manifest,
): Pair & { readonly withheld: FieldPath[]; readonly carried: FieldPath[] } {
  const whole = withoutControlledValues(modelled, found);
  const carried = carriedFields(modelled, whole);
  const written = { ...whole, spec: asWritten(whole.spec, modelled.spec) };
  const within = (path: FieldPath): FieldPath[] => {
    const value = valueAt(written, path);
    if (value === undefined || isHarmless(whole, path, value) || isSame(value, valueAt(modelled, path)))
      return [];
    const steps = PAIR_LISTS.includes(path.at(-2)) ? [] : stepsIn(value);
    return steps.length > 0 ? steps.flatMap((step) => within([...path, step])) : [path];
  };
  const keys = Object.keys(editedKeys({ modelled, live: whole })).map((key) => ['data', key]);
  const withheld = [...carried, ...keys, ['spec']].flatMap(within);
  const live = withheld.reduce((object, path) => copyField(modelled, object, path) as Manifest, whole);
  return { modelled, live, withheld, carried };
}

export function noteOn(object: Manifest, withheld: readonly FieldPath[]): string {
  const fields = withheld.map(formatFieldPath).join(', ');
  return `${nameOf(object)} may hold a credential in ${fields}; that is left in the cluster, and apply keeps it`;
}
