import { isKind, type Manifest, type ObjectRef, type Typed } from '../../core/manifest.js';
import type { NamespacedName, ResolvedSettings } from '../../core/settings.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import { ISTIO_NAMESPACE } from '../../releases/third-parties/istio.js';
import type { FoundKnative } from './discover.js';
import { named } from '../kube/resources.js';
import type { Snapshot } from '../kube/snapshot.js';
import { envOf } from './pods.js';
import { embeddedYaml, parsedOrNothing, textAt, valueAt } from './embedded-yaml.js';

type ConfigMaps = readonly Typed<'ConfigMap'>[];

/** What takes traffic from outside the cluster, and from inside. */
export interface Gateways {
  readonly external?: NamespacedName;
  readonly local?: NamespacedName;
}

/** The gateway Services that a live install's networking layer is set up to use. */
export async function gatewayServicesOf(snapshot: Snapshot, knative: FoundKnative): Promise<Gateways> {
  const configMaps = await snapshot.within(knative.namespace, 'ConfigMap');
  switch (knative.provider) {
    case 'istio':
      return istioGateways(configMaps);
    case 'contour':
      return contourGateways(configMaps);
    case 'gateway-api':
      return gatewayApiTargets(configMaps, 'service');
    case 'kourier': {
      const controller = named(knative.deployments, PROVIDERS.kourier.controller);
      const namespace = envOf(controller, 'KOURIER_GATEWAY_NAMESPACE') ?? knative.namespace;
      return { external: { namespace, name: 'kourier' }, local: { namespace, name: 'kourier-internal' } };
    }
    case undefined:
      return {};
  }
}

/** As net-istio reads `config-istio`: the lists of 1.14, the older keys, or its defaults. */
function istioGateways(configMaps: ConfigMaps): Gateways {
  const data = named(configMaps, 'config-istio')?.data ?? {};
  const service = (listKey: string, prefix: string, fallback: string): NamespacedName => {
    const list = parsedOrNothing(data[listKey]);
    const entry: unknown = Array.isArray(list)
      ? list.find((one) => !valueAt(one, 'labelSelector'))
      : undefined;
    const host =
      textAt(entry, 'service') ?? Object.entries(data).find(([key]) => key.startsWith(prefix))?.[1];
    const [name = fallback, namespace = ISTIO_NAMESPACE] = host?.trim().split('.') ?? [];
    return { namespace, name };
  };
  const local = service('local-gateways', 'local-gateway.', 'knative-local-gateway');
  return {
    external: service('external-gateways', 'gateway.', 'istio-ingressgateway'),
    local: local.name === 'mesh' ? undefined : local,
  };
}

export function contourGateways(configMaps: ConfigMaps): Gateways {
  const visibility = embeddedYaml(named(configMaps, 'config-contour'), 'visibility');
  return {
    external: slashed(textAt(visibility, 'ExternalIP', 'service') ?? 'contour-external/envoy'),
    local: slashed(textAt(visibility, 'ClusterLocal', 'service') ?? 'contour-internal/envoy'),
  };
}

/** What `config-gateway` names: the Gateway objects, or their Services. */
export function gatewayApiTargets(configMaps: ConfigMaps, field: 'gateway' | 'service'): Gateways {
  const data = named(configMaps, 'config-gateway')?.data ?? {};
  const target = (key: string, defaults: Record<typeof field, string>): NamespacedName | undefined =>
    slashed(
      data[key] ? textAt(parsedOrNothing(data[key]), 0, field) : `${ISTIO_NAMESPACE}/${defaults[field]}`,
    );
  return {
    external: target('external-gateways', { gateway: 'knative-gateway', service: 'istio-ingressgateway' }),
    local: target('local-gateways', { gateway: 'knative-local-gateway', service: 'knative-local-gateway' }),
  };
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
  return metadata && { apiVersion: 'gateway.networking.k8s.io/v1beta1', kind: 'Gateway', metadata };
}

/** The IP addresses and host names that reach the gateway from outside. */
export function addressesOf(gateway: Manifest | undefined): string[] {
  if (gateway && isKind(gateway, 'Service')) {
    const balanced = gateway.status?.loadBalancer?.ingress?.flatMap(
      ({ ip, hostname }) => ip ?? hostname ?? [],
    );
    return [...new Set([...(gateway.spec?.externalIPs ?? []), ...(balanced ?? [])])];
  }
  const addresses = valueAt(gateway, 'status', 'addresses') as { value: string }[] | undefined;
  return addresses?.map(({ value }) => value) ?? [];
}
