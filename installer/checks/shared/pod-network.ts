import { textAt } from '../../../core/embedded-yaml.js';
import { listed } from '../../../core/text.js';
import { fail, notApplicable, pass, skip, warn, type Check, type Outcome } from '../../engine/check.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { inRange, kubeProxySettings, nodeAddressesOf, podRangesOf, sameAddress } from '../../kube/network.js';
import { systemConfigMaps, type Snapshot } from '../../kube/snapshot.js';

export const podRanges: Check<{ snapshot: Snapshot }> = {
  id: 'pod-cidr',
  about: "No node's address lies in a pod range.",
  async run({ snapshot }) {
    const nodes = await snapshot.list('Node');
    const ranges = await podRangesOf(snapshot, nodes);
    if (ranges.size === 0) return skip('no node, kubeadm, kube-proxy or Calico setting names a pod range');
    if (nodes.flatMap(nodeAddressesOf).length === 0) return skip('no node reports an address');
    const overlaps = nodes.flatMap((node) =>
      nodeAddressesOf(node).flatMap((address) =>
        [...ranges]
          .filter(([range]) => inRange(address, range))
          .map(([range, source]) => ({ node: node.metadata.name, address, range, source })),
      ),
    );
    if (!overlaps[0]) return pass(`no node's address is in the pod ranges ${listed([...ranges.keys()])}`);
    return warn(
      `the pod range ${overlaps[0].range} overlaps the nodes' own addresses, such as ${overlaps[0].address}, so connections to Services can time out`,
      "Move the CNI's pod range to addresses that your network does not use. With Calico, add such an IPPool, disable the old one and restart the pods.",
      {
        evidence: overlaps.map(
          ({ node, address, range, source }) => `node ${node} has ${address}, in ${range} (${source})`,
        ),
      },
    );
  },
};

/** In IPVS mode every node binds each external IP, so the node that owns it loses its peers. */
export async function judgeExternalIPs(snapshot: Snapshot, externalIPs: readonly string[]): Promise<Outcome> {
  if (externalIPs.length === 0) return notApplicable('the gateway has no externalIPs');
  const nodes = await snapshot.list('Node');
  if (nodes.flatMap(nodeAddressesOf).length === 0) return skip('no node reports an address');
  const owned = externalIPs.flatMap((address) =>
    nodes
      .filter((node) => nodeAddressesOf(node).some((own) => sameAddress(own, address)))
      .map((node) => `${address} (node ${node.metadata.name})`),
  );
  if (owned.length === 0) return pass(`no node has the address ${listed(externalIPs)}`);

  const settings = kubeProxySettings((await ignoring(FORBIDDEN, systemConfigMaps(snapshot))) ?? []);
  const mode = settings && (textAt(settings, 'mode') || 'iptables').toLowerCase();
  const fact = `externalIPs holds a node's own address, ${listed(owned)}`;
  const remedy = 'Use a spare address that is routed to the nodes, or ingress.service.type: NodePort.';
  if (mode === 'ipvs')
    return fail(`${fact}; with kube-proxy in IPVS mode that node drops off the network`, remedy);
  if (mode) return pass(`${fact}, which is safe with kube-proxy in ${mode} mode`);
  return warn(`${fact}; kube-proxy's mode is unknown, and with IPVS that node drops off the network`, remedy);
}
