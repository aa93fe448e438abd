import type { Manifest } from '../../core/manifest.js';
import type { Condition, CustomObject } from '../kube/resources.js';

/** net-gateway-api puts this label on each HTTPRoute, with an empty value on a public one. */
export const KNATIVE_HTTP_ROUTES = 'networking.knative.dev/visibility';

export interface RouteRefusal {
  readonly cause: string;
  readonly remedy: string;
}

interface Parent {
  readonly name: string;
  readonly namespace?: string;
}

interface ParentStatus {
  readonly parentRef: Parent;
  readonly conditions?: readonly Condition[];
}

/**
 * Why a Gateway does not serve an HTTPRoute. Knative may call such a route Ready: it does not read `ResolvedRefs`, and
 * its probe takes the Gateway's answer, a 500, for success.
 */
export function refusalOf(route: CustomObject): RouteRefusal | undefined {
  const idOf = ({ name, namespace = route.metadata.namespace }: Parent): string => `${namespace}/${name}`;
  // A former Gateway's controller may have left its entry.
  const gateways = ((route.spec?.parentRefs ?? []) as Parent[]).map(idOf);
  for (const { parentRef, conditions = [] } of (route.status?.parents ?? []) as ParentStatus[]) {
    const refusal = conditions.find(
      ({ type, status }) => status === 'False' && ['Accepted', 'ResolvedRefs'].includes(type),
    );
    if (!refusal || !gateways.includes(idOf(parentRef))) continue;
    const why = [refusal.reason, refusal.message].filter(Boolean).join(': ');
    return { cause: `the Gateway ${idOf(parentRef)} refuses the route (${why})`, remedy: remedyFor(refusal) };
  }
  return undefined;
}

function remedyFor({ type, message = '' }: Condition): string {
  if (message.includes('ExternalName'))
    return "This Gateway takes no ExternalName Service, which a DomainMapping's backend is unless Knative knows the local Gateway by an IP address. Leave out ingress.gatewayApi.localService, and have that Gateway's status give its address.";
  return type === 'Accepted'
    ? "Give the Gateway a listener whose hostname and allowedRoutes admit the route's hosts and namespace."
    : "Mend the backend that the Gateway names. Its controller's log may say more.";
}

/** Whether a route carries the requests of a Knative Service or a DomainMapping. */
export function isRouteOf({ metadata }: Manifest, owner: Manifest): boolean {
  const [label, value] =
    owner.kind === 'DomainMapping'
      ? ['domainMappingUID', owner.metadata.uid]
      : ['route', owner.kind === 'Service' && owner.metadata.name];
  return (
    metadata.namespace === owner.metadata.namespace &&
    metadata.labels?.[`serving.knative.dev/${label}`] === value
  );
}
