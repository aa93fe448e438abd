import { formatFieldPath, valueAt, type FieldPath } from '../../core/field-path.js';
import { isKind, type Manifest } from '../../core/manifest.js';
import { MANAGER } from '../../core/markers.js';
import { LAST_APPLIED } from '../engine/fields/compare.js';
import { isServerDefault } from './read-install/defaults.js';
import { beyond, childOf, only, stepsOf, union, without, type FieldSet } from '../engine/fields/field-set.js';
import {
  BEFORE_ADOPTION,
  fieldsOf,
  isInstaller,
  isKubectl,
  isOurApply,
  ownersOf,
  setOf,
  type Owner,
} from '../engine/fields/owners.js';
import { predictApply } from '../engine/fields/predict.js';
import { copyField } from './kept-fields.js';
import { installerOf, isAdoptionSource, withoutMarks } from '../knative/installers.js';
import { controllerFields, wasAppliedByUs } from '../engine/ownership.js';

const EXAMPLE: readonly FieldPath[] = [
  ['data', '_example'],
  ['metadata', 'annotations', 'knative.dev/example-checksum'],
];

/** Maps that are judged key by key, even where the configuration has none of their keys. */
const SECTIONS = ['metadata', 'metadata.labels', 'metadata.annotations', 'data'];

/** Fields of which the API server allows only one at a time. */
const ALTERNATIVES: readonly (readonly unknown[])[] = [
  ['value', 'valueFrom'],
  ['exec', 'grpc', 'httpGet', 'sleep', 'tcpSocket'],
  ['configMap', 'csi', 'downwardAPI', 'emptyDir', 'hostPath', 'persistentVolumeClaim', 'projected', 'secret'],
  ['service', 'url'],
];
const BUDGETS = ['minAvailable', 'maxUnavailable'];

const isByHand = (owner: Owner): boolean =>
  !isInstaller(owner) && (isKubectl(owner) || owner.manager === 'before-first-apply');

/** True for an object that we have never applied, or that Helm or the Operator has written since. */
export function needsAdoption(live: Manifest, desired: Manifest): boolean {
  return !wasAppliedByUs(live) || isAdoptionSource(installerOf(live, desired)?.id);
}

/** The fields that came with `live` and that `desired` does not name. Adoption leaves them as they are. */
export function fieldsLeftAlone(live: Manifest, desired: Manifest): FieldPath[] {
  const bare = unmarked(live, desired);
  const discarded = discardedFields(live, desired).map(formatFieldPath);
  return unnamedFields(installedFields(live), bare, desired).filter(
    (path) => !isServerDefault(live, path) && !discarded.includes(formatFieldPath(path)),
  );
}

/** `live` with the fields that `desired` names moved to us. No value changes but the old installer's marks, so no pod restarts. */
export function takenOver(live: Manifest, desired: Manifest): Manifest {
  const installed = installedFields(live);
  const [left, discarded] = [fieldsLeftAlone(live, desired), discardedFields(live, desired)];
  const byHand = fieldsOf(live, isByHand);
  // Defaults become ours too: our apply drops them, they come straight back, and then they are nobody's.
  const ours = union([
    fieldsOf(live, isOurApply),
    left.reduce(without, installed),
    ...discarded.map((path) => only(byHand, path)),
  ]);
  const entry = { apiVersion: live.apiVersion, fieldsType: 'FieldsV1' };
  const rest = union(left.map((path) => only(installed, path)));
  const managedFields = [
    { ...entry, manager: MANAGER, operation: 'Apply', fieldsV1: ours },
    ...(left.length > 0 ? [{ ...entry, manager: BEFORE_ADOPTION, operation: 'Update', fieldsV1: rest }] : []),
    ...(live.metadata.managedFields ?? [])
      .filter((owner) => !isInstaller(owner) && !isOurApply(owner))
      .map((owner) =>
        isByHand(owner)
          ? { ...owner, fieldsV1: discarded.reduce(without, beyond(setOf(owner), desired)) }
          : owner,
      ),
  ];
  const bare = unmarked(live, desired);
  return { ...bare, metadata: { ...bare.metadata, managedFields } };
}

/** The object once it is taken over and applied. A dry run comes before the takeover, so it removes nothing. */
export function afterAdoption(live: Manifest, desired: Manifest, dryRun?: Manifest): Manifest {
  const applied =
    dryRun ?? predictApply(live, desired, (owner) => isInstaller(owner) || isOurApply(owner), {});
  return discardedFields(live, desired).reduce(
    (object, path) => copyField(desired, object, path) as Manifest,
    withoutMarks(applied, desired),
  );
}

/** With kubectl's annotation, the next `kubectl apply` of the old files would take them for the last state. */
function unmarked(live: Manifest, desired: Manifest): Manifest {
  const { metadata } = withoutMarks(live, desired);
  const { [LAST_APPLIED]: lastApplied, ...annotations } = metadata.annotations ?? {};
  return { ...live, metadata: { ...metadata, annotations } };
}

function installedFields(live: Manifest): FieldSet {
  const notSettings = [...controllerFields(live), ['metadata', 'ownerReferences'], ['status']];
  return notSettings.reduce(without, fieldsOf(live, isInstaller));
}

/** All that adoption removes: Knative's help text, and what cannot stand beside a field of `desired`. */
function discardedFields(live: Manifest, desired: Manifest): FieldPath[] {
  const held = fieldsOf(live, (owner) => isInstaller(owner) || isByHand(owner));
  const isExample = (path: FieldPath): boolean =>
    EXAMPLE.some((example) => formatFieldPath(example) === formatFieldPath(path)) &&
    ownersOf(live, path).every(isInstaller);
  return unnamedFields(held, live, desired).filter((path) => isExample(path) || isExcluded(path, desired));
}

function isExcluded(path: FieldPath, desired: Manifest): boolean {
  const has = (field: unknown): unknown => valueAt(desired, [...path.slice(0, -1), String(field)]);
  if (path[0] !== 'spec' && path[0] !== 'webhooks') return false;
  if (path.at(-1) === 'rollingUpdate') return (has('type') ?? 'RollingUpdate') !== 'RollingUpdate';
  if (['labels', 'annotations'].includes(path.at(-2) as string)) return false;
  const groups = isKind(desired, 'PodDisruptionBudget') ? [BUDGETS] : ALTERNATIVES;
  return groups.some(
    (group) => group.includes(path.at(-1)) && group.some((other) => has(other) !== undefined),
  );
}

/** The outermost fields of `set` that `live` has and `desired` lacks. */
function unnamedFields(
  set: FieldSet,
  live: Manifest,
  desired: Manifest,
  parent: FieldPath = [],
): FieldPath[] {
  return stepsOf(set).flatMap((step) => {
    const path = [...parent, step];
    if (valueAt(live, path) === undefined) return [];
    const isNamed =
      (valueAt(desired, path) ?? undefined) !== undefined || SECTIONS.includes(formatFieldPath(path));
    return isNamed ? unnamedFields(childOf(set, step) ?? {}, live, desired, path) : [path];
  });
}
