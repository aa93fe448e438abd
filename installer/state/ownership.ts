import { isKind, isRecord, type Manifest } from '../../core/manifest.js';
import { componentOf, MANAGED_BY_LABEL, MANAGER, phaseOf } from '../../core/markers.js';
import { refOf } from '../kube/resources.js';
import { LAST_APPLIED } from './fields/compare.js';
import { beyond, union, within, without, type FieldSet } from './fields/field-set.js';
import { fieldsOf, isKubectl, isOurApply, managersOf, setOf, type Owner } from './fields/owners.js';
import type { FieldPath } from '../../core/field-path.js';
import type { InventoryEntry } from './inventory.js';
import { isWebhookConfiguration } from './webhooks.js';

export function entryOf(object: Manifest): InventoryEntry {
  return { ...refOf(object), component: componentOf(object), phase: phaseOf(object) };
}

export function wasAppliedByUs(live: Manifest): boolean {
  return managersOf(live).some(isOurApply);
}

/**
 * True for an object that we installed. Any one of the three signs can mislead: someone else may have made an object
 * of a recorded name, applied our files by hand, or been handed an object that we once applied.
 */
export function isOurs(live: Manifest, entry: InventoryEntry | undefined): boolean {
  const signs = [
    wasAppliedByUs(live),
    entry !== undefined && !entry.fields,
    live.metadata.labels?.[MANAGED_BY_LABEL] === MANAGER,
  ];
  return signs.filter(Boolean).length >= 2;
}

/** `kubectl apply`, client-side or server-side. */
export function isFileApply(owner: Owner): boolean {
  return owner.manager === 'kubectl-client-side-apply' || (isKubectl(owner) && owner.operation === 'Apply');
}

/** The fields that a takeover makes ours, so that our next apply removes those that we do not want. */
function inheritedFields(live: Manifest): FieldSet {
  return controllerFields(live).reduce(without, fieldsOf(live, isFileApply));
}

/** Of the inherited fields, those that a person wrote. The rest are defaults, which come straight back. */
export function writtenByHand(live: Manifest): FieldSet {
  const inherited = inheritedFields(live);
  try {
    const lastApplied: unknown = JSON.parse(live.metadata.annotations?.[LAST_APPLIED] ?? '');
    return isRecord(lastApplied) ? within(inherited, lastApplied) : inherited;
  } catch {
    return inherited;
  }
}

/** Values that a controller maintains, even where the files once gave the same ones. */
function controllerFields(live: Manifest): FieldPath[] {
  if (isKind(live, 'Deployment')) return [['spec', 'replicas']];
  if (isKind(live, 'Secret')) return [['data']];
  if (isKind(live, 'ClusterRole') && live.aggregationRule) return [['rules']];
  return (isWebhookConfiguration(live) ? (live.webhooks ?? []) : []).flatMap(({ name }) => [
    ['webhooks', { name }, 'rules'],
    ['webhooks', { name }, 'clientConfig', 'caBundle'],
  ]);
}

/** `live` with the ownership of its fields moved to us. No value changes, so no pod restarts. */
export function takenOver(live: Manifest, desired: Manifest): Manifest {
  const isByHand = (owner: Owner): boolean => isKubectl(owner) || owner.manager === 'before-first-apply';
  const others = (live.metadata.managedFields ?? [])
    .filter((owner) => !isFileApply(owner) && !isOurApply(owner))
    .map((owner) => (isByHand(owner) ? { ...owner, fieldsV1: beyond(setOf(owner), desired) } : owner));
  const ours = {
    manager: MANAGER,
    operation: 'Apply',
    apiVersion: live.apiVersion,
    fieldsType: 'FieldsV1',
    fieldsV1: union([fieldsOf(live, isOurApply), inheritedFields(live)]),
  };
  // With this annotation, the next `kubectl apply` of the old files would take them for the last state.
  const { [LAST_APPLIED]: lastApplied, ...annotations } = live.metadata.annotations ?? {};
  return { ...live, metadata: { ...live.metadata, annotations, managedFields: [ours, ...others] } };
}
