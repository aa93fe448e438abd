import { phaseOf } from '../../../core/markers.js';
import type { Installation, Provider, ResolvedSettings } from '../../../core/settings.js';
import { counted } from '../../../core/text.js';
import type { Cluster } from '../../kube/cluster.js';
import { imagesOnRoute } from '../../reconcile/plan/images.js';
import { NotReady } from '../../reconcile/session.js';
import { isSame } from '../../state/fields/compare.js';
import { readInventory } from '../../state/inventory.js';
import { withLock } from '../../state/lock.js';
import { confirmChange, diagnoseTimeout, type ChangeOptions } from '../change.js';
import { accept, review, type ReviewOptions } from '../review.js';
import { planRollback, planUpgrade, type Route } from './route.js';
import { releasesOf, type Releases, type SynthesizeAt } from './steps.js';
import { walk, type WalkOptions } from './walk.js';

export interface UpgradeOptions
  extends ChangeOptions, WalkOptions, Omit<ReviewOptions, 'adopt' | 'anyVersion'> {
  /** The release to stop at. Default: the configured one. */
  readonly to?: string;
  /** Returns from a step that failed before its migration. */
  readonly rollback?: boolean;
  /** Checks the route, and changes nothing. */
  readonly dryRun?: boolean;
  /** Called before `confirm`, unless the cluster is at the release already. */
  readonly onRoute?: (route: RouteReport) => void;
}

export interface RouteReport {
  readonly provider: Provider;
  readonly from: Releases;
  readonly steps: readonly Releases[];
  /** Objects that are stored in an old version are migrated before the first step. */
  readonly migratesFirst: boolean;
}

/** The JSON output of `upgrade`: add, never change. */
export interface UpgradeResult {
  readonly dryRun: boolean;
  readonly from: string;
  readonly to: string;
  readonly steps: readonly Releases[];
  /** After a dry run: the images that the route brings, which only a real run has the cluster pull. */
  readonly unprovenImages?: readonly string[];
}

/** What is to be installed: its settings as configured, and its objects at any release. */
export interface UpgradeTarget {
  readonly configured: ResolvedSettings;
  readonly at: SynthesizeAt;
}

/** Walks to a release, one minor at a time. */
export async function upgradeInstallation(
  cluster: Cluster,
  { configured, at }: UpgradeTarget,
  options: UpgradeOptions,
): Promise<UpgradeResult> {
  const { to = configured.version, rollback, timeout, progress } = options;
  const findRoute = (reader: Cluster): Promise<Route> =>
    rollback ? planRollback(reader, at) : planUpgrade(reader, to, at, configured.kubernetesMinVersion);

  const shown = await progress.step('Checking the route', () => findRoute(cluster));
  const planned = resultOf(shown, options);
  const [first] = shown.steps;
  if (!first) return planned;
  options.onRoute?.({
    provider: first.settings.ingress.provider,
    from: shown.from,
    steps: planned.steps,
    migratesFirst: shown.migrations.length > 0,
  });
  if (shown.services > 0) {
    progress.warn(
      `each step brings another queue-proxy image, which restarts every pod of ${counted(shown.services, 'Knative Service')}`,
    );
  }
  // A failed step is just what the checks would object to.
  if (!rollback)
    accept(await review(cluster, reviewable(first, shown), { ...options, anyVersion: true }), options);
  if (options.dryRun) return { ...planned, unprovenImages: imagesOnRoute(shown.steps, shown.inventory) };

  await confirmChange(
    cluster,
    `${rollback ? 'Roll back' : 'Upgrade'} Knative from ${planned.from} to ${planned.to}`,
    options,
  );
  const route = await withLock(cluster, { command: 'upgrade', timeout, progress }, async (locked) => {
    const current = isSame(await readInventory(locked), shown.inventory) ? shown : await findRoute(locked);
    await walk(locked, current, options);
    return current;
  }).catch((error: unknown) => diagnoseTimeout(withWaysOut(error, options), cluster, first.settings));
  if (planned.to !== configured.version) {
    progress.warn(
      `the configuration names ${configured.version}; set "version: ${planned.to}" before the next apply`,
    );
  }
  return resultOf(route, options);
}

function resultOf({ from, steps }: Route, { dryRun = false }: UpgradeOptions): UpgradeResult {
  const to = steps.at(-1)?.settings.version ?? from.version;
  return { dryRun, from: from.version, to, steps: steps.map(releasesOf) };
}

/** The API server refuses the new CRDs until the route's migrations have run. */
function reviewable(step: Installation, { migrations }: Route): Installation {
  return migrations.length === 0
    ? step
    : { ...step, objects: step.objects.filter((object) => phaseOf(object) !== 'crds') };
}

function withWaysOut(error: unknown, { rollback }: UpgradeOptions): unknown {
  if (!(error instanceof NotReady) || error.circumstances.isUntouched) return error;
  const ways = [
    error.remedy,
    !rollback &&
      "Until the step's migration Job has started, `cdk8s-knative upgrade --rollback` returns from it.",
    !error.circumstances.waysOut &&
      error.problems.some((problem) => problem.startsWith('Knative Service')) &&
      '--ignore-service NAMESPACE/NAME goes on without a Service.',
  ];
  return Object.assign(error, { remedy: ways.filter(Boolean).join('\n') });
}
