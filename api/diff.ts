import { reach } from '../installer/checks/connection.js';
import { Snapshot } from '../installer/kube/snapshot.js';
import { planApply } from '../installer/reconcile/plan/index.js';
import { reportOf, type ChangeReport } from '../installer/reconcile/plan/report.js';
import { withCluster } from './connect.js';
import { loadInstallation } from './input.js';
import { withDefaults, type ClusterOptions, type InputOptions } from './options.js';

export interface DiffOptions extends InputOptions, ClusterOptions {}

/** What `apply` would change, and why it would refuse. Writes nothing. */
export function diff(options: DiffOptions = {}): Promise<ChangeReport> {
  const { timeout } = withDefaults(options);
  return withCluster(options, async (connect) => {
    const installation = await loadInstallation(options, connect);
    const cluster = await connect();
    await reach(new Snapshot(cluster), timeout);
    return reportOf(await planApply(cluster.with({ timeoutMs: () => timeout }), installation));
  });
}
