import {
  requestPorts,
  REVISION_PODS,
  type Flow,
  type Network,
  type NetworkContext,
  type NetworkPart,
  type Peer,
  type PodGroup,
} from '../network.js';
import type { ProviderDescriptor } from '../providers/descriptor.js';
import { EVENTING_NAMESPACE } from '../third-parties/eventing.js';
import { THIRD_PARTIES } from '../third-parties/index.js';
import { servingNetwork } from './serving.js';

/** A policy sees the port behind the Service `kubernetes`, which on most clusters is one of these. */
const API_SERVER_PORTS = [443, 6443];

/** The same holds for DNS, whose pods listen on a high port where they do not run as root. */
const DNS_PORTS = [53, 1053, 5353, 8053];

export interface FlowOptions {
  readonly provider: ProviderDescriptor;
  readonly apiServerPorts?: readonly number[];
  readonly dnsPorts?: readonly number[];
  /** A Prometheus scrapes, whatever Knative's keys say. */
  readonly isScraped?: boolean;
  /** Puts the ports that a group's objects show in place of the usual ones. */
  readonly withPorts?: (group: PodGroup) => PodGroup;
}

/** The table of an install's pods and flows. It gives the policies, their check and page, and the monitors. */
export function networkFor(base: Omit<NetworkContext, 'groups'>, options: FlowOptions): Network {
  const { provider, withPorts = (group) => group } = options;
  const parts = [
    (context: NetworkContext) => servingNetwork(context, provider),
    provider.network,
    ...THIRD_PARTIES.filter((each) => each.settingsIn(base.settings)).map(({ network }) => network),
  ].filter((part) => part !== undefined);
  const groups: PodGroup[] = [];
  const added: NetworkPart[] = [];
  const actual = new Map<Peer, PodGroup>();
  for (const networkOf of parts) {
    const part = networkOf({ ...base, groups: [...groups] });
    added.push(part);
    for (const group of part.groups) {
      const found = withPorts(group);
      actual.set(group, found);
      groups.push(found);
    }
  }
  const actualOf = (peers: readonly Peer[]): Peer[] => peers.map((peer) => actual.get(peer) ?? peer);
  const flows = added
    .flatMap((part) => [...(part.flowsWith?.(groups) ?? []), ...part.flows])
    .map((flow) => ({ ...flow, from: actualOf(flow.from), to: actualOf(flow.to) }));
  const context = { ...base, groups };
  const all = [...gatewayFlows(context, provider), ...flows, ...commonFlows(context, options)];
  return { groups, flows: all.filter(({ from, to }) => from.length > 0 && to.length > 0) };
}

function gatewayFlows(context: NetworkContext, provider: ProviderDescriptor): Flow[] {
  const { groups, namespace } = context;
  const named = (name: string): PodGroup[] =>
    groups.filter((group) => group.name === name && group.namespace === namespace);
  const gateways = groups.filter(({ gateway }) => gateway);
  return [
    ...gateways.flatMap((group): Flow[] => {
      const { ports, probePorts, external, local } = group.gateway ?? {};
      const to = [group];
      const probes = probePorts
        ? { ports: probePorts }
        : { ports, neededPorts: [...(external ?? []), ...(local ?? [])] };
      return [
        { from: ['any address'], to, ports, neededPorts: external, purpose: 'requests' },
        { from: named(provider.controller), to, ...probes, purpose: 'probing new routes' },
        { from: gateways, to, ports, purpose: 'DomainMappings', isOptional: true },
        { from: [REVISION_PODS], to, ports, purpose: 'calls between Services', isOptional: true },
      ];
    }),
    {
      from: gateways,
      to: [...named('activator'), REVISION_PODS],
      ports: requestPorts(context),
      purpose: 'requests and probes',
    },
    { from: gateways, to: named('net-http01-controller'), ports: [8080], purpose: 'ACME challenges' },
  ];
}

/** The flows that follow from the groups' traits. */
function commonFlows(context: NetworkContext, options: FlowOptions): Flow[] {
  const { groups } = context;
  const { apiServerPorts = API_SERVER_PORTS, dnsPorts = DNS_PORTS } = options;
  // Eventing has the same ConfigMaps in its own namespace.
  const readers = [context.namespace, EVENTING_NAMESPACE].map((namespace) => ({
    ...context,
    configData: (name: string) => context.configData(name, namespace),
  }));
  const collectors = [...new Set(readers.flatMap(collectorPorts))];
  const senders = collectors.length > 0 ? groups.filter(({ sendsTelemetry }) => sendsTelemetry) : [];
  const byPort = (portOf: (group: PodGroup) => number | undefined, from: Peer, purpose: string): Flow[] =>
    [...new Set(groups.flatMap((group) => portOf(group) ?? []))].map((port) => ({
      from: [from],
      to: groups.filter((group) => portOf(group) === port),
      ports: [port],
      purpose,
    }));
  const dns = { to: ['DNS'], ports: dnsPorts, purpose: 'names' } as const;
  return [
    ...byPort(({ webhookPort }) => webhookPort, 'the API server', 'admission'),
    {
      from: groups.filter(({ usesApi }) => usesApi),
      to: ['the API server'],
      ports: apiServerPorts,
      purpose: 'objects and Leases',
    },
    { from: groups.filter((group) => group.usesApi ?? group.gateway ?? senders.includes(group)), ...dns },
    { from: senders.includes(REVISION_PODS) ? [] : [REVISION_PODS], ...dns, isOptional: true },
    { from: senders, to: ['any address'], ports: collectors, purpose: 'sending traces and metrics' },
    ...((options.isScraped ?? readers.some(servesMetrics))
      ? byPort(({ metrics }) => metrics?.port, 'Prometheus', 'metrics')
      : []),
    { from: ['the kubelet'], to: groups, purpose: 'readiness and liveness probes' },
  ];
}

function servesMetrics({ configData }: NetworkContext): boolean {
  return Object.entries(configData('config-observability')).some(
    ([key, value]) => /metrics-protocol$|backend-destination$/.test(key) && /^prometheus$/i.test(value),
  );
}

/** The ports of the collectors to which Knative's keys have it send, whichever setting wrote them. */
function collectorPorts({ configData }: NetworkContext): number[] {
  const observability = configData('config-observability');
  const tracing = configData('config-tracing');
  const otlp = ['metrics', 'request-metrics', 'tracing']
    .filter((prefix) => /^(grpc|http\/protobuf)$/.test(observability[`${prefix}-protocol`] ?? ''))
    .map((prefix) => observability[`${prefix}-endpoint`]);
  const zipkin = tracing.backend === 'none' ? undefined : tracing['zipkin-endpoint'];
  const ports = [...otlp, zipkin, observability['metrics.opencensus-address']].flatMap((endpoint) => {
    const url = endpoint?.includes('://') ? endpoint : `https://${endpoint}`;
    if (!endpoint || !URL.canParse(url)) return [];
    const { port, protocol } = new URL(url);
    return Number(port) || (protocol === 'http:' ? 80 : 443);
  });
  return [...new Set(ports)];
}
