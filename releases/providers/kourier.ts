import { podsOfApp, type Network, type NetworkContext } from '../network.js';
import type { NamespacedName } from '../types.js';
import { atLeast } from '../version.js';
import type { ProviderDescriptor } from './descriptor.js';

export const KOURIER_NAMESPACE = 'kourier-system';
/** The gateway's Deployment. */
export const KOURIER_GATEWAY = '3scale-kourier-gateway';
/** The ConfigMap that tells the gateway where its controller is. */
export const KOURIER_BOOTSTRAP = 'kourier-bootstrap';
/** The variable that tells the controller where its gateway is. */
export const KOURIER_NAMESPACE_VARIABLE = 'KOURIER_GATEWAY_NAMESPACE';

/** Where the gateway gets its routes from the controller. */
export const XDS_PORT = 18000;
export const STATS_PORT = 9000;

const CONTROLLER = 'net-kourier-controller';
const METRICS_PORTS_SINCE = '1.15';

export const NET_KOURIER = {
  component: 'net-kourier',
  configKey: 'kourier',
  ingressClass: 'kourier.ingress.networking.knative.dev',
  controller: CONTROLLER,
  configMap: 'config-kourier',
  services: {
    external: { namespace: KOURIER_NAMESPACE, name: 'kourier' },
    local: { namespace: KOURIER_NAMESPACE, name: 'kourier-internal' },
  },
  network,
  metricsPortSince: METRICS_PORTS_SINCE,
  internalTlsSince: '1.14',
} as const satisfies ProviderDescriptor;

function network({ settings, ingressVersion, groups }: NetworkContext): Network {
  const { ingress } = settings as { ingress: { gateway?: NamespacedName } };
  const where = atLeast(ingressVersion, METRICS_PORTS_SINCE)
    ? { portName: 'metrics' }
    : { container: 'kourier-gateway' };
  const gateway = podsOfApp(KOURIER_GATEWAY, ingress.gateway?.namespace ?? KOURIER_NAMESPACE, {
    gateway: { ports: [8080, 8081, 8443, 8444], probePorts: [8080, 8081, 8090, 8443, 8444, 9443] },
    metrics: { port: STATS_PORT, path: '/stats/prometheus', ...where },
  });
  const to = groups.filter(({ name }) => name === CONTROLLER);
  return { groups: [gateway], flows: [{ from: [gateway], to, ports: [XDS_PORT], purpose: 'its routes' }] };
}
