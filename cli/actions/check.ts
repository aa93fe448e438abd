import { requireKnownChecks, runPreflight } from '../../installer/checks/preflight/run.js';
import { PREFLIGHT_CHECKS } from '../../installer/checks/preflight/index.js';
import { connect } from '../connect.js';
import type { ClusterFlags, InputFlags } from '../flags.js';
import { loadInstallation } from '../input.js';
import { createProgress } from '../progress.js';
import { report, reportingNoCluster } from './report.js';

export interface CheckFlags extends ClusterFlags, InputFlags {
  readonly skipCheck?: readonly string[];
}

export async function check(flags: CheckFlags): Promise<void> {
  requireKnownChecks(flags.skipCheck);
  const progress = createProgress(flags);
  const installation = await loadInstallation(flags, progress);
  const ids = PREFLIGHT_CHECKS.map(({ id }) => id);
  const checks = await reportingNoCluster(ids, flags, async () => {
    const { cluster } = await connect(flags, progress);
    return runPreflight(cluster, installation, { skip: flags.skipCheck, timeout: flags.timeout });
  });
  report(checks, flags, true);
}
