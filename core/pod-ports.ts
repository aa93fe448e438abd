import type { ContainerPort, ServicePort } from 'kubernetes-types/core/v1.js';
import type { GatewayPorts, PodGroup } from '../releases/network.js';
import { PROVIDERS } from '../releases/providers/index.js';
import { ISTIO_GATEWAY, ISTIO_GATEWAY_PORTS } from '../releases/third-parties/istio.js';
import { valueAt } from './field-path.js';
import { allContainers, ofKind, podTemplateOf, type Manifest, type Typed } from './manifest.js';
import { hasLabels, selects } from './selectors.js';
import type { ResolvedSettings } from './settings.js';

const HTTP = 80;
const HTTPS = 443;
/** A load balancer's health check of Istio's gateway, which has a flow of its own. */
const STATUS_PORT = 15021;

/** A Service's port, and the port of the pods that it leads to. */
interface Mapping {
  readonly service: string;
  readonly port: number;
  readonly target: number;
}

/** The group with the ports that its Services and pods show. What they do not show stays as usual. */
export function withPortsOf(
  objects: readonly Manifest[],
  group: PodGroup,
  settings: ResolvedSettings,
): PodGroup {
  if (!group.namespace) return group;
  const here = objects.filter(({ metadata }) => metadata.namespace === group.namespace);
  const pods = here
    .flatMap((object) => podTemplateOf(object) ?? [])
    .filter(({ metadata }) => selects(group.selector, metadata?.labels));
  const declared = pods.flatMap(({ spec }) => allContainers(spec)).flatMap(({ ports }) => ports ?? []);
  const labels = [group.selector.matchLabels, ...pods.map(({ metadata }) => metadata?.labels)];
  const mappings = ofKind(here, 'Service')
    .filter(({ spec }) => spec?.selector && labels.some((each) => hasLabels(each, spec.selector)))
    .flatMap((service) => mappingsOf(service, declared));

  const { gateway, metrics, webhookPort } = group;
  const scraped = declared.find(({ name }) => name && name === metrics?.portName);
  return {
    ...group,
    webhookPort: webhookPort && (mappings.find(({ port }) => port === HTTPS)?.target ?? webhookPort),
    metrics: metrics && { ...metrics, port: scraped?.containerPort ?? metrics.port },
    gateway: gateway && { ...gateway, ...gatewayPorts(group, mappings, settings) },
  };
}

function mappingsOf({ metadata, spec }: Typed<'Service'>, declared: readonly ContainerPort[]): Mapping[] {
  return (spec?.ports ?? []).flatMap(({ port, targetPort = port, protocol = 'TCP' }) => {
    const target =
      typeof targetPort === 'number'
        ? targetPort
        : declared.find(({ name }) => name === targetPort)?.containerPort;
    return target && protocol === 'TCP' ? { service: metadata.name, port, target } : [];
  });
}

function gatewayPorts(
  { namespace, gateway }: PodGroup,
  mappings: readonly Mapping[],
  { ingress, tls, tlsSecret }: ResolvedSettings,
): GatewayPorts {
  const targetsOf = (some: readonly Mapping[]): number[] =>
    [...new Set(some.map(({ target }) => target))].sort((a, b) => a - b);
  const behind = (name: string | undefined, ports: readonly number[]): number[] =>
    targetsOf(mappings.filter(({ service, port }) => service === name && ports.includes(port)));
  const external = ingress.gateway?.namespace === namespace ? ingress.gateway?.name : undefined;
  const all = targetsOf(mappings.filter(({ port }) => port !== STATUS_PORT));
  return {
    // Someone else's gateway may get other ports at any time, so it has no list.
    ports: gateway?.ports && all.length > 0 ? all : gateway?.ports,
    external: behind(external, (tls ?? tlsSecret) ? [HTTP, HTTPS] : [HTTP]),
    local: behind(PROVIDERS[ingress.provider].services.local.name, [HTTP]),
  };
}

/** The gateway's Service as istioctl will render it, as far as its ports go. */
export function gatewayServiceIn(operator: Manifest | undefined, { istio }: ResolvedSettings): Manifest[] {
  if (!operator || !istio) return [];
  const { service: name, selector } = istio.gateway;
  const gateways = valueAt(operator, ['spec', 'components', 'ingressGateways']) as
    { name?: string }[] | undefined;
  const ports = (valueAt(
    gateways?.find((gateway) => gateway.name === name),
    ['k8s', 'service', 'ports'],
  ) ??
    valueAt(operator, ['spec', 'values', 'gateways', ISTIO_GATEWAY, 'ports']) ??
    ISTIO_GATEWAY_PORTS) as ServicePort[];
  const metadata = { name, namespace: istio.namespace };
  return [{ apiVersion: 'v1', kind: 'Service', metadata, spec: { selector, ports } }];
}
