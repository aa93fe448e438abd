import { requireKnownChecks } from '../installer/checks/preflight/index.js';
import {
  applyInstallation,
  type ApplyRunOptions,
  type ApplyResult,
} from '../installer/operations/apply/index.js';
import { withCluster } from './connect.js';
import { loadInstallationOrApps } from './input.js';
import { withDefaults, type ClusterOptions, type InputOptions, type Own } from './options.js';
import { ownerNameOf, type OwnerOptions } from './owner.js';

export interface ApplyOptions extends InputOptions, ClusterOptions, OwnerOptions, Own<ApplyRunOptions> {}

/** Installs or reconciles Knative, and waits until it is ready. Rejects with `ChangeRefused` or `TimedOut` when it is not. */
export function apply(options: ApplyOptions = {}): Promise<ApplyResult> {
  return withCluster(options, async (connect) => {
    requireKnownChecks(options.skipChecks);
    const installation = await loadInstallationOrApps(options, connect);
    if (Array.isArray(installation)) {
      const { applyApps } = await import('../installer/operations/apps/index.js');
      const owner = await ownerNameOf(options.dist ?? '', options);
      return applyApps(await connect(), { owner, objects: installation }, withDefaults(options));
    }
    return applyInstallation(await connect(), installation, withDefaults(options));
  });
}
