import { valueAt, type FieldPath } from '../../core/field-path.js';
import { isKind, type Manifest } from '../../core/manifest.js';
import { isUsersOwn } from '../../core/markers.js';
import { TRUST_BUNDLE_LABEL } from '../../releases/tls.js';
import { childOf, stepsOf } from '../engine/fields/field-set.js';
import { fieldsOf, isOurApply, isUs, managersOf, ownersOf, type Owner } from '../engine/fields/owners.js';
import { hasRollout } from '../kube/pods.js';
import { BEFORE_ADOPTION, isController } from './managers.js';

/** The cluster fills these with its CA certificates. */
const INJECTED = [
  'service.beta.openshift.io/inject-cabundle',
  'config.openshift.io/inject-trusted-cabundle',
  TRUST_BUNDLE_LABEL,
];

/** What people have added to the keys of one of the install's ConfigMaps, or to one of its pods. It changes what runs. */
export function addedFields(desired: Manifest, live: Manifest): FieldPath[] {
  if (isUsersOwn(desired) || managersOf(live).every((owner) => !isPerson(owner))) return [];
  const byPeople = fieldsOf(live, isPerson);
  function within(path: FieldPath): FieldPath[] {
    if (valueAt(live, path) === undefined) return [];
    const inner = (): FieldPath[] =>
      stepsOf(path.reduce(childOf, byPeople) ?? {}).flatMap((step) => within([...path, step]));
    if (path.length === 1 || (valueAt(desired, path) ?? undefined) !== undefined) return inner();
    if (ownersOf(live, path).every((owner) => isPerson(owner) || isOurApply(owner))) return [path];
    // An item that a controller or an adoption brought is not a person's, whatever they changed in it.
    return typeof path.at(-1) === 'string' ? inner() : [];
  }
  if (hasRollout(live)) return within(['spec', 'template', 'spec']);
  const { labels, annotations } = live.metadata;
  if (!isKind(live, 'ConfigMap') || INJECTED.some((key) => key in { ...labels, ...annotations })) return [];
  // Knative reads nothing from its help text.
  return within(['data']).filter(([, key]) => key !== '_example');
}

function isPerson(owner: Owner): boolean {
  return (
    !isUs(owner) &&
    !isController(owner) &&
    ![BEFORE_ADOPTION, 'before-first-apply'].includes(owner.manager ?? '')
  );
}
