import { PREFLIGHT_CHECKS, requireKnownChecks, runPreflight } from '../installer/checks/preflight/index.js';
import { withCluster } from './connect.js';
import { orNoCluster, type Findings } from './findings.js';
import { loadInstallation } from './input.js';
import type { ClusterOptions, InputOptions } from './options.js';

export interface CheckOptions extends InputOptions, ClusterOptions {
  /** The ids of the checks to waive. */
  readonly skipChecks?: readonly string[];
}

/** Can this be installed here? Writes nothing. A failed check is a result; it rejects with `NoCluster`. */
export function check(options: CheckOptions = {}): Promise<Findings> {
  const { skipChecks: skip } = options;
  return withCluster(options, async (connect) => {
    requireKnownChecks(skip);
    const installation = await loadInstallation(options, connect);
    return orNoCluster(PREFLIGHT_CHECKS, async () => ({
      checks: await runPreflight(await connect(), installation, { skip }),
    }));
  });
}
