import { groupOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import {
  EVENTING,
  EVENTING_CONTROLLER,
  EVENTING_GROUPS,
  EVENTING_NAMESPACE,
  needsEventing,
} from '../../../releases/third-parties/eventing.js';
import { ignoring } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import type { Workload } from '../../kube/pods.js';
import { named, refTo, type CustomObject } from '../../kube/resources.js';
import { listWhere, storedResources } from '../../kube/served.js';
import type { Snapshot } from '../../kube/snapshot.js';
import type { KnownInstall, LiveInstall } from '../common/checks.js';

export const EVENTING_CONTROLLER_REF = refTo('Deployment', {
  name: EVENTING_CONTROLLER,
  namespace: EVENTING_NAMESPACE,
});

export async function runningController(snapshot: Snapshot): Promise<Manifest | undefined> {
  return named(await snapshot.within(EVENTING_NAMESPACE, 'Deployment'), EVENTING_CONTROLLER);
}

/** Eventing's CRDs outlast it, so they alone do not show that it is meant to run. */
export async function expectedController({
  snapshot,
  settings,
}: Pick<LiveInstall, 'snapshot' | 'settings'>): Promise<Manifest | undefined> {
  const mayRun = settings ? settings.eventing : await snapshot.serves(EVENTING.apiGroup);
  return mayRun ? runningController(snapshot) : undefined;
}

export async function eventingWorkloads(snapshot: Snapshot, { settings }: KnownInstall): Promise<Workload[]> {
  if (!settings?.eventing && !(await expectedController({ snapshot, settings }))) return [];
  const lists = await Promise.all([
    snapshot.within(EVENTING_NAMESPACE, 'Deployment'),
    snapshot.within(EVENTING_NAMESPACE, 'StatefulSet'),
  ]);
  return lists
    .flat()
    .filter(
      (workload) =>
        componentOf(workload) ?? EVENTING.workloads.some((name) => name === workload.metadata.name),
    );
}

/** Every object that needs Eventing to run, of whichever CRD. For the whole cluster, it rejects unless it sees all. */
export async function listEventingObjects(cluster: Cluster, namespace?: string): Promise<CustomObject[]> {
  const resources = await storedResources(cluster, (group) => EVENTING_GROUPS.includes(group));
  const wanted = resources.filter(
    (resource) => resource.hasStatus && needsEventing(groupOf(resource), resource.kind),
  );
  const isStaying = ({ metadata }: Manifest): boolean => !metadata.deletionTimestamp;
  if (!namespace) return listWhere(cluster, wanted, isStaying);
  // Not every release gives a namespace's admin every group.
  const lists = wanted.map((resource) =>
    ignoring(
      groupOf(resource) === EVENTING.apiGroup ? [] : ['Forbidden'],
      cluster.list(resource, { namespace }),
    ),
  );
  return (await Promise.all(lists)).flatMap((objects) => objects?.filter(isStaying) ?? []);
}

/** What users made for Eventing, such as Brokers, in the whole cluster. */
export async function listUsersObjects(cluster: Cluster): Promise<CustomObject[]> {
  return (await listEventingObjects(cluster)).filter((object) => !isMadeByEventing(object));
}

export function isOfEventing(object: Pick<ObjectRef, 'apiVersion'>): boolean {
  return EVENTING_GROUPS.includes(groupOf(object));
}

/** True for what Eventing's controllers made for another of its objects. */
export function isMadeByEventing({ metadata }: Manifest): boolean {
  return (metadata.ownerReferences ?? []).some(isOfEventing);
}

export function eventingObjects(snapshot: Snapshot, namespace?: string): Promise<CustomObject[]> {
  return snapshot.once(`Eventing's objects in ${namespace}`, () =>
    listEventingObjects(snapshot.cluster, namespace),
  );
}
