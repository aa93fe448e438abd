import { CannotRun } from '../../../core/errors.js';
import { phaseOf } from '../../../core/markers.js';
import type { Installation, Provider, ResolvedSettings } from '../../../core/settings.js';
import { counted } from '../../../core/text.js';
import { minorDistance } from '../../../releases/version.js';
import { pullsOfAddOns } from '../../addons/index.js';
import { releasesOf } from '../../addons/istio/upgrade.js';
import { PREFLIGHT_CHECKS } from '../../checks/preflight/index.js';
import { isSame } from '../../engine/fields/compare.js';
import { withLock } from '../../engine/lock.js';
import { NotReady } from '../../engine/session.js';
import { readInventory } from '../../knative/inventory.js';
import { imagesOnRoute } from '../../knative/plan/images.js';
import type { StepOptions } from '../../knative/plan/types.js';
import type { Releases, SynthesizeAt } from '../../knative/progress.js';
import type { Cluster } from '../../kube/cluster.js';
import type { InstallPlan } from '../apply/plan.js';
import { accept, exceedsConfirmed, review, type ReviewOptions } from '../apply/review.js';
import { diagnoseTimeout, PlanChanged, whenConfirmed, type ChangeOptions } from '../change.js';
import { planRollback } from './rollback.js';
import { planUpgrade, type Route } from './route.js';
import { stepOptions, walk, type WalkOptions } from './walk.js';

export interface UpgradeRunOptions
  extends
    ChangeOptions,
    WalkOptions,
    Omit<ReviewOptions, 'adopt' | 'adoptFrom' | 'prune' | keyof StepOptions> {
  /** The release to stop at. Default: the configured one. */
  readonly to?: string;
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
  /** The migration Jobs of the last minor have yet to run. */
  readonly paused: boolean;
  /** After a dry run: the images that the route brings, which only a real run has the cluster pull. */
  readonly unprovenImages?: readonly string[];
}

/** What is to be installed: its settings as configured, and its objects at any release. */
export interface UpgradeTarget {
  readonly configured: ResolvedSettings;
  readonly at: SynthesizeAt;
}

/** What a person confirms: the route, and the plan of its first step. */
interface Proposal {
  readonly route: Route;
  readonly plan?: InstallPlan;
}

/** Walks to a release, one minor at a time. */
export async function upgradeInstallation(
  cluster: Cluster,
  { configured, at }: UpgradeTarget,
  options: UpgradeRunOptions,
): Promise<UpgradeResult> {
  const { to = configured.version, rollback, pause, timeout, progress } = options;
  if (rollback && (pause || options.to !== undefined))
    throw new CannotRun('rollback cannot be combined with pause or to', 'Give only one of them.');
  const findRoute = (reader: Cluster): Promise<Route> =>
    rollback ? planRollback(reader, at, configured) : planUpgrade(reader, to, at, configured, pause);
  const reviewed = async (reader: Cluster, route: Route, before?: Proposal): Promise<Proposal> => {
    const [step] = route.steps;
    if (!step) return { route };
    // A failed step is just what the checks would object to.
    const isFailed = rollback && route.inventory.state !== 'ready';
    const found = await review(reader, reviewable(step, route), {
      ...options,
      ...stepOptions(options, route.steps.length === 1, route.from),
      ...(isFailed && { skipChecks: PREFLIGHT_CHECKS.map(({ id }) => id) }),
    });
    return { route, plan: accept(found, options, before?.plan) };
  };

  const found = await progress.step('Checking the route', () => findRoute(cluster));
  const [first] = found.steps;
  if (!first) return resultOf(found, options);
  showRoute(found, options);
  const shown = await reviewed(cluster, found);
  if (options.dryRun)
    return {
      ...resultOf(found, options),
      unprovenImages: imagesOnRoute(found.steps, found.inventory, pullsOfAddOns),
    };

  const actionOf = ({ route }: Proposal): string => {
    const { from, to } = resultOf(route, options);
    if (route.pausedFrom && !rollback && from === to) return `Finish the upgrade to Knative ${to}`;
    return `${rollback ? 'Roll back' : 'Upgrade'} Knative from ${from} to ${to}`;
  };
  const route = await whenConfirmed(cluster, shown, actionOf, options, (confirmed) =>
    withLock(cluster, { command: 'upgrade', timeout, progress }, async (locked) => {
      // While a person thinks, the cluster may change in ways that the inventory does not show.
      const isCurrent = !options.confirm && isSame(await readInventory(locked), confirmed.route.stored);
      const current = isCurrent ? confirmed.route : await findRoute(locked);
      if (current.steps.length === 0) return current;
      if (options.confirm) {
        const isOther = !isSame(reportOf(current), reportOf(confirmed.route));
        if (isOther) showRoute(current, options);
        const now = await reviewed(locked, current, confirmed);
        if (isOther || (now.plan && exceedsConfirmed(now.plan, confirmed.plan))) throw new PlanChanged(now);
      }
      await walk(locked, current, options);
      return current;
    }),
  ).catch((error: unknown) => diagnoseTimeout(withRecoveryAdvice(error, options), cluster, first.settings));
  const planned = resultOf(route, options);
  if (planned.to !== configured.version) {
    progress.warn(
      `the configuration names ${configured.version}; set "version: ${planned.to}" before the next apply`,
    );
  }
  return planned;
}

function reportOf({ inventory, from, steps, migrations }: Route): RouteReport {
  return {
    provider: (steps[0]?.settings ?? inventory.plan).ingress.provider,
    from,
    steps: steps.map(releasesOf),
    migratesFirst: migrations.length > 0,
  };
}

function showRoute(route: Route, { onRoute, progress }: UpgradeRunOptions): void {
  onRoute?.(reportOf(route));
  if (route.services === 0 || route.steps.every(({ settings }) => settings.version === route.from.version))
    return;
  progress.warn(
    `each step brings another queue-proxy image, which restarts every pod of ${counted(route.services, 'Knative Service')}`,
  );
}

function resultOf(
  { from, steps, pausedFrom }: Route,
  { dryRun = false, pause, rollback }: UpgradeRunOptions,
): UpgradeResult {
  const to = steps.at(-1)?.settings.version ?? from.version;
  const by = minorDistance(from.version, to);
  const paused = by === 0 ? !!pausedFrom && !!(pause || rollback) : by > 0 && !!pause;
  return { dryRun, from: from.version, to, steps: steps.map(releasesOf), paused };
}

/** The API server refuses the new CRDs until the route's migrations have run. */
function reviewable(step: Installation, { migrations }: Route): Installation {
  return migrations.length === 0
    ? step
    : { ...step, objects: step.objects.filter((object) => phaseOf(object) !== 'crds') };
}

function withRecoveryAdvice(error: unknown, { rollback }: UpgradeRunOptions): unknown {
  if (!(error instanceof NotReady) || error.circumstances.isUntouched) return error;
  const ways = [
    error.remedy,
    !rollback && '`cdk8s-knative upgrade --rollback` returns from the step.',
    !error.circumstances.waysOut &&
      error.problems.some((problem) => problem.startsWith('Knative Service')) &&
      '--ignore-service NAMESPACE/NAME goes on without a Service.',
  ];
  return Object.assign(error, { remedy: ways.filter(Boolean).join('\n') });
}
