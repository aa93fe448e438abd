import type { APIGroupList } from 'kubernetes-types/meta/v1.js';
import pMap from 'p-map';
import { groupOf, type Manifest } from '../../core/manifest.js';
import { ignoring } from '../kube/api-error.js';
import type { Cluster } from '../kube/cluster.js';

/** Everything in a namespace that can be listed and deleted. */
export async function namespaceContents(cluster: Cluster, namespace: string): Promise<Manifest[]> {
  const { groups = [] } = (await cluster.getPath<APIGroupList>('/apis')) ?? {};
  const apiVersions = [
    'v1',
    ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion)),
  ];
  // One broken aggregated API must not hide the rest.
  const served = await pMap(
    apiVersions,
    async (apiVersion) =>
      ((await ignoring(['ServiceUnavailable'], cluster.discover(apiVersion))) ?? [])
        .filter(
          ({ namespaced, verbs, kind }) =>
            namespaced && kind !== 'Event' && ['list', 'delete'].every((verb) => verbs.includes(verb)),
        )
        .map(({ kind, name: plural }) => ({ apiVersion, kind, plural })),
    { concurrency: 16 },
  );
  // Of a kind's versions the preferred one comes first.
  const resources = new Map(
    served
      .flat()
      .reverse()
      .map((resource) => [`${resource.plural}.${groupOf(resource)}`, resource]),
  );
  const lists = await pMap(
    [...resources.values()].reverse(),
    (resource) => cluster.list(resource, { namespace }),
    { concurrency: 16 },
  );
  return lists.flat();
}
