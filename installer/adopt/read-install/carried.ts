import { copyField, isEmpty, startsWith, valueAt, type FieldPath } from '../../../core/field-path.js';
import { containersOf, isKind, type Manifest } from '../../../core/manifest.js';
import { controlledWorkload, isBookkeeping, isShared } from '../../../core/markers.js';
import { changedFields, isSame, type FieldChange } from '../../engine/fields/compare.js';
import { isUs, ownersOf } from '../../engine/fields/owners.js';
import { withoutControllersFields } from '../../knative/live-values.js';
import { isInstaller, isKubectl } from '../../knative/managers.js';
import { controllerFields } from '../fields.js';
import { isServerDefault } from './defaults.js';

/** What tells the application, its release and its manager. The model decides these. */
const MARKER =
  /^(cdk8s-knative\/|app\.kubernetes\.io\/(name|version|managed-by)$|(serving|eventing)\.knative\.dev\/release$|knative\.dev\/example-checksum$)/;

/** The fields that other stages compare. */
const DESCRIBED: readonly unknown[] = ['data', 'rules', 'spec'];

/** Outside `data`, `rules` and `spec`, and anywhere in a CRD: the fields whose live state the file must say. */
export function carriedFields(modelled: Manifest, live: Manifest): FieldPath[] {
  if (isShared(modelled)) return [];
  const isCrd = isKind(live, 'CustomResourceDefinition');
  const isCarried = ({ path, before, after }: FieldChange): boolean => {
    const key = path.at(-1);
    const isMetadata = startsWith(path, 'metadata');
    if (isMetadata && typeof key === 'string' && (MARKER.test(key) || isBookkeeping(key))) return false;
    if (isCrd && key === 'description' && typeof (before ?? after) === 'string') return false;
    // The server leaves out zero values.
    if (before === undefined) return Boolean(after) && !isEmpty(after);
    const owners = ownersOf(live, path);
    if (!owners.every((owner) => isUs(owner) || isKubectl(owner) || isInstaller(owner))) return false;
    if (after !== undefined) return true;
    // A label or an annotation that we never set stays without our help.
    if (isMetadata) return owners.some(isUs);
    return owners.length > 0 && !isDefault(live, path);
  };
  return changedFields(live, withoutControllersFields(modelled, live, []))
    .filter(({ path }) => isCrd || !DESCRIBED.includes(path[0]))
    .filter(({ path }) => !controllerFields(live).some((field) => isSame(field, path)))
    .filter(isCarried)
    .map(({ path }) => path);
}

function isDefault(live: Manifest, path: FieldPath): boolean {
  return isServerDefault(live, path) || isServerDefault(live, path.slice(0, -1));
}

/** A workload's count and variables are no settings where a controller writes them. */
export function withoutControlledValues(modelled: Manifest, live: Manifest): Manifest {
  if (!controlledWorkload(modelled)) return live;
  const yielded = withoutControllersFields(modelled, live, []);
  const variables = containersOf(modelled)
    .map(({ name }) => ['spec', 'template', 'spec', 'containers', { name }, 'env'])
    .filter((path) => !isSame(valueAt(yielded, path), valueAt(modelled, path)));
  return [['spec', 'replicas'], ...variables].reduce(
    (object, path) => copyField(modelled, object, path) as Manifest,
    live,
  );
}
