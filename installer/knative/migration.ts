import type { ContainerStatus } from 'kubernetes-types/core/v1.js';
import type { Typed } from '../../core/manifest.js';
import { COMPONENT_LABEL, type ComponentName } from '../../core/markers.js';
import { knativeNamespaces, type ResolvedSettings } from '../../core/settings.js';
import type { Cluster } from '../kube/cluster.js';
import { statusesOf, type Pod } from '../kube/pods.js';
import { conditionOf } from '../kube/resources.js';
import { releaseOf } from './discover.js';
import { readInventory } from './inventory.js';
import { progressIn, SERVICES_CRD } from './progress.js';
import { isSameMinor } from './release.js';

type Job = Typed<'Job'>;

/** Why a kubelet cannot create a container. While it is merely creating one, that may have started. */
const CANNOT_START =
  /^(ErrImagePull|ImagePullBackOff|ErrImageNeverPull|InvalidImageName|CreateContainerConfigError)$/;

/** A minor's post-install Jobs, and of those the migrations with their pods. */
export interface PostInstall {
  readonly jobs: readonly Job[];
  readonly migrations: readonly Job[];
  readonly pods: readonly Pod[];
}

export async function readPostInstall(cluster: Cluster, settings: ResolvedSettings): Promise<PostInstall> {
  const labelSelector = `${COMPONENT_LABEL}=${'post-install' satisfies ComponentName}`;
  const lists = knativeNamespaces(settings).map((namespace) =>
    cluster.list('Job', { namespace, labelSelector }),
  );
  const jobs = (await Promise.all(lists))
    .flat()
    .filter((job) => isSameMinor(releaseOf(job), settings.version));
  const migrations = jobs.filter(({ metadata }) => metadata.name.startsWith('storage-version-migration'));
  return { jobs, migrations, pods: await podsOfJobs(cluster, migrations) };
}

export async function podsOfJobs(cluster: Cluster, jobs: readonly Job[]): Promise<Pod[]> {
  const lists = jobs.map(({ metadata: { namespace, name } }) =>
    cluster.list('Pod', { namespace, labelSelector: `job-name=${name}` }),
  );
  return (await Promise.all(lists)).flat();
}

/** How far the migration of a release has come, by its record and by its Job. */
export async function readMigration(
  cluster: Cluster,
  settings: ResolvedSettings,
): Promise<'not started' | 'cannot have run' | 'may have run'> {
  const { version } = settings;
  const [found, live, inventory] = await Promise.all([
    readPostInstall(cluster, settings),
    cluster.getAll([SERVICES_CRD]),
    readInventory(cluster),
  ]);
  const { migration, migrationRan } = progressIn(live, inventory);
  if (isSameMinor(migrationRan, version)) return 'may have run';
  const isRecorded = isSameMinor(migration, version);
  if (!isRecorded && found.migrations.length === 0) return 'not started';
  return mayHaveRun(found) ? 'may have run' : 'cannot have run';
}

/** For a migration that was started. False only where its Job and pods show that no container of it has run. */
export function mayHaveRun({ migrations, pods }: PostInstall): boolean {
  return migrations.length === 0 || migrations.some(hasLostPods) || !pods.every(cannotHaveStarted);
}

function hasLostPods(job: Job): boolean {
  const { succeeded, failed, uncountedTerminatedPods: uncounted } = job.status ?? {};
  // A Job that is suspended deletes its pods without counting them.
  return [
    succeeded,
    failed,
    uncounted?.succeeded?.length,
    uncounted?.failed?.length,
    conditionOf(job, 'Suspended'),
  ].some(Boolean);
}

function cannotHaveStarted(pod: Pod): boolean {
  if (!pod.spec?.nodeName) return true;
  const isStuck = ({ state }: ContainerStatus): boolean => CANNOT_START.test(state?.waiting?.reason ?? '');
  return !hasStarted(pod) && statusesOf(pod).some(isStuck);
}

/** When a pod is deleted, the kubelet reports a container that it never created as terminated, with no id. */
export function hasStarted({ status }: Pod): boolean {
  return (status?.containerStatuses ?? []).some(({ state, lastState, restartCount }) =>
    [state?.running, state?.terminated?.containerID, lastState?.terminated?.containerID, restartCount].some(
      Boolean,
    ),
  );
}
