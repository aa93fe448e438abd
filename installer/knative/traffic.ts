import { Refused } from '../../core/errors.js';
import { typeOf, type Manifest } from '../../core/manifest.js';
import { counted, listed, qualified } from '../../core/text.js';
import type { Cluster } from '../kube/cluster.js';
import { groupBy } from '../kube/lists.js';
import { RESOURCES, type Resource } from '../kube/resources.js';
import { listWhere } from '../kube/served.js';

/** A kind whose objects stop serving when the install goes. */
interface TrafficKind {
  readonly resource: Resource;
  readonly noun: string;
  readonly plural?: string;
}

const TRAFFIC_KINDS: readonly TrafficKind[] = [
  { resource: RESOURCES['Service.knative'], noun: 'Knative Service' },
  { resource: RESOURCES['Route.knative'], noun: 'Route' },
  { resource: RESOURCES['Configuration.knative'], noun: 'Configuration' },
  { resource: RESOURCES['DomainMapping.knative'], noun: 'DomainMapping' },
  { resource: RESOURCES['Ingress.knative'], noun: 'Knative Ingress', plural: 'Knative Ingresses' },
];

/** Everything that takes traffic through Serving, but for what another such object owns. */
export function listServingTraffic(cluster: Cluster): Promise<Manifest[]> {
  const resources = TRAFFIC_KINDS.map(({ resource }) => resource);
  const types = resources.map(typeOf);
  const isListed = ({ metadata: { deletionTimestamp, ownerReferences = [] } }: Manifest): boolean =>
    !deletionTimestamp && !ownerReferences.some((owner) => types.includes(typeOf(owner)));
  return listWhere(cluster, resources, isListed);
}

/** Such as `2 Knative Services and 1 Route`. */
export function countTraffic(traffic: readonly Manifest[]): string {
  return listed(byKind(traffic).map(({ count }) => count));
}

export function trafficWouldStop(traffic: readonly Manifest[], remedy: string): Refused {
  const parts = byKind(traffic).map(
    ({ count, objects }) => `the traffic of ${count} would stop: ${listed(objects.map(qualified))}`,
  );
  return new Refused(parts.join('\n'), remedy);
}

function byKind(traffic: readonly Manifest[]): { count: string; objects: Manifest[] }[] {
  return [...groupBy(traffic, typeOf)].map(([type, objects]) => {
    const [{ kind }] = objects;
    const { noun = kind, plural } = TRAFFIC_KINDS.find(({ resource }) => typeOf(resource) === type) ?? {};
    const count =
      plural && objects.length > 1 ? `${objects.length} ${plural}` : counted(objects.length, noun);
    return { count, objects };
  });
}

export function takesServingTraffic(object: Manifest): boolean {
  return TRAFFIC_KINDS.some(({ resource }) => typeOf(resource) === typeOf(object));
}
