import type { Cluster } from '../../kube/cluster.js';
import { outcomeOf, resultOf, type CheckResult } from '../check.js';
import { inOrderOfCause } from './causes.js';
import { CHECKS_WITHOUT_KNATIVE, DOCTOR_CHECKS } from './index.js';
import { DoctorContext, type DiagnoseOptions } from './context.js';

export type { CheckResult } from '../check.js';
export type { DiagnoseOptions } from './context.js';

/**
 * What is wrong with the cluster's Knative, whoever installed it: root causes first, each followed by its
 * symptoms. Writes nothing. Throws CannotRun when there is no kubectl or no cluster.
 */
export async function diagnose(cluster: Cluster, options: DiagnoseOptions = {}): Promise<CheckResult[]> {
  return examine(await DoctorContext.find(cluster, options));
}

export async function examine(context: DoctorContext): Promise<CheckResult[]> {
  const checks = context.isEmpty ? CHECKS_WITHOUT_KNATIVE : DOCTOR_CHECKS;
  const findings = await Promise.all(
    checks.map(async (check) => ({ check, outcome: await outcomeOf(check, context) })),
  );
  return inOrderOfCause(findings).map(({ check, outcome, causedBy }) => ({
    ...resultOf(check.id, outcome),
    ...(causedBy && { causedBy }),
  }));
}
