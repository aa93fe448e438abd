import { isKind, keyOf, nameOf, type Manifest } from '../../core/manifest.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { wasAppliedByUs } from '../engine/ownership.js';
import type { Lookups, Rules } from '../engine/types.js';
import { installerOf, isAdoptionSource } from '../knative/installers.js';
import { rolledBy } from '../knative/plan/effects.js';
import type { ApplyPlan, Survey } from '../knative/plan/types.js';
import { adoptionOf } from './fields.js';
import { KEEP_ANNOTATION, overriddenFields, withKeptFields } from './kept-fields.js';

/** An owner's rules, and those by which objects become its own and keep values that the cluster has. */
export function withAdoption(lookups: Lookups, rules: Rules): Rules {
  return {
    ...rules,
    prepare: (desired, live) => rules.prepare?.(withKeptFields(desired, live), live) ?? desired,
    adoptionOf: (live, desired) => adoptionOf(live, desired, lookups),
  };
}

/** True for Knative's own namespace, while the install in it is someone else's. */
export function isAdoptedNamespace(
  object: Manifest,
  { namespace }: ResolvedSettings,
  { controllers }: Survey,
): boolean {
  const [controller] = controllers;
  if (!controller || !isKind(object, 'Namespace') || object.metadata.name !== namespace) return false;
  return !wasAppliedByUs(controller) || isAdoptionSource(installerOf(controller)?.id);
}

export function* adoptionWarnings({ installation, objects, live }: ApplyPlan): Iterable<string> {
  const adopted = objects.filter(({ adoption }) => adoption);
  const rolled = rolledBy(adopted);
  for (const { object } of adopted.filter(({ object }) => rolled.has(keyOf(object)))) {
    yield `the configuration differs from the running ${nameOf(object)}, so taking it over replaces its pods`;
  }
  for (const object of installation.objects) {
    for (const field of overriddenFields(object, live.get(keyOf(object)))) {
      yield `${nameOf(object)} keeps the cluster's ${field}, which differs from the configuration's; to apply that, take the field out of ${KEEP_ANNOTATION}`;
    }
  }
}
