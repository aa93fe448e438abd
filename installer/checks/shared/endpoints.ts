import type { NamespacedName } from '../../../releases/types.js';
import { Snapshot } from '../../kube/snapshot.js';

/** How many pods stand Ready behind a Service. */
export async function readyEndpoints(
  snapshot: Snapshot,
  { namespace, name }: NamespacedName,
): Promise<number> {
  return (await snapshot.within(namespace, 'EndpointSlice'))
    .filter(({ metadata }) => metadata.labels?.['kubernetes.io/service-name'] === name)
    .flatMap(({ endpoints }) => endpoints ?? [])
    .filter(({ conditions }) => conditions?.ready !== false).length;
}
