import { Refused } from '../../../core/errors.js';
import type { Manifest } from '../../../core/manifest.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { minimumKubernetes, minorsOf } from '../../../releases/index.js';
import { atLeast, minorDistance, minorOf } from '../../../releases/version.js';
import { requireIstioPrograms, runningIstio } from '../../addons/istio/upgrade.js';
import { INVENTORY_FORMAT_VERSION } from '../../engine/inventory.js';
import { wasAppliedByUs } from '../../engine/ownership.js';
import { findKnative, userServices } from '../../knative/discover.js';
import { readInstalled } from '../../knative/installed.js';
import { notOurs } from '../../knative/installers.js';
import type { Inventory } from '../../knative/inventory.js';
import { readMigration } from '../../knative/migration.js';
import { unfinishedStep, type Releases, type StepRecord, type SynthesizeAt } from '../../knative/progress.js';
import { releaseIn, settledVersion } from '../../knative/release.js';
import type { Cluster } from '../../kube/cluster.js';
import { Snapshot } from '../../kube/snapshot.js';
import { droppedVersions, migrationOf, mustMigrate, noWayBack } from './migration.js';
import { stepsBetween } from './steps.js';

/** A way from the installed release to another, checked from end to end. Making it changes nothing. */
export interface Route {
  /** As the cluster bears it out. */
  readonly inventory: Inventory;
  /** As it was stored when the route was made. */
  readonly stored?: Inventory;
  /** The record of a step that did not finish. */
  readonly unfinished?: StepRecord;
  /** For a rollback: the step has a migration Job, which has not run and must go first. */
  readonly cancelsMigration?: boolean;
  readonly from: Releases;
  /** None when the cluster is there already. */
  readonly steps: readonly Installation[];
  /** The installed release's Jobs that have to run before the first step. */
  readonly migrations: readonly Manifest[];
  /** How many Knative Services there are, whose pods each step replaces. */
  readonly services: number;
}

export async function planUpgrade(
  cluster: Cluster,
  to: string,
  at: SynthesizeAt,
  configured: ResolvedSettings,
): Promise<Route> {
  const { server, ...start } = await readStart(cluster, configured);
  const { inventory } = start;
  const version = settledVersion(inventory);
  const from: Releases = {
    version,
    ingressVersion: version === inventory.plan.version ? inventory.plan.ingress.version : undefined,
    istioVersion: await runningIstio(cluster, inventory),
  };
  refuseDowngrade(inventory, to);
  if (to === version && inventory.state === 'ready') return { ...start, from, steps: [], migrations: [] };
  refuseOldKubernetes(server, version, to, configured.kubernetesMinVersion);

  const steps = await stepsBetween(from, to, at);
  await requireIstioPrograms(cluster, steps, version);
  return { ...start, from, steps, migrations: await migrationsFor(cluster, from, steps, at) };
}

export async function planRollback(
  cluster: Cluster,
  at: SynthesizeAt,
  configured: ResolvedSettings,
): Promise<Route> {
  const { inventory, stored, services, unfinished } = await readStart(cluster, configured);
  const { plan: settings } = inventory;
  const settled = settledVersion(inventory);
  const back = unfinished?.from ?? (settled === settings.version ? undefined : { version: settled });
  if (!back) {
    throw new Refused(
      `there is no unfinished step to roll back: the cluster runs Knative ${settled}`,
      'Knative cannot go back from a step that has finished.',
    );
  }
  const isStepUp = minorDistance(settled, settings.version) > 0;
  const migration = isStepUp ? await readMigration(cluster, settings) : undefined;
  if (migration === 'may have run') throw noWayBack(inventory);
  const steps = [await at({ ...back, lenient: true })];
  await requireIstioPrograms(cluster, steps, settled);
  return {
    inventory,
    stored,
    unfinished,
    cancelsMigration: migration === 'cannot have run',
    from: { version: settings.version, ingressVersion: settings.ingress.version },
    steps,
    migrations: [],
    services,
  };
}

async function readStart(
  cluster: Cluster,
  configured: ResolvedSettings,
): Promise<Pick<Route, 'inventory' | 'stored' | 'services' | 'unfinished'> & { server: string }> {
  const server = await cluster.version();
  const [installed, services] = await Promise.all([readInstalled(cluster, []), userServices(cluster)]);
  const { inventory, stored, live, entries } = installed;
  const [controller] = installed.controllers;
  const start = { stored, server, services: services.length };
  if (inventory?.state === 'ready' || inventory?.state === 'applying')
    return { ...start, inventory, unfinished: unfinishedStep(live, inventory) };

  const release =
    !inventory && controller && wasAppliedByUs(controller) && releaseIn(undefined, live, controller);
  const knative = inventory?.state === 'uninstalling' ? undefined : await findKnative(new Snapshot(cluster));
  if (!knative) throw new Refused('there is no Knative to upgrade', 'Install it with `cdk8s-knative apply`.');
  if (!release) throw notOurs(knative);
  // The inventory is lost. The first step writes a new one.
  const { current, settled } = release;
  const ingress = { ...configured.ingress, version: knative.ingressVersion ?? current };
  return {
    ...start,
    inventory: {
      formatVersion: INVENTORY_FORMAT_VERSION,
      state: current === settled ? 'ready' : 'applying',
      plan: { ...configured, version: current, namespace: knative.namespace, ingress },
      settledVersion: settled,
      objects: [...entries.values()],
    },
  };
}

function refuseDowngrade(inventory: Inventory, to: string): void {
  const { version } = inventory.plan;
  if (minorDistance(version, to) >= 0) return;
  throw new Refused(
    `the cluster has Knative ${version}, and ${to} would be a downgrade of the minor`,
    version === settledVersion(inventory)
      ? `Knative cannot go back. Name ${minorOf(version)} or a later release.`
      : `The step to ${version} did not finish: \`cdk8s-knative upgrade --rollback\` returns from it.`,
  );
}

export function refuseOldKubernetes(
  server: string,
  from: string,
  to: string,
  lowered: string | undefined,
): void {
  const runsHere = (release: string): boolean => atLeast(server, lowered ?? minimumKubernetes(release));
  if (runsHere(to)) return;
  const furthest = minorsOf('serving').findLast((minor) => minorDistance(from, minor) > 0 && runsHere(minor));
  throw new Refused(
    `Knative ${to} needs Kubernetes ${lowered ?? minimumKubernetes(to)} or later, and this is ${server}: this cluster can go ${furthest ? `as far as Knative ${furthest}` : `no further than Knative ${minorOf(from)}`}`,
    furthest
      ? `Run \`cdk8s-knative upgrade --to ${furthest}\`, upgrade Kubernetes, and then go on.`
      : 'Upgrade Kubernetes first.',
  );
}

async function migrationsFor(
  cluster: Cluster,
  from: Releases,
  steps: readonly Installation[],
  at: SynthesizeAt,
): Promise<Manifest[]> {
  const dropped = await droppedVersions(cluster, steps);
  if (dropped.length === 0) return [];
  const { postInstall } = await at({ version: from.version, lenient: true });
  const jobs = dropped.map((version) => {
    const job = migrationOf(postInstall, version.crd);
    if (!job) throw mustMigrate(version);
    return job;
  });
  return [...new Set(jobs)];
}
