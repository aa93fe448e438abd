import type { Network, NetworkContext, PodGroup } from '../network.js';
import { ISTIO_NAMESPACE } from '../third-parties/istio.js';
import type { Gateways, ProviderDescriptor } from './descriptor.js';
import { NET_ISTIO } from './istio.js';

export const GATEWAY_API_GROUP = 'gateway.networking.k8s.io';

const CONFIG_MAP = 'config-gateway';

export const NET_GATEWAY_API = {
  component: 'net-gateway-api',
  configKey: 'gatewayApi',
  ingressClass: 'gateway-api.ingress.networking.knative.dev',
  controller: 'net-gateway-api-controller',
  configMap: CONFIG_MAP,
  // Its controller assumes Istio for a side that its ConfigMap leaves out.
  services: NET_ISTIO.services,
  gatewayObjects: {
    className: 'istio',
    external: { namespace: ISTIO_NAMESPACE, name: 'knative-gateway' },
    local: { namespace: ISTIO_NAMESPACE, name: 'knative-local-gateway' },
  },
  network,
} as const satisfies ProviderDescriptor;

/** Of the implementation we know only a namespace: its Service's, or else its Gateway's. */
function network({ settings, configData }: NetworkContext): Network {
  const { gatewayApi } = settings as { gatewayApi?: Gateways };
  const namespaces = (['external', 'local'] as const).map((side) => {
    const entry = configData(CONFIG_MAP)[`${side}-gateways`] ?? '';
    const namespaceOf = (field: string): string | undefined =>
      new RegExp(`\\b${field}["']?: *["']?([a-z0-9-]+)/`).exec(entry)?.[1];
    return (
      namespaceOf('service') ?? namespaceOf('gateway') ?? gatewayApi?.[side]?.namespace ?? ISTIO_NAMESPACE
    );
  });
  const groups = [...new Set(namespaces)].map((namespace): PodGroup => ({
    name: 'gateway',
    namespace,
    selector: {},
    isForeign: true,
    gateway: {},
  }));
  const purpose = 'its control plane and its other routes';
  return { groups, flows: [{ from: groups, to: ['any address'], purpose, isOptional: true }] };
}
