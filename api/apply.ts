import { requireKnownChecks } from '../installer/checks/preflight/run.js';
import {
  applyInstallation,
  type ApplyOptions as OperationOptions,
  type ApplyResult,
} from '../installer/operations/apply.js';
import { withCluster } from './connect.js';
import { loadInstallation } from './input.js';
import { withDefaults, type ClusterOptions, type InputOptions, type Own } from './options.js';

export interface ApplyOptions extends InputOptions, ClusterOptions, Own<OperationOptions> {}

/** Installs or reconciles Knative, and waits until it is ready. Rejects with `ChangeRefused` or `TimedOut` when it is not. */
export function apply(options: ApplyOptions = {}): Promise<ApplyResult> {
  return withCluster(options, async (connect) => {
    requireKnownChecks(options.skipChecks);
    const installation = await loadInstallation(options, connect);
    return applyInstallation(await connect(), installation, withDefaults(options));
  });
}
