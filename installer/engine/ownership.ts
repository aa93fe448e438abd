import type { FieldPath } from '../../core/field-path.js';
import { isKind, type Manifest } from '../../core/manifest.js';
import { componentOf, MANAGED_BY_LABEL, MANAGER, phaseOf } from '../../core/markers.js';
import { refOf } from '../kube/resources.js';
import { isOurApply, managersOf } from './fields/owners.js';
import type { InventoryEntry } from '../knative/inventory.js';
import { webhooksOf } from '../kube/webhooks.js';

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
