import type { ObjectRef } from '../../core/manifest.js';
import type { Takeover } from '../adopt/takeover/steps.js';
import { differencesIn } from '../engine/plan.js';
import { changeOf, type ReportedChange } from '../engine/report.js';
import type { Changes } from '../engine/types.js';
import type { AdoptionSource } from '../knative/installers.js';
import { differencesOf, type ApplyPlan, type Restart } from '../knative/plan/types.js';
import { refOf } from '../kube/resources.js';

/** A plan as `-o json` prints it, with only the values that are known to be harmless. This is a public format: add, never change. */
export interface ChangeReport {
  readonly version: string;
  readonly changed: boolean;
  readonly changes: readonly ReportedChange[];
  /** What has left a folder of apps or your own charts, and stays until a run with `prune`. */
  readonly left: readonly ObjectRef[];
  readonly restarts: readonly Restart[];
  /** The settings whose change replaces the pods of every Knative Service. */
  readonly userPodsRestartFor: readonly string[];
  /** The steps that free the install from the Operator or Helm, before any of the changes. */
  readonly takeover?: { readonly from: AdoptionSource; readonly steps: readonly string[] };
  readonly warnings: readonly string[];
  readonly refusals: readonly { readonly message: string; readonly remedy?: string }[];
}

export function reportOfChanges(
  plan: Changes,
  version: string,
  differences = differencesIn(plan),
): ChangeReport {
  return {
    version,
    changed: differences.length > 0,
    changes: differences.map(changeOf),
    left: plan.left.map(refOf),
    restarts: [],
    userPodsRestartFor: [],
    warnings: plan.warnings,
    refusals: plan.refusals.map(({ message, remedy }) => ({ message, remedy })),
  };
}

export function reportOf(plan: ApplyPlan & { readonly takeover?: Takeover }): ChangeReport {
  const { installation, restarts, userPodsRestartFor, takeover } = plan;
  const report = reportOfChanges(plan, installation.settings.version, differencesOf(plan));
  const steps = takeover?.steps.map(({ description }) => description) ?? [];
  return {
    ...report,
    changed: report.changed || restarts.length > 0 || (steps.length > 0 && plan.refusals.length === 0),
    restarts,
    userPodsRestartFor,
    ...(takeover && steps.length > 0 && { takeover: { from: takeover.source, steps } }),
  };
}
