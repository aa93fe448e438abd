import { projectsIn } from '../../../core/settings.js';
import { KNATIVE_PROJECTS, type Project } from '../../../releases/third-parties/index.js';
import { isReady, type CustomObject } from '../../kube/resources.js';
import { ifReadable, type Snapshot } from '../../kube/snapshot.js';
import { releaseOf } from '../../knative/discover.js';
import type { Inventory } from '../../knative/inventory.js';
import { isMadeByProject, listProjectObjects, runningController } from '../../addons/eventing/objects.js';

export interface ProjectStatus {
  /** The release of its controller. */
  readonly version?: string;
  readonly namespace: string;
  /** Users' objects, by kind. Absent when they cannot be read. */
  readonly resources?: Readonly<Record<string, { readonly ready: number; readonly total: number }>>;
}

/** Each other project of Knative's that the cluster has, under its name. */
export type ProjectStatuses = { readonly [Name in Project['name']]?: ProjectStatus };

/** Those on record. With no record, those that run. */
export async function findProjects(snapshot: Snapshot, inventory: Inventory | undefined): Promise<Project[]> {
  if (inventory) {
    return KNATIVE_PROJECTS.filter(
      (project) =>
        projectsIn(inventory.plan).includes(project) ||
        inventory.objects.some(({ component, phase }) => component === project.name && phase === 'workloads'),
    );
  }
  const found = KNATIVE_PROJECTS.map(async (project) =>
    (await ifReadable(runningController(snapshot, project))) ? [project] : [],
  );
  return (await Promise.all(found)).flat();
}

export async function projectStatuses(
  snapshot: Snapshot,
  projects: readonly Project[],
): Promise<ProjectStatuses> {
  const entries = projects.map(async (project): Promise<[string, ProjectStatus]> => {
    const [controller, objects] = await Promise.all([
      runningController(snapshot, project),
      ifReadable(listProjectObjects(snapshot.cluster, project)),
    ]);
    const resources = objects && countByKind(objects.filter((object) => !isMadeByProject(object)));
    return [project.name, { version: releaseOf(controller), namespace: project.namespaces[0], resources }];
  });
  return Object.fromEntries(await Promise.all(entries));
}

function countByKind(objects: readonly CustomObject[]): ProjectStatus['resources'] {
  const kinds = [...new Set(objects.map(({ kind }) => kind))].sort();
  return Object.fromEntries(
    kinds.map((kind) => {
      const all = objects.filter((object) => object.kind === kind);
      const ready = all.filter(isReady);
      return [kind, { ready: ready.length, total: all.length }];
    }),
  );
}
