import { withAllMissingRights } from '../installer/checks/rights/missing.js';
import type { ChangeFlags } from '../installer/engine/types.js';
import { planApply } from '../installer/operations/apply/plan.js';
import { reportOf, type ChangeReport } from '../installer/operations/report.js';
import { withCluster } from './connect.js';
import { loadInstallationOrApps } from './input.js';
import type { ClusterOptions, InputOptions } from './options.js';
import { ownerNameOf, type OwnerOptions } from './owner.js';

export interface DiffOptions
  extends InputOptions, ClusterOptions, OwnerOptions, Pick<ChangeFlags, 'prune' | 'deleteData'> {}

/** What `apply` would change, and why it would refuse. Writes nothing. */
export function diff(options: DiffOptions = {}): Promise<ChangeReport> {
  const flags = { prune: options.prune, deleteData: options.deleteData };
  return withCluster(options, async (connect) => {
    const installation = await loadInstallationOrApps(options, connect);
    if (Array.isArray(installation)) {
      const { planApps } = await import('../installer/operations/apps/plan.js');
      const owner = await ownerNameOf(options.dist ?? '', options);
      const [cluster, folder] = [await connect(), { owner, objects: installation }];
      const plan = await planApps(cluster, folder, flags).catch(async (error: unknown) => {
        const { rightsToDiffApps } = await import('../installer/operations/apps/rights.js');
        return withAllMissingRights(error, cluster, 'diff', rightsToDiffApps(folder));
      });
      return plan.report;
    }
    const cluster = await connect();
    const plan = await planApply(cluster, installation, { ...flags, isReadOnly: true }).catch(
      async (error: unknown) => {
        const { rightsToDiff } = await import('../installer/checks/rights/install.js');
        return withAllMissingRights(error, cluster, 'diff', rightsToDiff(installation));
      },
    );
    return reportOf(plan);
  });
}
