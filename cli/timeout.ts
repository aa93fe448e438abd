import { Refused } from '../core/errors.js';
import type { ResolvedSettings } from '../core/settings.js';
import { isFault, type CheckResult } from '../installer/checks/check.js';
import type { Cluster } from '../installer/kube/cluster.js';
import { NotReady } from '../installer/reconcile/session.js';
import { formatFindings } from './findings.js';
import type { CommonFlags } from './flags.js';
import { printJson } from './output.js';

const REACH_MS = 5000;

/** Throws `error`. A timeout gets the doctor's diagnosis first. */
export async function diagnoseTimeout(
  error: unknown,
  cluster: Cluster,
  settings: ResolvedSettings,
  flags: CommonFlags,
): Promise<never> {
  if (!(error instanceof NotReady)) throw error;
  const { diagnose } = await import('../installer/checks/doctor/run.js');
  const checks = await diagnose(cluster, {
    namespace: settings.namespace,
    settings,
    timeout: REACH_MS,
  }).catch((): CheckResult[] => []);
  if (flags.output === 'json')
    printJson({ version: settings.version, ready: false, notReady: error.problems, checks });
  if (!checks.some(isFault)) throw error;
  const diagnosis = formatFindings(checks, { stream: process.stderr });
  throw new Refused(`${error.message}\n\nDiagnosis:\n${diagnosis}\n`, error.remedy);
}
