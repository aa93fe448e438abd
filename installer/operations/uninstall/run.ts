import { Refused } from '../../../core/errors.js';
import { keyOf, nameOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { qualified } from '../../../core/text.js';
import { ISTIO } from '../../../releases/third-parties/istio.js';
import { isOfEventing } from '../../addons/eventing/objects.js';
import { recordedIstio } from '../../addons/istio/upgrade.js';
import { isKnativeService } from '../../knative/discover.js';
import { countTraffic } from '../../knative/traffic.js';
import { withLock } from '../../engine/lock.js';
import type { Cluster } from '../../kube/cluster.js';
import { refOf } from '../../kube/resources.js';
import { confirmChange, type ChangeOptions } from '../change.js';
import { uninstall } from './index.js';
import {
  deletionsOf,
  describeStaying,
  planUninstall,
  type UninstallFlags,
  type UninstallPlan,
} from './plan.js';

export interface UninstallRunOptions extends ChangeOptions, UninstallFlags {
  /** Makes the plan, and changes nothing. */
  readonly dryRun?: boolean;
  /** Called once, before `confirm`. */
  readonly onPlan?: (plan: RemovalReport) => void;
}

interface Removed {
  /** Absent when nothing of ours is installed. */
  readonly version?: string;
  readonly objects: readonly ObjectRef[];
  /** What users made, and a purge deletes. */
  readonly lost: readonly ObjectRef[];
  /** What has to stay, and why. */
  readonly kept: readonly string[];
  /** What others use, and all their objects that do. None are listed where the cluster does not show them. */
  readonly shared: readonly {
    readonly name: string;
    readonly removed: boolean;
    readonly users: readonly ObjectRef[];
  }[];
}

export interface RemovalReport extends Removed {
  readonly context: string;
  /** The version of an Istio that goes too, where it did not come from a manifest. */
  readonly istioVersion?: string;
  /** Others' objects, which stay without our fields. */
  readonly restored: readonly ObjectRef[];
  /** The Knative Services, as `namespace/name`. */
  readonly services: readonly string[];
  /** All that takes traffic, such as `2 Knative Services and 1 Route`. Empty when nothing does. */
  readonly traffic: string;
  /** What is removed although others use it. */
  readonly warnings: readonly string[];
}

/** The JSON output of `uninstall`: add, never change. */
export interface UninstallResult extends Removed {
  readonly dryRun: boolean;
}

/** Removes what we installed. With `expected`, only an install in that namespace. */
export async function removeInstallation(
  cluster: Cluster,
  expected: ResolvedSettings | undefined,
  options: UninstallRunOptions,
): Promise<UninstallResult> {
  const { dryRun = false, purge, timeout, progress } = options;
  const shown = await planUninstall(cluster, options);
  if (shown) refuseOtherInstall(expected, shown);
  options.onPlan?.(reportOf(shown, cluster.context));
  if (!shown || dryRun) return { dryRun, ...removalsOf(shown) };

  const knative = `Knative ${shown.inventory.plan.version}`;
  const others = shown.lost.filter(isOfEventing);
  const lost = `every Knative Service${others.length > 0 ? `, and ${countTraffic(others)}` : ''}`;
  await confirmChange(
    cluster,
    purge ? `Purge ${knative}, its CRDs and ${lost}` : `Uninstall ${knative}`,
    options,
  );
  return withLock(cluster, { command: 'uninstall', timeout, progress }, async (locked) => {
    // The question may have stood open for long.
    const plan = await planUninstall(locked, options);
    if (plan && options.confirm) refuseUnseenLoss(shown, plan);
    for (const object of plan ? unseenIn(shown, plan) : []) progress.info(`- ${nameOf(object)}`);
    const done = plan && (await uninstall(locked, plan, options));
    for (const reason of done ? describeStaying(done) : []) progress.warn(reason);
    return { dryRun, ...removalsOf(done) };
  });
}

function removalsOf(plan: UninstallPlan | undefined): Removed {
  if (!plan) return { objects: [], lost: [], kept: [], shared: [] };
  return {
    version: plan.inventory.plan.version,
    objects: deletionsOf(plan).map(refOf),
    lost: plan.lost.map(refOf),
    kept: describeStaying(plan),
    shared: plan.inUse.map(({ name, users }) => ({
      name,
      removed: plan.sharing.removeShared,
      users: users.map(refOf),
    })),
  };
}

function reportOf(plan: UninstallPlan | undefined, context: string): RemovalReport {
  const removals = removalsOf(plan);
  const { traffic = [], fieldsToRestore = [], inUse = [] } = plan ?? {};
  const keepsIstio = removals.shared.some(({ name, removed }) => name === ISTIO.name && !removed);
  return {
    ...removals,
    context,
    istioVersion: plan && !keepsIstio ? recordedIstio(plan.inventory) : undefined,
    restored: fieldsToRestore.filter(({ patch }) => patch).map(({ object }) => refOf(object)),
    services: traffic.filter(isKnativeService).map(qualified),
    traffic: countTraffic(traffic),
    warnings: plan?.sharing.removeShared ? inUse.map(({ message }) => message) : [],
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

function unseenIn(shown: UninstallPlan, plan: UninstallPlan): Manifest[] {
  const seen = new Set([...shown.lost, ...deletionsOf(shown)].map(keyOf));
  return [...plan.lost, ...deletionsOf(plan)].filter((object) => !seen.has(keyOf(object)));
}

function refuseUnseenLoss(shown: UninstallPlan, plan: UninstallPlan): void {
  const [unseen] = unseenIn(shown, plan);
  if (unseen)
    throw new Refused(
      `${nameOf(unseen)} would be removed too, and was not on the list that was shown; nothing was changed`,
      'Run the same command again.',
    );
}
