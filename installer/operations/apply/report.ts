import { formatFieldPath } from '../../../core/field-path.js';
import { isSame } from '../../engine/fields/compare.js';
import { masked } from '../../engine/fields/describe.js';
import type { AdoptionSource } from '../../knative/installers.js';
import { differencesOf } from './plan.js';
import type { ApplyPlan, Difference, Restart } from '../../engine/types.js';

export interface ReportedField {
  readonly path: string;
  readonly before?: unknown;
  readonly after?: unknown;
  /** Who set the value that would be overwritten, when that is a conflict. */
  readonly conflictsWith?: readonly string[];
}

export interface ReportedChange {
  readonly action: Exclude<Difference['action'], 'none'>;
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly reason?: string;
  readonly fields: readonly ReportedField[];
  /** In an adoption, the paths of the fields that the configuration does not name, and that stay as they are. */
  readonly leftAlone?: readonly string[];
}

/** A plan as `-o json` prints it, with only the values that are known to be harmless. This is a public format: add, never change. */
export interface ChangeReport {
  readonly version: string;
  readonly changed: boolean;
  readonly changes: readonly ReportedChange[];
  readonly restarts: readonly Restart[];
  /** The settings whose change replaces the pods of every Knative Service. */
  readonly userPodsRestartFor: readonly string[];
  /** The steps that free the install from the Operator or Helm, before any of the changes. */
  readonly takeover?: { readonly from: AdoptionSource; readonly steps: readonly string[] };
  readonly warnings: readonly string[];
  readonly refusals: readonly { readonly message: string; readonly remedy?: string }[];
}

export function reportOf(plan: ApplyPlan): ChangeReport {
  const changes = differencesOf(plan).map(changeOf);
  const { takeover } = plan;
  const steps = takeover?.steps.map(({ description }) => description) ?? [];
  return {
    version: plan.installation.settings.version,
    changed:
      changes.length > 0 || plan.restarts.length > 0 || (steps.length > 0 && plan.refusals.length === 0),
    changes,
    restarts: plan.restarts,
    userPodsRestartFor: plan.userPodRollers,
    ...(takeover && steps.length > 0 && { takeover: { from: takeover.source, steps } }),
    warnings: plan.warnings,
    refusals: plan.refusals.map(({ message, remedy }) => ({ message, remedy })),
  };
}

export function changeOf(difference: Difference): ReportedChange {
  const { object, action, reason, fields, conflicts, leftAlone = [] } = difference;
  const { apiVersion, kind, metadata } = object;
  return {
    action: action as ReportedChange['action'],
    apiVersion,
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
    reason,
    fields: fields.map((field) => {
      const { path, before, after } = masked(object, field);
      const conflictsWith = conflicts.find((conflict) => isSame(conflict.path, path))?.managers;
      return { path: formatFieldPath(path), before, after, conflictsWith };
    }),
    ...(leftAlone.length > 0 && { leftAlone: leftAlone.map(formatFieldPath) }),
  };
}
