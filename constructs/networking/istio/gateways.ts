import type { TlsConfig } from '../../../config/types.js';
import { DEFAULT_CLUSTER_DOMAIN } from '../../../core/settings.js';
import { toYaml } from '../../../core/yaml.js';
import {
  Gateway,
  GatewaySpecServersTlsMode as TlsMode,
  type GatewaySpecServers,
} from '../../../imports/networking.istio.io.js';
import { NET_ISTIO } from '../../../releases/providers/istio.js';
import {
  ISTIO_GATEWAY,
  ISTIO_GATEWAY_SELECTOR,
  ISTIO_NAMESPACE,
} from '../../../releases/third-parties/istio.js';
import type { Customization } from '../../base/customize/props.js';
import { k8s } from '../../base/k8s.js';
import { addKeys, type Labels, type Part } from '../../base/model/part.js';
import { when } from '../../base/model/release.js';
import { servicePort } from '../../base/model/workload.js';
import type { IngressGateway } from './manifest/gateway.js';

const EXTERNAL = 'knative-ingress-gateway';
const LOCAL = NET_ISTIO.services.local.name;
const LOCAL_PORT = 8081;

type GatewayTls = Pick<TlsConfig, 'secret' | 'redirect'>;

export function addGateways(istio: Part): void {
  const selector = ISTIO_GATEWAY_SELECTOR;
  istio.add(Gateway, EXTERNAL, { spec: { selector, servers: [server('HTTP', 80)] } });
  istio.add(Gateway, LOCAL, { spec: { selector, servers: [server('HTTP', LOCAL_PORT)] } });
  const ports = [
    servicePort('http2', 80, LOCAL_PORT),
    ...when(istio.release.since('1.14'), servicePort('https', 443, 8444)),
  ];
  istio
    .in(ISTIO_NAMESPACE)
    .labelled({ 'experimental.istio.io/disable-gateway-port-translation': 'true' })
    .add(k8s.KubeService, LOCAL, { spec: { type: 'ClusterIP', selector, ports } });
  istio.add(k8s.KubeConfigMap, NET_ISTIO.configMap, {});
}

/** Changes everything that names the ingress gateway. One left at its default would leave Knative without endpoints. */
export function useGateway(
  istio: Part,
  gateway: IngressGateway,
  props: Customization & { tls?: GatewayTls },
): void {
  const { secret, redirect } = props.tls ?? {};
  for (const { kind, metadata, spec } of istio.model.objects) {
    if (!['Gateway', 'Service'].includes(kind) || ![EXTERNAL, LOCAL].includes(metadata.name)) continue;
    const own = spec as { selector: Labels; servers: GatewaySpecServers[] };
    own.selector = { ...gateway.selector };
    if (!secret || metadata.name !== EXTERNAL) continue;
    const others = own.servers.filter(({ port }) => port.number !== 443);
    own.servers = [
      ...others.map((each) =>
        redirect && each.port.number === 80 ? { ...each, tls: { httpsRedirect: true } } : each,
      ),
      { ...server('HTTPS', 443), tls: { mode: TlsMode.SIMPLE, credentialName: secret } },
    ];
  }
  addKeys(istio, NET_ISTIO.configMap, gatewaySettings(istio, gateway, props));
}

function server(protocol: string, number: number): GatewaySpecServers {
  return { port: { number, name: protocol.toLowerCase(), protocol }, hosts: ['*'] };
}

/**
 * The keys of config-istio. It has a key per gateway, or from 1.14 a list per side, and refuses a mix:
 * so we follow the form of the user's own keys, and leave a side that they set to them.
 */
function gatewaySettings(
  { release, namespace }: Part,
  gateway: IngressGateway,
  { config, clusterDomain = DEFAULT_CLUSTER_DOMAIN }: Customization,
): Labels | undefined {
  if (gateway.namespace === ISTIO_NAMESPACE && gateway.service === ISTIO_GATEWAY) return undefined;
  const sides = [
    { name: EXTERNAL, service: gateway.service, prefix: 'gateway.', list: 'external-gateways' },
    { name: LOCAL, service: LOCAL, prefix: 'local-gateway.', list: 'local-gateways' },
  ];
  const userKeys = Object.keys({ ...config?.istio, ...config?.['config-istio'] });
  const unset = sides.filter(({ prefix }) => !userKeys.some((key) => key.startsWith(prefix)));
  const usesLists = release.since('1.14') && unset.length === sides.length;
  return Object.fromEntries(
    unset.map(({ name, service, prefix, list }) => {
      const host = `${service}.${gateway.namespace}.svc.${clusterDomain}`;
      return usesLists
        ? [list, toYaml([{ name, namespace, service: host }])]
        : [`${prefix}${namespace}.${name}`, host];
    }),
  );
}
