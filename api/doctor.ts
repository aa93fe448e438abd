import type { CheckResult } from '../installer/checks/check.js';
import { DoctorContext } from '../installer/checks/doctor/context.js';
import { DOCTOR_CHECKS, examine } from '../installer/checks/doctor/index.js';
import { withCluster } from './connect.js';
import { orNoCluster, couldNotRun, type Findings } from './findings.js';
import { settingsIfGiven } from './input.js';
import { withDefaults, type ClusterOptions, type InputOptions } from './options.js';

export interface DoctorOptions extends InputOptions, ClusterOptions {
  /** A namespace with apps, which is then judged alone, or Knative's own. Default: Knative, wherever it is found. */
  readonly namespace?: string;
  /** Also writes a tar.gz of objects, events, logs and findings to this file. */
  readonly bundle?: string;
  /** Makes the text of the findings in the bundle. Default: a line each. */
  readonly formatFindings?: (checks: readonly CheckResult[]) => string;
  /** Called with the result before the bundle is collected, which takes longer and may fail. */
  readonly onFindings?: (findings: DoctorResult) => void;
}

export interface DoctorResult extends Findings {
  /** False when the cluster kept a check from running, so that no failure does not mean that all is well. */
  readonly complete: boolean;
}

/** What is wrong with the cluster's Knative, whoever installed it. A fault is a result; it rejects with `NoCluster`. */
export function doctor(options: DoctorOptions = {}): Promise<DoctorResult> {
  const { bundle: file, formatFindings = lineEach, namespace, progress } = withDefaults(options);
  return withCluster(options, async (connect) => {
    const bundles = file ? await import('../installer/operations/support-bundle/index.js') : undefined;
    if (file) await bundles?.requireWritable(file);
    const settings = await settingsIfGiven(options, connect);
    const context = await orNoCluster(DOCTOR_CHECKS, async () =>
      DoctorContext.find(await connect(), { namespace, settings }),
    );
    const checks = await examine(context);
    const result = { checks, complete: !checks.some(couldNotRun) };
    options.onFindings?.(result);
    if (file) {
      await bundles?.writeSupportBundle(file, context, checks, formatFindings);
      progress.info(`Wrote ${file}. It has names and addresses, but no Secret or users' values.`);
    }
    return result;
  });
}

function lineEach(checks: readonly CheckResult[]): string {
  return checks.map(({ status, id, message }) => `${status}  ${id}: ${message}`).join('\n');
}
