import { embeddedYaml, textAt, yamlIn } from '../../core/embedded-yaml.js';
import { valueAt } from '../../core/field-path.js';
import { isKind, type Manifest, type ObjectRef, type Typed } from '../../core/manifest.js';
import type { NamespacedName, ResolvedSettings } from '../../core/settings.js';
import type { Gateways } from '../../releases/providers/descriptor.js';
import { GATEWAY_API_GROUP } from '../../releases/providers/gateway-api.js';
import { PROVIDERS, type Provider } from '../../releases/providers/index.js';
import { KOURIER_NAMESPACE_VARIABLE } from '../../releases/providers/kourier.js';
import { named } from '../kube/resources.js';
import type { Snapshot } from '../kube/snapshot.js';
import type { FoundKnative } from './discover.js';
import { envOf } from '../kube/pods.js';

type ConfigMaps = readonly Typed<'ConfigMap'>[];
type Controllers = Pick<FoundKnative, 'namespace' | 'provider' | 'deployments'>;

/** Each controller names its gateways in a format of its own. */
const SERVICE_READERS: Record<Provider, (configMaps: ConfigMaps, knative: Controllers) => Gateways> = {
  istio: istioServices,
  kourier: (_, knative) => kourierServices(knative),
  contour: contourServices,
  'gateway-api': (configMaps) => gatewayApiTargets(configMaps, 'service'),
};

/** The gateway Services that a live install's networking layer is set up to use. */
export async function gatewayServicesOf(snapshot: Snapshot, knative: FoundKnative): Promise<Gateways> {
  return gatewayServicesIn(await snapshot.within(knative.namespace, 'ConfigMap'), knative);
}

export function gatewayServicesIn(configMaps: ConfigMaps, knative: Controllers): Gateways {
  return knative.provider ? SERVICE_READERS[knative.provider](configMaps, knative) : {};
}

/** The Gateway API objects that it is set up to use. Undefined for a provider that uses none. */
export async function gatewayObjectsOf(
  snapshot: Snapshot,
  { provider, namespace }: FoundKnative,
): Promise<Gateways | undefined> {
  if (!provider || !PROVIDERS[provider].gatewayObjects) return undefined;
  return gatewayApiTargets(await snapshot.within(namespace, 'ConfigMap'), 'gateway');
}

export async function liveService(
  snapshot: Snapshot,
  service: NamespacedName | undefined,
): Promise<Typed<'Service'> | undefined> {
  return service && named(await snapshot.within(service.namespace, 'Service'), service.name);
}

/** As net-istio reads `config-istio`: the lists of 1.14, the older keys, or its defaults. */
function istioServices(configMaps: ConfigMaps): Gateways {
  const { configMap, services } = PROVIDERS.istio;
  const data = named(configMaps, configMap)?.data ?? {};
  const service = (side: keyof Gateways, prefix: string): NamespacedName => {
    const list = yamlIn(data[`${side}-gateways`]);
    const entry: unknown = Array.isArray(list)
      ? list.find((one) => !valueAt(one, ['labelSelector']))
      : undefined;
    const host =
      textAt(entry, 'service') ?? Object.entries(data).find(([key]) => key.startsWith(prefix))?.[1];
    const [name = services[side].name, namespace = services[side].namespace] = host?.trim().split('.') ?? [];
    return { namespace, name };
  };
  const local = service('local', 'local-gateway.');
  return { external: service('external', 'gateway.'), local: local.name === 'mesh' ? undefined : local };
}

function kourierServices(knative: Controllers): Gateways {
  const { controller, services } = PROVIDERS.kourier;
  const namespace =
    envOf(named(knative.deployments, controller), KOURIER_NAMESPACE_VARIABLE) ?? knative.namespace;
  return { external: { ...services.external, namespace }, local: { ...services.local, namespace } };
}

export function contourServices(configMaps: ConfigMaps): Gateways {
  const { configMap, services } = PROVIDERS.contour;
  const visibility = embeddedYaml(named(configMaps, configMap), 'visibility');
  return {
    external: slashed(textAt(visibility, 'ExternalIP', 'service') ?? slashName(services.external)),
    local: slashed(textAt(visibility, 'ClusterLocal', 'service') ?? slashName(services.local)),
  };
}

/** What `config-gateway` names: the Gateway objects, or their Services. */
export function gatewayApiTargets(configMaps: ConfigMaps, field: 'gateway' | 'service'): Gateways {
  const { configMap, services, gatewayObjects } = PROVIDERS['gateway-api'];
  const target = (side: keyof Gateways): NamespacedName | undefined => {
    const list = named(configMaps, configMap)?.data?.[`${side}-gateways`];
    if (list) return slashed(textAt(yamlIn(list), 0, field));
    return (field === 'gateway' ? gatewayObjects : services)[side];
  };
  return { external: target('external'), local: target('local') };
}

export function bothOf({ external, local }: Gateways): NamespacedName[] {
  return [external, local].filter((target) => target !== undefined);
}

export const slashName = ({ namespace, name }: NamespacedName): string => `${namespace}/${name}`;

function slashed(text: string | undefined): NamespacedName | undefined {
  const [namespace, name] = text?.trim().split('/') ?? [];
  return namespace && name ? { namespace, name } : undefined;
}

/** The object that knows the gateway's address: its Service, or with Gateway API the external Gateway. */
export function gatewayRef({ ingress, gatewayApi }: ResolvedSettings): ObjectRef | undefined {
  if (ingress.gateway) return { apiVersion: 'v1', kind: 'Service', metadata: ingress.gateway };
  const metadata = gatewayApi?.external;
  return metadata && { apiVersion: `${GATEWAY_API_GROUP}/v1beta1`, kind: 'Gateway', metadata };
}

/** The IP addresses and host names that reach the gateway from outside. */
export function addressesOf(gateway: Manifest | undefined): string[] {
  if (gateway && isKind(gateway, 'Service')) {
    const balanced = gateway.status?.loadBalancer?.ingress?.flatMap(
      ({ ip, hostname }) => ip ?? hostname ?? [],
    );
    return [...new Set([...(gateway.spec?.externalIPs ?? []), ...(balanced ?? [])])];
  }
  const addresses = valueAt(gateway, ['status', 'addresses']) as { value: string }[] | undefined;
  return addresses?.map(({ value }) => value) ?? [];
}
