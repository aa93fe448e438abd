import type { APIGroupList, APIResourceList } from 'kubernetes-types/meta/v1.js';
import pMap from 'p-map';
import { groupOf, typeOf } from '../../core/manifest.js';
import type { Cluster } from './cluster.js';
import { groupPath, type CustomObject, type Resource } from './resources.js';

export interface ServedResource extends Resource {
  readonly namespaced: boolean;
  /** False for a kind that only holds settings, such as RabbitmqBrokerConfig. */
  readonly hasStatus: boolean;
}

/** Each kind of the wanted groups that can be listed and deleted. It rejects when a group does not answer. */
export async function storedResources(
  cluster: Cluster,
  isWanted: (group: string) => boolean = () => true,
): Promise<ServedResource[]> {
  const { groups = [] } = (await cluster.getPath<APIGroupList>('/apis')) ?? {};
  const apiVersions = ['v1', ...groups.flatMap(({ versions }) => versions.map((each) => each.groupVersion))];
  const served = await pMap(
    apiVersions.filter((apiVersion) => isWanted(groupOf({ apiVersion }))),
    async (apiVersion) => {
      const { resources = [] } = (await cluster.getPath<APIResourceList>(groupPath(apiVersion))) ?? {};
      return (
        resources
          .filter(
            ({ name, verbs }) =>
              !name.includes('/') && ['list', 'delete'].every((verb) => verbs.includes(verb)),
          )
          // The server lists CRDs in no fixed order, and what we print must not vary.
          .sort((a, b) => a.name.localeCompare(b.name))
          .map(({ kind, name: plural, namespaced }) => ({
            apiVersion,
            kind,
            plural,
            namespaced,
            hasStatus: resources.some(({ name }) => name === `${plural}/status`),
          }))
      );
    },
    { concurrency: 16 },
  );
  // Of a kind's versions the preferred one comes first.
  const all = served.flat();
  return all.filter((resource) => all.find((first) => typeOf(first) === typeOf(resource)) === resource);
}

/** The wanted objects of these kinds, from every namespace. The others are not kept, so a long list needs little memory. */
export async function listWhere(
  cluster: Cluster,
  resources: readonly Resource[],
  isWanted: (object: CustomObject) => boolean,
): Promise<CustomObject[]> {
  const scan = (resource: Resource): Promise<CustomObject[][]> =>
    cluster.scan(resource, {}, (object) => (isWanted(object) ? [object] : []));
  return (await pMap(resources, scan, { concurrency: 8 })).flat(2);
}
