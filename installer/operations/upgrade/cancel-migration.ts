import { Refused } from '../../../core/errors.js';
import { nameOf } from '../../../core/manifest.js';
import { deleteObjects } from '../../kube/write.js';
import type { Session } from '../../reconcile/session.js';
import { updateInventory, type Inventory } from '../../state/inventory.js';
import { hasStarted, mayHaveRun, podsOfJobs, readPostInstall } from '../../state/migration.js';
import { writeStepProgress } from '../../state/release.js';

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
  await session.withRetry('writing the inventory', async (cluster) => {
    await writeStepProgress(cluster, { migration: null });
    await updateInventory(cluster, (current = inventory) => ({ ...current, migratedVersion: undefined }));
  });
}
