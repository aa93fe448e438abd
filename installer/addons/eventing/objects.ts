import { groupOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import { KNATIVE_PROJECTS, type Project } from '../../../releases/third-parties/index.js';
import { ignoring } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { named, refTo, type CustomObject } from '../../kube/resources.js';
import { listWhere, storedResources } from '../../kube/served.js';
import type { Snapshot } from '../../kube/snapshot.js';

export function controllerOf({ knativeProject, namespaces: [namespace] }: Project): ObjectRef {
  return refTo('Deployment', { name: knativeProject.controller, namespace });
}

export async function runningController(
  snapshot: Snapshot,
  { knativeProject, namespaces: [namespace] }: Project,
): Promise<Manifest | undefined> {
  return named(await snapshot.within(namespace, 'Deployment'), knativeProject.controller);
}

/** Every object that needs the project to run, of whichever CRD. For the whole cluster, it rejects unless it sees all. */
export async function listProjectObjects(
  cluster: Cluster,
  project: Project,
  namespace?: string,
): Promise<CustomObject[]> {
  const { groups, except } = project.knativeProject.traffic;
  const resources = await storedResources(cluster, (group) => groups.includes(group));
  const wanted = resources.filter(({ kind, hasStatus }) => hasStatus && !except.includes(kind));
  const isStaying = ({ metadata }: Manifest): boolean => !metadata.deletionTimestamp;
  if (!namespace) return listWhere(cluster, wanted, isStaying);
  // Not every release gives a namespace's admin every group.
  const lists = wanted.map((resource) =>
    ignoring(
      groupOf(resource) === project.apiGroup ? [] : ['Forbidden'],
      cluster.list(resource, { namespace }),
    ),
  );
  return (await Promise.all(lists)).flatMap((objects) => objects?.filter(isStaying) ?? []);
}

export function isOfProject(object: Pick<ObjectRef, 'apiVersion'>): boolean {
  return KNATIVE_PROJECTS.some(({ knativeProject }) =>
    knativeProject.traffic.groups.includes(groupOf(object)),
  );
}

/** True for what a project's controllers made for another of its objects. */
export function isMadeByProject({ metadata }: Manifest): boolean {
  return (metadata.ownerReferences ?? []).some(isOfProject);
}
