import { Refused } from '../../../core/errors.js';
import type { Manifest } from '../../../core/manifest.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { minimumKubernetes, minorsOf } from '../../../releases/index.js';
import { atLeast, minorDistance, minorOf } from '../../../releases/version.js';
import { EVENTING_CONTROLLER_REF } from '../../addons/eventing/objects.js';
import { requireIstioPrograms, runningIstio } from '../../addons/istio/upgrade.js';
import { INVENTORY_FORMAT_VERSION } from '../../engine/inventory.js';
import { wasAppliedByUs } from '../../engine/ownership.js';
import { findKnative, releaseOf, userServices } from '../../knative/discover.js';
import { readInstalled, type InstalledObjects } from '../../knative/installed.js';
import { notOurs } from '../../knative/installers.js';
import type { Inventory } from '../../knative/inventory.js';
import { downgrade } from '../../knative/plan/steps.js';
import {
  pausedFrom,
  unfinishedStep,
  type Releases,
  type StepRecord,
  type SynthesizeAt,
} from '../../knative/progress.js';
import { isSameMinor, releaseIn, settledVersion } from '../../knative/release.js';
import type { Cluster } from '../../kube/cluster.js';
import { Snapshot } from '../../kube/snapshot.js';
import { droppedVersions, migrationOf, mustMigrate } from './migration.js';
import { stepsBetween } from './steps.js';

/** Where the cluster stands. */
export interface Start {
  /** Corrected where the cluster contradicts it. */
  readonly inventory: Inventory;
  /** As it was stored when the route was made. */
  readonly stored?: Inventory;
  /** The record of a step that did not finish. */
  readonly unfinished?: StepRecord;
  /** The releases before a step that is paused. */
  readonly pausedFrom?: Releases;
  /** The releases beside Serving's. */
  readonly running: Omit<Releases, 'version'>;
  /** The version of Kubernetes. */
  readonly server: string;
  /** How many Knative Services there are, whose pods each step replaces. */
  readonly services: number;
}

/** A way from the installed release to another, checked from end to end. Making it changes nothing. */
export interface Route extends Start {
  readonly from: Releases;
  /** None when the cluster is there already. */
  readonly steps: readonly Installation[];
  /** The installed release's Jobs that have to run before the first step. */
  readonly migrations: readonly Manifest[];
}

export async function planUpgrade(
  cluster: Cluster,
  to: string,
  at: SynthesizeAt,
  configured: ResolvedSettings,
  pause = false,
): Promise<Route> {
  const start = await readStart(cluster, configured);
  const { inventory, running, server } = start;
  const version = settledVersion(inventory);
  const from: Releases = {
    version,
    ingressVersion: version === inventory.plan.version ? running.ingressVersion : undefined,
    istioVersion: running.istioVersion,
    eventingVersion: isSameMinor(running.eventingVersion, version) ? running.eventingVersion : undefined,
  };
  refuseDowngrade(inventory, to);
  if (to === version && inventory.state === 'ready' && (!start.pausedFrom || pause))
    return { ...start, from, steps: [], migrations: [] };
  refuseOldKubernetes(server, version, to, configured.kubernetesMinVersion);

  const finishesPause = start.pausedFrom && minorDistance(version, to) > 0;
  const steps = [
    ...(finishesPause ? [await at({ ...from, lenient: true })] : []),
    ...(await stepsBetween(from, to, at)),
  ];
  await requireIstioPrograms(cluster, steps, version);
  return { ...start, from, steps, migrations: await migrationsFor(cluster, from, steps, at) };
}

export async function readStart(cluster: Cluster, configured: ResolvedSettings): Promise<Start> {
  const server = await cluster.version();
  const [installed, services, eventing] = await Promise.all([
    readInstalled(cluster, []),
    userServices(cluster),
    configured.eventing && cluster.get(EVENTING_CONTROLLER_REF),
  ]);
  const inventory = await inventoryOf(cluster, installed, configured);
  const { live, stored } = installed;
  return {
    inventory,
    stored,
    unfinished: unfinishedStep(live, inventory),
    pausedFrom: pausedFrom(live, settledVersion(inventory)),
    running: {
      ingressVersion: inventory.plan.ingress.version,
      istioVersion: await runningIstio(cluster, inventory),
      eventingVersion: releaseOf(eventing),
    },
    server,
    services: services.length,
  };
}

async function inventoryOf(
  cluster: Cluster,
  { inventory, live, entries, controllers: [controller] }: InstalledObjects,
  configured: ResolvedSettings,
): Promise<Inventory> {
  if (inventory?.state === 'ready' || inventory?.state === 'applying') return inventory;

  const release =
    !inventory && controller && wasAppliedByUs(controller) && releaseIn(undefined, live, controller);
  const knative = inventory?.state === 'uninstalling' ? undefined : await findKnative(new Snapshot(cluster));
  if (!knative) throw new Refused('there is no Knative to upgrade', 'Install it with `cdk8s-knative apply`.');
  if (!release) throw notOurs(knative);
  // The inventory is lost. The first step writes a new one.
  const { current, settled } = release;
  const ingress = { ...configured.ingress, version: knative.ingressVersion ?? current };
  return {
    formatVersion: INVENTORY_FORMAT_VERSION,
    state: current === settled ? 'ready' : 'applying',
    plan: { ...configured, version: current, namespace: knative.namespace, ingress },
    settledVersion: settled,
    objects: [...entries.values()],
  };
}

function refuseDowngrade(inventory: Inventory, to: string): void {
  const { version } = inventory.plan;
  if (minorDistance(version, to) >= 0) return;
  const refusal = downgrade(version, to);
  if (version === settledVersion(inventory)) throw refusal;
  throw new Refused(
    refusal.message,
    `The step to ${version} did not finish: \`cdk8s-knative upgrade --rollback\` returns from it.`,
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
