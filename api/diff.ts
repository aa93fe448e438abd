import { planApply } from '../installer/operations/apply/plan.js';
import { reportOf, type ChangeReport } from '../installer/operations/apply/report.js';
import { withCluster } from './connect.js';
import { loadInstallationOrApps } from './input.js';
import type { ClusterOptions, InputOptions } from './options.js';

export interface DiffOptions extends InputOptions, ClusterOptions {}

/** What `apply` would change, and why it would refuse. Writes nothing. */
export function diff(options: DiffOptions = {}): Promise<ChangeReport> {
  return withCluster(options, async (connect) => {
    const installation = await loadInstallationOrApps(options, connect);
    if (Array.isArray(installation)) {
      const { planApps } = await import('../installer/operations/apps/plan.js');
      return (await planApps(await connect(), installation)).report;
    }
    return reportOf(await planApply(await connect(), installation));
  });
}
