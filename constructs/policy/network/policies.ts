import type { NetworkPolicyPeer, NetworkPolicyPort } from 'kubernetes-types/networking/v1.js';
import type { Manifest } from '../../../core/manifest.js';
import type { NetworkPolicySettings } from '../../../core/settings.js';
import { isPodGroup, type Flow, type Network, type Peer, type PodGroup } from '../../../releases/network.js';
import { SIDECAR_LABEL } from '../../../releases/third-parties/istio.js';

export interface PolicyOptions extends NetworkPolicySettings {
  /** Such pods have their node's address, which no selector matches. */
  readonly usesHostNetwork: (group: PodGroup) => boolean;
}

/** A group's rules are all in one policy, so that no pod is ever isolated with only some of them. */
export function policiesFor({ groups, flows }: Network, options: PolicyOptions): Manifest[] {
  const { namespaces, alreadyIsolated } = options;
  return groups.flatMap((group) =>
    (group.namespace ? [group.namespace] : namespaces).flatMap((namespace) => {
      // A policy isolates the pods that it selects, and of others' pods we know only Knative's flows.
      const isSafe = alreadyIsolated.includes(namespace) || (!!group.namespace && !group.isForeign);
      if (group.isForeign && !isSafe) return [];

      const here = flows.filter((flow) => group.namespace ?? flow.namespaces?.includes(namespace) ?? true);
      const rules = (own: 'from' | 'to', other: 'from' | 'to'): object[] => {
        const all = here
          .filter((flow) => flow[own].includes(group) && !flow.from.includes('the kubelet'))
          .map((flow) => ({ [other]: peersOf(flow[other], options), ports: portsOf(flow) }));
        return [...new Map(all.map((rule) => [JSON.stringify(rule), rule])).values()];
      };
      const ingress = rules('to', 'from');
      const egress = isSafe ? rules('from', 'to') : [];
      const policyTypes = [
        ...(ingress.length > 0 || (group.namespace && !group.isForeign) ? ['Ingress'] : []),
        ...(egress.length > 0 ? ['Egress'] : []),
      ];
      if (policyTypes.length === 0) return [];
      const spec = {
        podSelector: group.selector,
        policyTypes,
        // The API server drops an empty list, which would then look like drift.
        ...(ingress.length > 0 && { ingress }),
        ...(egress.length > 0 && { egress }),
      };
      const metadata = { name: `knative-${group.name}`, namespace };
      const policy = { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata, spec };
      return [JSON.parse(JSON.stringify(policy)) as Manifest];
    }),
  );
}

/** Undefined for every address. */
function peersOf(peers: readonly Peer[], options: PolicyOptions): NetworkPolicyPeer[] | undefined {
  const selectors = peers.map((peer) => selectorOf(peer, options));
  return selectors.every((selector) => selector !== undefined) ? selectors : undefined;
}

function selectorOf(peer: Peer, options: PolicyOptions): NetworkPolicyPeer | undefined {
  const within = (name?: string): NetworkPolicyPeer => ({
    namespaceSelector: name ? { matchLabels: { 'kubernetes.io/metadata.name': name } } : {},
  });
  if (peer === 'any pod') return within();
  if (peer === 'any pod with a sidecar')
    return { ...within(), podSelector: { matchExpressions: [{ key: SIDECAR_LABEL, operator: 'Exists' }] } };
  if (peer === 'Prometheus' && options.prometheusNamespace) return within(options.prometheusNamespace);
  if (!isPodGroup(peer) || peer.isForeign || options.usesHostNetwork(peer)) return undefined;
  // Revisions in every namespace, so that a Service outside the listed ones goes on working.
  return { ...within(peer.namespace), podSelector: peer.selector };
}

function portsOf({ to, ports }: Flow): NetworkPolicyPort[] {
  const protocols = to.includes('DNS') ? (['UDP', 'TCP'] as const) : (['TCP'] as const);
  return protocols.flatMap((protocol) => ports?.map((port) => ({ protocol, port })) ?? [{ protocol }]);
}
