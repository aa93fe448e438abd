import { CannotRun } from '../../../core/errors.js';
import type { Installation } from '../../../core/settings.js';
import { suggest } from '../../../core/suggest.js';
import type { Cluster } from '../../kube/cluster.js';
import { clusterWideRules } from '../../kube/reviews.js';
import { Snapshot } from '../../kube/snapshot.js';
import { outcomeOf, resultOf, skip, type CheckResult } from '../check.js';
import { reach } from '../connection.js';
import { PREFLIGHT_CHECKS } from './index.js';
import { systemConfigMaps } from '../../state/embedded-yaml.js';

export type { CheckResult } from '../check.js';

export interface PreflightOptions {
  /** The ids of the checks to waive. */
  readonly skip?: readonly string[];
  /** How long the API server may take to answer at all, in milliseconds. */
  readonly timeout?: number;
}

/** Throws a usage error for an id that no check has. */
export function requireKnownChecks(ids: readonly string[] = []): void {
  const known = PREFLIGHT_CHECKS.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    throw new CannotRun(`--skip-check: there is no check "${unknown}"`, suggest(unknown, known));
  }
}

/** Can this be installed here? Writes nothing. Throws CannotRun when there is no kubectl or no cluster. */
export async function runPreflight(
  cluster: Cluster,
  installation: Installation,
  options: PreflightOptions = {},
): Promise<CheckResult[]> {
  requireKnownChecks(options.skip);
  const ended = new AbortController();
  const snapshot = beginPreflight(cluster.until(ended.signal), options.timeout);
  return finishPreflight(snapshot, installation, options.skip).finally(() => ended.abort());
}

/** Starts the reads that the checks of every install need. Whoever uses one later learns of its failure. */
export function beginPreflight(cluster: Cluster, timeout?: number): Snapshot {
  const snapshot = new Snapshot(cluster, ['DaemonSet', 'Deployment', 'Service']);
  void Promise.allSettled([
    reach(snapshot, timeout),
    systemConfigMaps(snapshot),
    snapshot.list('Namespace'),
    clusterWideRules(snapshot),
  ]);
  return snapshot;
}

/** Runs the checks but those `waived`, on the snapshot that `beginPreflight` gave. */
export async function finishPreflight(
  snapshot: Snapshot,
  installation: Installation,
  waived: readonly string[] = [],
): Promise<CheckResult[]> {
  const context = { ...installation, snapshot, versions: await reach(snapshot) };
  return Promise.all(
    PREFLIGHT_CHECKS.map(async (check) => {
      const isWaived = waived.includes(check.id);
      return resultOf(check.id, isWaived ? skip('waived by --skip-check') : await outcomeOf(check, context));
    }),
  );
}
