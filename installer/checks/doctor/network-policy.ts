import type { NetworkPolicyPeer, NetworkPolicyPort } from 'kubernetes-types/networking/v1.js';
import type { Typed } from '../../../core/manifest.js';
import { inRange } from '../../state/addresses.js';
import { allContainers, type Pod } from '../../state/pods.js';
import { selects } from '../../state/selectors.js';

/** A TCP connection between two pods of one namespace. */
export interface Flow {
  readonly from: Pod;
  readonly to: Pod;
  readonly port: number;
  readonly namespaceLabels: Readonly<Record<string, string>>;
}

type Policy = Typed<'NetworkPolicy'>;

/** The policies that stop a flow. Policies only add: one that allows it outweighs all that do not. */
export function policiesAgainst(flow: Flow, policies: readonly Policy[]): Policy[] {
  const against = (direction: 'Ingress' | 'Egress', subject: Pod, peer: Pod): Policy[] => {
    const isolating = policiesOn(subject, direction, policies);
    const rules = isolating.flatMap(({ spec }) =>
      direction === 'Ingress'
        ? (spec?.ingress ?? []).map(({ from, ports }) => ({ peers: from, ports }))
        : (spec?.egress ?? []).map(({ to, ports }) => ({ peers: to, ports })),
    );
    const isAllowed = rules.some(
      ({ peers, ports }) =>
        (!peers?.length || peers.some((one) => admitsPeer(one, peer, flow))) &&
        (!ports?.length || ports.some((one) => admitsPort(one, flow))),
    );
    return isAllowed ? [] : isolating;
  };
  return [...new Set([...against('Ingress', flow.to, flow.from), ...against('Egress', flow.from, flow.to)])];
}

export function policiesOn(pod: Pod, direction: 'Ingress' | 'Egress', policies: readonly Policy[]): Policy[] {
  return policies.filter(
    ({ spec }) => spec?.policyTypes?.includes(direction) && selects(spec.podSelector, pod.metadata.labels),
  );
}

function admitsPeer(
  { ipBlock, namespaceSelector, podSelector }: NetworkPolicyPeer,
  pod: Pod,
  flow: Flow,
): boolean {
  if (!ipBlock)
    return selects(namespaceSelector, flow.namespaceLabels) && selects(podSelector, pod.metadata.labels);
  const address = pod.status?.podIP ?? '';
  return inRange(address, ipBlock.cidr) && !ipBlock.except?.some((range) => inRange(address, range));
}

function admitsPort({ protocol = 'TCP', port, endPort }: NetworkPolicyPort, flow: Flow): boolean {
  if (protocol !== 'TCP') return false;
  if (typeof port === 'number') return flow.port >= port && flow.port <= (endPort ?? port);
  const ports = allContainers(flow.to.spec).flatMap((container) => container.ports ?? []);
  return (
    port === undefined ||
    ports.some(({ name, containerPort }) => name === port && containerPort === flow.port)
  );
}
