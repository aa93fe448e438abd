import { existsSync } from 'node:fs';
import type { CheckResult } from '../installer/checks/check.js';
import { diagnose } from '../installer/checks/doctor/index.js';
import { confirmChange, type ChangeOptions } from '../installer/operations/change.js';
import {
  smoke as runSmoke,
  type SmokeRunOptions,
  type SmokeResult,
} from '../installer/operations/smoke/index.js';
import { withCluster } from './connect.js';
import { settingsIfGiven } from './input.js';
import { DEFAULT_CONFIG, withDefaults, type ClusterOptions, type InputOptions, type Own } from './options.js';

export interface SmokeOptions
  extends
    InputOptions,
    ClusterOptions,
    Own<ChangeOptions>,
    Pick<SmokeRunOptions, 'namespace' | 'image' | 'scaleToZero' | 'external' | 'address'> {
  /** Called after a failure, with what the doctor found while the Service was still there. */
  readonly onDiagnosis?: (checks: readonly CheckResult[]) => void;
}

/** Deploys a Knative Service, calls it through the gateway, and removes it whatever happens. */
export function smoke(given: SmokeOptions = {}): Promise<SmokeResult> {
  const options = withDefaults(given);
  return withCluster(options, async (connect) => {
    const config = options.config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
    const settings = await settingsIfGiven({ ...options, config }, connect);
    const cluster = await connect();
    return runSmoke(cluster, {
      ...options,
      settings,
      confirm: (action) => confirmChange(cluster, action, options),
      // If the diagnosis fails too, the smoke test's own failure is still the one to report.
      onFailure: async () => options.onDiagnosis?.(await diagnose(cluster, { settings }).catch(() => [])),
    });
  });
}
