import { Refused } from '../../../core/errors.js';
import { keyOf, nameOf, type ObjectRef } from '../../../core/manifest.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import type { Cluster } from '../../kube/cluster.js';
import { refOf } from '../../kube/resources.js';
import { withLock } from '../../state/lock.js';
import { confirmChange, type ChangeOptions } from '../change.js';
import { uninstall } from './index.js';
import { planUninstall, type UninstallOptions as PlanOptions, type UninstallPlan } from './plan.js';

export interface UninstallOptions extends ChangeOptions, PlanOptions {
  /** Makes the plan, and changes nothing. */
  readonly dryRun?: boolean;
  /** Called once, before `confirm`. */
  readonly onPlan?: (plan: RemovalReport) => void;
}

interface Removals {
  /** Absent when nothing of ours is installed. */
  readonly version?: string;
  readonly objects: readonly ObjectRef[];
  /** What users made, and a purge deletes. */
  readonly lost: readonly ObjectRef[];
}

export interface RemovalReport extends Removals {
  readonly context: string;
  /** The Istio that istioctl installed, which goes too. */
  readonly istioVersion?: string;
  /** Others' objects, which stay without our fields. */
  readonly restored: readonly ObjectRef[];
  /** The Knative Services, as `namespace/name`. */
  readonly services: readonly string[];
}

/** The JSON output of `uninstall`: add, never change. */
export interface UninstallResult extends Removals {
  readonly dryRun: boolean;
  /** What had to stay, and why. */
  readonly kept: readonly string[];
}

/** Removes what we installed. With `expected`, only an install in that namespace. */
export async function removeInstallation(
  cluster: Cluster,
  expected: ResolvedSettings | undefined,
  options: UninstallOptions,
): Promise<UninstallResult> {
  const { dryRun = false, purge, timeout, progress } = options;
  const shown = await planUninstall(cluster, options);
  if (shown) refuseOtherInstall(expected, shown);
  options.onPlan?.({
    ...removalsOf(shown),
    context: cluster.context,
    istioVersion: shown?.inventory.istioctl?.version,
    restored: shown?.takeBacks.filter(({ patch }) => patch).map(({ object }) => refOf(object)) ?? [],
    services: shown?.services ?? [],
  });
  if (!shown || dryRun) return { dryRun, ...removalsOf(shown), kept: [] };

  const knative = `Knative ${shown.inventory.plan.version}`;
  await confirmChange(
    cluster,
    purge ? `Purge ${knative}, its CRDs and every Knative Service` : `Uninstall ${knative}`,
    options,
  );
  return withLock(cluster, { command: 'uninstall', timeout, progress }, async (locked) => {
    // The question may have stood open for long.
    const plan = await planUninstall(locked, options);
    if (plan && options.confirm) refuseUnseenLoss(shown, plan);
    const kept = plan ? await uninstall(locked, plan, options) : [];
    for (const reason of kept) progress.warn(reason);
    return { dryRun, ...removalsOf(plan), kept };
  });
}

function removalsOf(plan: UninstallPlan | undefined): Removals {
  if (!plan) return { objects: [], lost: [] };
  return {
    version: plan.inventory.plan.version,
    objects: [...plan.objects, ...(plan.purge ? plan.crds : [])].map(refOf),
    lost: plan.lost.map(refOf),
  };
}

function refuseOtherInstall(
  given: ResolvedSettings | undefined,
  { inventory: { plan: settings } }: UninstallPlan,
): void {
  if (!given || given.namespace === settings.namespace) return;
  throw new Refused(
    `Knative is installed in namespace ${settings.namespace}, and the configuration says ${given.namespace}`,
    'Check the context. To remove this install, leave out --config and --dist.',
  );
}

function refuseUnseenLoss(shown: UninstallPlan, plan: UninstallPlan): void {
  const seen = new Set(shown.lost.map(keyOf));
  const unseen = plan.lost.find((object) => !seen.has(keyOf(object)));
  if (unseen)
    throw new Refused(
      `${nameOf(unseen)} has appeared since the list was shown; nothing was changed`,
      'Run the same command again.',
    );
}
