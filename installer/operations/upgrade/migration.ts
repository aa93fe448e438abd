import { Refused } from '../../../core/errors.js';
import { containersOf, nameOf, ofKind, type Crd, type Manifest } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import type { Session } from '../../engine/session.js';
import { updateInventory, type Inventory } from '../../knative/inventory.js';
import { runJobs } from '../../knative/stages/jobs.js';
import { hasStarted, mayHaveRun, podsOfJobs, readPostInstall } from '../../knative/migration.js';
import { recordProgress } from '../../knative/progress.js';
import type { Cluster } from '../../kube/cluster.js';
import { deleteObjects } from '../../kube/write.js';

/** A version in which objects may still be stored, and which a release's CRD no longer has. */
export interface DroppedVersion {
  readonly crd: string;
  readonly stored: string;
  readonly release: string;
}

/** What the API server would refuse along the route, allowing for the migrations that the route itself runs. */
export async function droppedVersions(
  cluster: Cluster,
  steps: readonly Installation[],
): Promise<DroppedVersion[]> {
  const crdsOf = ({ objects }: Installation): Crd[] => ofKind(objects, 'CustomResourceDefinition');
  const live = await cluster.existing<Crd>(steps.flatMap(crdsOf));
  const stored = new Map(live.map(({ metadata, status }) => [metadata.name, status?.storedVersions ?? []]));
  const dropped: DroppedVersion[] = [];
  for (const step of steps) {
    for (const { metadata, spec } of crdsOf(step)) {
      const { name } = metadata;
      const isKept = (version: string): boolean => spec.versions.some((each) => each.name === version);
      const before = stored.get(name) ?? [];
      dropped.push(
        ...before
          .filter((each) => !isKept(each))
          .map((each) => ({ crd: name, stored: each, release: step.settings.version })),
      );
      stored.set(name, migrationOf(step.postInstall, name) ? [] : before.filter(isKept));
    }
  }
  return dropped;
}

/** The Job among `jobs` that rewrites a CRD's objects in its storage version. */
export function migrationOf(jobs: readonly Manifest[], crd: string): Manifest | undefined {
  return jobs.find((job) => containersOf(job).some(({ args }) => args?.includes(crd)));
}

/** Runs the installed release's own migration, and makes sure that it has cleared the way. */
export async function migrateFirst(
  session: Session,
  jobs: readonly Manifest[],
  steps: readonly Installation[],
): Promise<void> {
  if (jobs.length === 0) return;
  await runJobs(session, jobs);
  const [left] = await session.withRetry('reading the CRDs', async (cluster) => {
    await deleteObjects(cluster, jobs);
    return droppedVersions(cluster, steps);
  });
  if (left) throw mustMigrate(left);
}

export function mustMigrate({ crd, stored, release }: DroppedVersion): Refused {
  return new Refused(
    `${crd} lists ${stored} in status.storedVersions, and Knative ${release} drops that version`,
    `Migrate first: rewrite its objects (\`kubectl get ${crd} -A -o json | kubectl replace -f -\`), remove ${stored} from the CRD's status.storedVersions, and upgrade again.`,
  );
}

export function noWayBack({ plan, settledVersion }: Inventory): Refused {
  return new Refused(
    `the migration Job of Knative ${plan.version} has started and may have run, so there is no way back to ${settledVersion}`,
    'Mend what `cdk8s-knative doctor` names, and run `cdk8s-knative upgrade` to finish the step.',
  );
}

/** Removes the Jobs of a step whose migration has not run, so that it cannot start during the rollback. */
export async function cancelMigration(session: Session, inventory: Inventory): Promise<void> {
  const found = await session.withRetry('reading the migration Job', (cluster) =>
    readPostInstall(cluster, inventory.plan),
  );
  if (mayHaveRun(found)) throw noWayBack(inventory);
  await session.withRetry('removing the migration Job', (cluster) => deleteObjects(cluster, found.jobs));
  await session.waitUntil("Waiting for the migration's pods to go", async (cluster) => {
    const pods = await podsOfJobs(cluster, found.migrations);
    if (pods.some(hasStarted)) throw noWayBack(inventory);
    return pods.map((pod) => `${nameOf(pod)}: is still there`);
  });
  await recordProgress(session, { migration: null });
  await updateInventory(session, (current = inventory) => ({ ...current, migratedVersion: undefined }));
}
