import { copyField, formatFieldPath, isEmpty, valueAt, type FieldPath } from '../../core/field-path.js';
import { HELM_POLICY } from '../../core/keep.js';
import { isKind, withoutAnnotations, type Manifest } from '../../core/manifest.js';
import {
  isBookkeeping,
  isUsersOwn,
  MANAGED_BY_LABEL,
  MANAGER,
  OWNER_ANNOTATION,
} from '../../core/markers.js';
import { isSame, LAST_APPLIED } from '../engine/fields/compare.js';
import { stepsOf, union, without, type FieldSet } from '../engine/fields/field-set.js';
import { fieldsOf, isOurApply, managersOf, ownersOf, setOf, type Owner } from '../engine/fields/owners.js';
import { predictApply } from '../engine/fields/predict.js';
import { wasAppliedByUs } from '../engine/ownership.js';
import type { Adoption, Lookups } from '../engine/types.js';
import { addedFields } from '../knative/added-fields.js';
import { installerOf, isAdoptionSource, isOperatorReference } from '../knative/installers.js';
import { BEFORE_ADOPTION, isInstaller, isKubectl } from '../knative/managers.js';
import { webhooksOf } from '../kube/webhooks.js';
import { beyond, only, unnamedFields } from './field-sets.js';

const EXAMPLE: readonly FieldPath[] = [
  ['data', '_example'],
  ['metadata', 'annotations', 'knative.dev/example-checksum'],
];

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
  return (
    !(wasAppliedByUs(live) || hasNoFieldsToOwn(live, desired)) ||
    isAdoptionSource(installerOf(live, desired)?.id)
  );
}

/** An apply of nothing but a name leaves no managed fields. Such an object is taken as ours unless it shows another maker. */
function hasNoFieldsToOwn(live: Manifest, desired: Manifest): boolean {
  const { apiVersion, kind, metadata, ...body } = withoutAnnotations(desired, [OWNER_ANNOTATION]);
  return (
    [body, metadata.labels, metadata.annotations, live.metadata.ownerReferences].every(isEmpty) &&
    managersOf(live).every(
      (owner) => stepsOf(setOf(owner)).every((step) => step === 'metadata') && !isKubectl(owner),
    )
  );
}

/** How an object that is not ours yet becomes so. */
export function adoptionOf(
  live: Manifest,
  desired: Manifest,
  lookups: Lookups,
): Promise<Adoption> | undefined {
  if (!needsAdoption(live, desired)) return undefined;
  const mayHaveDefaults = fieldsLeftAlone(live, desired).some(
    ([field]) => field !== 'metadata' && field !== 'data',
  );
  return (mayHaveDefaults ? lookups.withDefaults(desired, live) : Promise.resolve(undefined)).then(
    (defaulted) => ({
      leftAlone: fieldsLeftAlone(live, desired, defaulted),
      outcome: (dryRun) => afterAdoption(live, desired, dryRun),
      claim: (current) => takenOver(current, desired, defaulted),
      isOpposed: isHandEdit,
    }),
  );
}

/** The fields that came with `live`, and that neither `desired` names nor the server would give it. They stay as they are. */
export function fieldsLeftAlone(live: Manifest, desired: Manifest, defaulted?: Manifest): FieldPath[] {
  const discarded = discardedFields(live, desired).map(formatFieldPath);
  return unnamedFields(installedFields(live), unmarked(live, desired), desired).filter(
    (path) =>
      !isSame(valueAt(defaulted, path), valueAt(live, path)) && !discarded.includes(formatFieldPath(path)),
  );
}

/** `live` with the fields that `desired` names moved to us. No value changes but the old installer's marks, so no pod restarts. */
export function takenOver(live: Manifest, desired: Manifest, defaulted?: Manifest): Manifest {
  const installed = installedFields(live);
  const [left, discarded] = [fieldsLeftAlone(live, desired, defaulted), discardedFields(live, desired)];
  const byHand = fieldsOf(live, isByHand);
  // We take the defaulted fields too. Our apply then drops them, and the server sets them again with no manager.
  const ours = union([
    fieldsOf(live, isOurApply),
    left.reduce(without, installed),
    ...discarded.map((path) => only(byHand, path)),
  ]);
  const entry = { apiVersion: live.apiVersion, fieldsType: 'FieldsV1' };
  // Fields that people added before the adoption are recorded too, so that they do not count as drift later.
  const others = fieldsOf(live, (owner) => !isInstaller(owner));
  const added = addedFields(desired, live).map((path) => only(others, path));
  const rest = union([...left.map((path) => only(installed, path)), discarded.reduce(without, union(added))]);
  const managedFields = [
    { ...entry, manager: MANAGER, operation: 'Apply', fieldsV1: ours },
    ...(!isEmpty(rest) ? [{ ...entry, manager: BEFORE_ADOPTION, operation: 'Update', fieldsV1: rest }] : []),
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
function afterAdoption(live: Manifest, desired: Manifest, dryRun?: Manifest): Manifest {
  const applied =
    dryRun ??
    predictApply(live, desired, (owner) => isInstaller(owner) || isOurApply(owner), {
      dropped: {},
      isApplied: true,
    });
  return discardedFields(live, desired).reduce(
    (object, path) => copyField(desired, object, path) as Manifest,
    withoutMarks(applied, desired),
  );
}

/** With kubectl's annotation, the next `kubectl apply` of the old files would take them for the last state. */
export function unmarked(live: Manifest, desired?: Manifest): Manifest {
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

/** `live` without the labels, annotations and owner references of Helm and the Operator, but for those that `desired` has. */
function withoutMarks(live: Manifest, desired?: Manifest): Manifest {
  // A user's keep annotation stays after Helm's marks are gone.
  const kept = desired && isUsersOwn(desired) ? HELM_POLICY : undefined;
  const rest = (section: 'labels' | 'annotations'): Record<string, string> | undefined => {
    const isMark = ([key, value]: [string, string]): boolean =>
      key !== kept &&
      (isBookkeeping(key) || (key === MANAGED_BY_LABEL && value === 'Helm')) &&
      desired?.metadata[section]?.[key] !== value;
    const entries = live.metadata[section];
    return entries && Object.fromEntries(Object.entries(entries).filter((entry) => !isMark(entry)));
  };
  const ownerReferences = live.metadata.ownerReferences?.filter((owner) => !isOperatorReference(owner));
  const marks = { labels: rest('labels'), annotations: rest('annotations'), ownerReferences };
  return { ...live, metadata: { ...live.metadata, ...marks } };
}

/** Values that a controller maintains, even where the files once gave the same ones. */
export function controllerFields(live: Manifest): FieldPath[] {
  if (isKind(live, 'Deployment')) return [['spec', 'replicas']];
  if (isKind(live, 'Secret')) return [['data']];
  if (isKind(live, 'ClusterRole') && live.aggregationRule) return [['rules']];
  return webhooksOf(live).flatMap(({ name }) => [
    ['webhooks', { name }, 'rules'],
    ['webhooks', { name }, 'clientConfig', 'caBundle'],
  ]);
}

/** A person's change of single fields, as opposed to the apply of a whole file. */
function isHandEdit(owner: Owner): boolean {
  return (
    /^kubectl-(edit|patch|set|label|annotate|replace)$/.test(owner.manager ?? '') ||
    (isKubectl(owner) && owner.subresource === 'scale')
  );
}
