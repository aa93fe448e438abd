import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import type { NetworkPolicyPeer, NetworkPolicyPort } from 'kubernetes-types/networking/v1.js';
import { allContainers, type Typed } from '../../../core/manifest.js';
import { selects } from '../../../core/selectors.js';
import { inRange } from '../../kube/network.js';
import type { Pod } from '../../kube/pods.js';

export type Policy = Typed<'NetworkPolicy'>;
export type Direction = 'Ingress' | 'Egress';
type Labels = Readonly<Record<string, string>>;

/** One end of a connection. What is not known of it is taken to allow the connection. */
export interface End {
  /** A pod, or its template with a namespace. Absent for anything else, to which no policy applies. */
  readonly pod?: PodTemplateSpec;
  /** The labels of each namespace that it may be in. */
  readonly namespaces: readonly Labels[];
  readonly address?: string;
}

export interface Connection {
  readonly from: End;
  readonly to: End;
  readonly port?: number;
  /** @default TCP */
  readonly protocol?: 'TCP' | 'UDP';
}

export function endOf(pod: PodTemplateSpec & Pick<Pod, 'status'>, namespaceLabels?: Labels): End {
  const address = pod.status?.podIP;
  // Policies do not apply to such a pod, and no selector matches its node's address.
  if (pod.spec?.hostNetwork) return { namespaces: [], address };
  const name = { 'kubernetes.io/metadata.name': pod.metadata?.namespace ?? '' };
  return { pod, namespaces: [{ ...name, ...namespaceLabels }], address };
}

/** The policies that stop a connection. Policies only add: one that allows it outweighs all that do not. */
export function policiesAgainst(connection: Connection, policies: readonly Policy[]): Policy[] {
  const against = (direction: Direction, { pod }: End, peer: End): Policy[] => {
    const isolating = pod ? policiesOn(pod, direction, policies) : [];
    const rules = isolating.flatMap(({ spec }) =>
      direction === 'Ingress'
        ? (spec?.ingress ?? []).map(({ from, ports }) => ({ peers: from, ports }))
        : (spec?.egress ?? []).map(({ to, ports }) => ({ peers: to, ports })),
    );
    const isAllowed = rules.some(
      ({ peers, ports }) =>
        (!peers?.length || peers.some((one) => admitsPeer(one, peer, pod?.metadata?.namespace))) &&
        (!ports?.length || ports.some((one) => admitsPort(one, connection))),
    );
    return isAllowed ? [] : isolating;
  };
  const { from, to } = connection;
  return [...new Set([...against('Ingress', to, from), ...against('Egress', from, to)])];
}

export function policiesOn(
  { metadata: { namespace, labels } = {} }: PodTemplateSpec,
  direction: Direction,
  policies: readonly Policy[],
): Policy[] {
  return policies.filter(
    (policy) =>
      policy.metadata.namespace === namespace &&
      directionsOf(policy).includes(direction) &&
      selects(policy.spec?.podSelector, labels),
  );
}

/** With the API server's default, which a policy that is not applied yet lacks. */
export function directionsOf({ spec }: Policy): Direction[] {
  if (spec?.policyTypes?.length) return spec.policyTypes as Direction[];
  return spec?.egress?.length ? ['Ingress', 'Egress'] : ['Ingress'];
}

function admitsPeer(
  { ipBlock, namespaceSelector, podSelector }: NetworkPolicyPeer,
  { pod, namespaces, address }: End,
  ownNamespace: string | undefined,
): boolean {
  if (ipBlock) {
    if (address === undefined) return true;
    return inRange(address, ipBlock.cidr) && !ipBlock.except?.some((range) => inRange(address, range));
  }
  const isInNamespace = namespaceSelector
    ? namespaces.some((labels) => selects(namespaceSelector, labels))
    : pod !== undefined && pod.metadata?.namespace === ownNamespace;
  return isInNamespace && (!pod || selects(podSelector, pod.metadata?.labels));
}

function admitsPort({ protocol = 'TCP', port, endPort }: NetworkPolicyPort, connection: Connection): boolean {
  if (protocol !== (connection.protocol ?? 'TCP')) return false;
  const wanted = connection.port;
  if (port === undefined || wanted === undefined) return true;
  if (typeof port === 'number') return wanted >= port && wanted <= (endPort ?? port);
  const spec = connection.to.pod?.spec;
  const declared = allContainers(spec).flatMap((container) => container.ports ?? []);
  return !spec || declared.some(({ name, containerPort }) => name === port && containerPort === wanted);
}
