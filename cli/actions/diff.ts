import { reach } from '../../installer/checks/connection.js';
import { Snapshot } from '../../installer/kube/snapshot.js';
import { planApply } from '../../installer/reconcile/plan/index.js';
import { reportOf } from '../../installer/reconcile/plan/report.js';
import { formatChanges } from '../changes.js';
import { connect } from '../connect.js';
import type { ClusterFlags, InputFlags } from '../flags.js';
import { loadInstallation } from '../input.js';
import { print, printJson } from '../output.js';
import { createProgress } from '../progress.js';

export async function diffAction(flags: ClusterFlags & InputFlags): Promise<void> {
  const progress = createProgress(flags);
  const installation = await loadInstallation(flags, progress);
  const { cluster } = await connect(flags, progress, 'Nothing was changed.');
  await reach(new Snapshot(cluster), flags.timeout);

  const report = reportOf(await planApply(cluster.with({ timeoutMs: () => flags.timeout }), installation));
  for (const warning of report.warnings) progress.warn(warning);
  for (const { message, remedy } of report.refusals)
    progress.warn(`apply would stop: ${message}\n  ${remedy}`);
  if (flags.output === 'json') printJson(report);
  else print(formatChanges(report));
  if (report.changed) process.exitCode = 1;
}
