import { isRecord } from '../../../core/manifest.js';
import type { Inventory } from '../../knative/inventory.js';
import type { Releases } from './steps.js';

/** The step that is under way. It is stored in the inventory: add, never change. */
export type StepRecord = {
  /** What a rollback returns to. */
  readonly from: Releases;
  /** The Knative Services that were Ready before the step, as `namespace/name`. */
  readonly readyServices: readonly string[];
  /** The same of the objects of Knative's other projects, as `Kind namespace/name`. */
  readonly readyObjects?: readonly string[];
};

/** The last release that was applied to the end. */
export function settledVersion({ settledVersion, plan: settings }: Inventory): string {
  return settledVersion ?? settings.version;
}

/** The record of a step that did not finish. One that `apply` has finished meanwhile does not count. */
export function unfinishedStep(inventory: Inventory): StepRecord | undefined {
  const { state, upgrade } = inventory;
  const isCurrent = isRecord(upgrade?.from) && upgrade.from.version === settledVersion(inventory);
  return state === 'applying' && isCurrent && Array.isArray(upgrade.readyServices)
    ? (upgrade as StepRecord)
    : undefined;
}
