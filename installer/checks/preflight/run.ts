import { CannotRun } from '../../../core/errors.js';
import type { Installation } from '../../../core/settings.js';
import { suggest } from '../../../core/suggest.js';
import type { Cluster } from '../../kube/cluster.js';
import { Snapshot } from '../../kube/snapshot.js';
import { outcomeOf, resultOf, scrubberFor, skip, type CheckResult } from '../check.js';
import { readVersions } from '../connection.js';
import { PREFLIGHT_CHECKS } from './index.js';

export type { CheckResult } from '../check.js';

export interface PreflightOptions {
  /** The ids of the checks to waive. */
  readonly skip?: readonly string[];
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
  const context = { ...installation, snapshot: new Snapshot(cluster), versions: await readVersions(cluster) };
  const findings = await Promise.all(
    PREFLIGHT_CHECKS.map(async (check) => {
      const isWaived = options.skip?.includes(check.id);
      return { check, outcome: isWaived ? skip('waived by --skip-check') : await outcomeOf(check, context) };
    }),
  );
  const scrubber = await scrubberFor(
    context.snapshot,
    findings.map(({ outcome }) => outcome),
    installation.objects,
  );
  return findings.map(({ check, outcome }) => resultOf(check.id, outcome, scrubber));
}
