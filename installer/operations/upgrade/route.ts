import { Refused } from '../../../core/errors.js';
import type { Manifest } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import { listed } from '../../../core/text.js';
import { minimumKubernetes, minorsOf } from '../../../releases/index.js';
import { atLeast, minorDistance, minorOf } from '../../../releases/version.js';
import type { Cluster } from '../../kube/cluster.js';
import { Snapshot } from '../../kube/snapshot.js';
import { findKnative, userServices } from '../../state/discover.js';
import { readInventory, type Inventory } from '../../state/inventory.js';
import { findIstioctl, isOurIstiod, istiodVersion, listIstiods } from '../../state/istioctl.js';
import { notOurs } from '../../state/manager.js';
import { settledVersion, unfinishedStep } from './record.js';
import { stepsBetween, type Releases, type SynthesizeAt } from './steps.js';
import { droppedVersions, migrationOf, mustMigrate } from './stored-versions.js';

/** A way from the installed release to another, checked from end to end. Making it changes nothing. */
export interface Route {
  readonly inventory: Inventory;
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
  minVersion?: string,
): Promise<Route> {
  const { inventory, server, services } = await readStart(cluster);
  const istiod = (await listIstiods(cluster)).find((each) => isOurIstiod(each, inventory.istioctl));
  const version = settledVersion(inventory);
  const from: Releases = {
    version,
    ingressVersion: version === inventory.plan.version ? inventory.plan.ingress.version : undefined,
    istioVersion: istiod && (istiodVersion(istiod) ?? inventory.istioctl?.version),
  };
  refuseDowngrade(inventory, to);
  if (to === version && inventory.state === 'ready')
    return { inventory, from, steps: [], migrations: [], services };
  refuseOldKubernetes(server, version, to, minVersion);

  const steps = await stepsBetween(from, to, at);
  await requireIstioctls(cluster, steps, version);
  return { inventory, from, steps, migrations: await migrationsFor(cluster, from, steps, at), services };
}

export async function planRollback(cluster: Cluster, at: SynthesizeAt): Promise<Route> {
  const { inventory, services } = await readStart(cluster);
  const { plan: settings, migratedVersion } = inventory;
  const settled = settledVersion(inventory);
  const back =
    unfinishedStep(inventory)?.from ?? (settled === settings.version ? undefined : { version: settled });
  if (!back) {
    throw new Refused(
      `there is no unfinished step to roll back: the cluster runs Knative ${settled}`,
      'Knative cannot go back from a step that has finished.',
    );
  }
  if (migratedVersion === settings.version && minorDistance(settled, settings.version) > 0) {
    throw new Refused(
      `the migration Job of Knative ${settings.version} has started, so there is no way back to ${settled}`,
      'Mend what `cdk8s-knative doctor` names, and run `cdk8s-knative upgrade` to finish the step.',
    );
  }
  const steps = [await at({ ...back, lenient: true })];
  await requireIstioctls(cluster, steps, settled);
  return {
    inventory,
    from: { version: settings.version, ingressVersion: settings.ingress.version },
    steps,
    migrations: [],
    services,
  };
}

async function readStart(
  cluster: Cluster,
): Promise<{ inventory: Inventory; server: string; services: number }> {
  const snapshot = new Snapshot(cluster);
  const server = await cluster.version();
  const [inventory, services] = await Promise.all([readInventory(cluster), userServices(cluster)]);
  if (inventory?.state === 'ready' || inventory?.state === 'applying')
    return { inventory, server, services: services.length };
  const knative = inventory ? undefined : await findKnative(snapshot);
  if (knative) throw notOurs(knative);
  throw new Refused('there is no Knative to upgrade', 'Install it with `cdk8s-knative apply`.');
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

async function requireIstioctls(
  cluster: Cluster,
  steps: readonly Installation[],
  from: string,
): Promise<void> {
  const needed = new Set(
    steps.flatMap(({ settings: { istio } }) => (istio?.install === 'istioctl' ? istio.version : [])),
  );
  const missing: string[] = [];
  for (const version of needed) {
    if ((await findIstioctl(version, cluster.options.signal))?.version !== version) missing.push(version);
  }
  if (missing.length === 0) return;
  throw new Refused(
    `Istio moves one minor at a time, each with its own istioctl, and the route lacks istioctl ${listed(missing)}`,
    `Run \`cdk8s-knative tools istioctl --from ${from}\`, then upgrade again.`,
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
