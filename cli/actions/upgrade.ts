import { loadConfig } from '../../config/load.js';
import { CannotRun, Refused } from '../../core/errors.js';
import { phaseOf } from '../../core/markers.js';
import type { Installation, ResolvedSettings } from '../../core/settings.js';
import type { Progress } from '../../core/progress.js';
import { synthesizeAt } from '../../synth/at-release.js';
import { checkedPlanOf } from '../../synth/plan-only.js';
import { isFault } from '../../installer/checks/check.js';
import { requireKnownChecks } from '../../installer/checks/preflight/run.js';
import { counted } from '../../core/text.js';
import type { Cluster } from '../../installer/kube/cluster.js';
import { withLock } from '../../installer/state/lock.js';
import { readInventory } from '../../installer/state/inventory.js';
import { review } from '../../installer/operations/review.js';
import { NotReady } from '../../installer/reconcile/session.js';
import { planRollback, planUpgrade, type Route } from '../../installer/operations/upgrade/route.js';
import {
  knownRelease,
  releasesOf,
  type Releases,
  type SynthesizeAt,
} from '../../installer/operations/upgrade/steps.js';
import { walk } from '../../installer/operations/upgrade/walk.js';
import { confirm, connect } from '../connect.js';
import { formatFindings } from '../findings.js';
import { DEFAULT_CONFIG, type ClusterFlags } from '../flags.js';
import { print, printJson, table } from '../output.js';
import { createProgress } from '../progress.js';
import { diagnoseTimeout } from '../timeout.js';

export interface UpgradeFlags extends ClusterFlags {
  readonly config?: string;
  readonly to?: string;
  readonly rollback?: boolean;
  readonly dryRun?: boolean;
  readonly forceConflicts?: boolean;
  readonly skipCheck?: readonly string[];
  readonly ignoreService?: readonly string[];
}

export async function upgrade(flags: UpgradeFlags): Promise<void> {
  const progress = createProgress(flags);
  requireKnownChecks(flags.skipCheck);
  const { configured, at } = loadModel(flags, progress);
  const to = flags.to === undefined ? configured.version : knownRelease('--to', flags.to);
  const findRoute = (cluster: Cluster): Promise<Route> =>
    flags.rollback
      ? planRollback(cluster, at)
      : planUpgrade(cluster, to, at, configured.kubernetesMinVersion);

  const connection = await connect(flags, progress);
  const shown = await progress.step('Checking the route', () => findRoute(connection.cluster));
  const [first, last] = [shown.steps[0], shown.steps.at(-1)];
  if (!first || !last)
    return report(
      flags,
      shown,
      `Knative is at ${to} already. \`cdk8s-knative apply\` applies other changes.`,
    );
  if (!flags.dryRun) progress.info(formatRoute(shown));
  if (shown.services > 0) {
    progress.warn(
      `each step brings another queue-proxy image, which restarts every pod of ${counted(shown.services, 'Knative Service')}`,
    );
  }
  // A failed step is just what the checks would object to.
  if (!flags.rollback) await reviewFirstStep(connection.cluster, reviewable(first, shown), flags, progress);
  if (flags.dryRun) return report(flags, shown, formatRoute(shown));

  const { version } = last.settings;
  await confirm(
    `${flags.rollback ? 'Roll back' : 'Upgrade'} Knative from ${shown.from.version} to ${version}`,
    connection,
    flags,
  );
  const options = { command: 'upgrade', timeout: flags.timeout, progress };
  const route = await withLock(connection.cluster, options, async (cluster) => {
    const isUnchanged = JSON.stringify(await readInventory(cluster)) === JSON.stringify(shown.inventory);
    const current = isUnchanged ? shown : await findRoute(cluster);
    await walk(cluster, current, {
      ...options,
      forceConflicts: flags.forceConflicts,
      ignoreServices: flags.ignoreService,
    });
    return current;
  }).catch((error: unknown) =>
    diagnoseTimeout(withWaysOut(error, flags), connection.cluster, first.settings, flags),
  );
  if (version !== configured.version)
    progress.warn(
      `the configuration names ${configured.version}; set "version: ${version}" before the next apply`,
    );
  report(flags, route, `Knative ${version} is ready.`);
}

function loadModel(
  flags: UpgradeFlags,
  progress: Progress,
): { configured: ResolvedSettings; at: SynthesizeAt } {
  const loaded = loadConfig(flags.config ?? DEFAULT_CONFIG);
  const configured = checkedPlanOf(loaded);
  const at: SynthesizeAt = async (releases) => {
    try {
      return (await synthesizeAt(loaded, releases, progress)).installation;
    } catch (error) {
      if (!(error instanceof CannotRun) || releases.version === configured.version) throw error;
      throw new Refused(
        `the route passes through Knative ${releases.version}, where the configuration does not work:\n${error.message}`,
        error.remedy,
      );
    }
  };
  return { configured, at };
}

/** The API server refuses the new CRDs until the route's migrations have run. */
function reviewable(step: Installation, { migrations }: Route): Installation {
  return migrations.length === 0
    ? step
    : { ...step, objects: step.objects.filter((object) => phaseOf(object) !== 'crds') };
}

async function reviewFirstStep(
  cluster: Cluster,
  step: Installation,
  flags: UpgradeFlags,
  progress: Progress,
): Promise<void> {
  const { checks, refusal } = await progress.step('Checking the cluster', () =>
    review(cluster, step, { ...flags, anyVersion: true }),
  );
  if (checks.some(isFault)) progress.info(formatFindings(checks, { stream: process.stderr }));
  if (refusal) throw refusal;
}

function withWaysOut(error: unknown, { rollback }: UpgradeFlags): unknown {
  if (!(error instanceof NotReady)) return error;
  const ways = [
    error.remedy,
    !rollback &&
      "Until the step's migration Job has started, `cdk8s-knative upgrade --rollback` returns from it.",
    error.problems.some((problem) => problem.startsWith('Knative Service')) &&
      '--ignore-service NAMESPACE/NAME goes on without a Service.',
  ];
  return Object.assign(error, { remedy: ways.filter(Boolean).join('\n') });
}

function formatRoute({ from, steps, migrations }: Route): string {
  const hasIstio = steps.some((step) => releasesOf(step).istioVersion);
  const row = (label: string, { version, ingressVersion = '-', istioVersion = '-' }: Releases): string[] => [
    label,
    version,
    ingressVersion,
    hasIstio ? istioVersion : '',
  ];
  const heading = [
    'STEP',
    'SERVING',
    `NET-${steps[0]?.settings.ingress.provider.toUpperCase()}`,
    hasIstio ? 'ISTIO' : '',
  ];
  const route = table([
    heading,
    row('now', from),
    ...steps.map((step, index) => row(String(index + 1), releasesOf(step))),
  ]);
  return migrations.length > 0
    ? `${route}\nObjects in an old version (status.storedVersions) are migrated first.`
    : route;
}

function report(flags: UpgradeFlags, { from, steps }: Route, text: string): void {
  if (flags.output === 'text') return print(text);
  const to = steps.at(-1)?.settings.version ?? from.version;
  printJson({ dryRun: flags.dryRun ?? false, from: from.version, to, steps: steps.map(releasesOf) });
}
