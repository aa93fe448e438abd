import { CannotRun } from '../../core/errors.js';
import type { Installation } from '../../core/plan.js';
import { suggest } from '../../core/suggest.js';
import type { Kubectl } from '../cluster/kubectl.js';
import { clusterWideRules } from '../cluster/reviews.js';
import { Snapshot } from '../cluster/snapshot.js';
import { outcomeOf, resultOf, skip, type CheckResult } from './check.js';
import { reach } from './connection.js';
import { PREFLIGHT_CHECKS } from './preflight/index.js';
import { systemConfigMaps } from './shared/settings.js';

export type { CheckResult } from './check.js';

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
  kubectl: Kubectl,
  installation: Installation,
  options: PreflightOptions = {},
): Promise<CheckResult[]> {
  requireKnownChecks(options.skip);
  const ended = new AbortController();
  const snapshot = beginPreflight(kubectl.until(ended.signal), options.timeout);
  return finishPreflight(snapshot, installation, options.skip).finally(() => ended.abort());
}

/** Starts the reads that the checks of every install need. Whoever uses one later learns of its failure. */
export function beginPreflight(kubectl: Kubectl, timeout?: number): Snapshot {
  const snapshot = new Snapshot(kubectl, ['DaemonSet', 'Deployment', 'Service']);
  void Promise.allSettled([
    reach(snapshot, timeout),
    systemConfigMaps(snapshot),
    snapshot.cluster('Namespace'),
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
