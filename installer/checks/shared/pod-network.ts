import { isIPv6 } from 'node:net';
import type { Typed } from '../../../core/manifest.js';
import type { Provider } from '../../../core/settings.js';
import { atLeast } from '../../../releases/version.js';
import { named, pathOf } from '../../kube/resources.js';
import { ifReadable, type Snapshot } from '../../kube/snapshot.js';
import { fail, pass, skip, warn, type Check, type Outcome } from '../check.js';
import { listed } from '../../../core/text.js';
import { addressesOf, inRange, sameAddress } from '../../state/addresses.js';
import { embeddedYaml, systemConfigMaps, textAt } from '../../state/embedded-yaml.js';

const FIRST_WITH_IPV6 = '1.23';

export const podRanges: Check<{ snapshot: Snapshot }> = {
  id: 'pod-cidr',
  about: "No node's address lies in a pod range.",
  async run({ snapshot }) {
    const nodes = await snapshot.list('Node');
    const ranges = await podRangesOf(snapshot, nodes);
    if (ranges.size === 0) return skip('no node, kubeadm, kube-proxy or Calico setting names a pod range');
    if (nodes.flatMap(addressesOf).length === 0) return skip('no node reports an address');
    const overlaps = nodes.flatMap((node) =>
      addressesOf(node).flatMap((address) =>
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

/** Each range, with where it is from. */
async function podRangesOf(
  snapshot: Snapshot,
  nodes: readonly Typed<'Node'>[],
): Promise<Map<string, string>> {
  const configMaps = (await ifReadable(systemConfigMaps(snapshot))) ?? [];
  const hasCalico = await snapshot.serves('crd.projectcalico.org');
  const pools = (hasCalico && (await ifReadable(snapshot.list('IPPool.calico')))) || [];
  const kubeadm = embeddedYaml(named(configMaps, 'kubeadm-config'), 'ClusterConfiguration');
  const sources = [
    ...nodes.map(({ metadata, spec }) => [spec?.podCIDRs?.join() ?? spec?.podCIDR, `node ${metadata.name}`]),
    [textAt(kubeProxySettings(configMaps), 'clusterCIDR'), "kube-proxy's clusterCIDR"],
    [textAt(kubeadm, 'networking', 'podSubnet'), "kubeadm's podSubnet"],
    ...pools
      .filter(({ spec }) => spec?.disabled !== true)
      .map(({ metadata, spec }) => [textAt(spec, 'cidr'), `Calico's IPPool ${metadata.name}`]),
  ];
  return new Map(
    sources.flatMap(([ranges, source = '']) =>
      (ranges?.match(/[^\s,]+/g) ?? []).map((range) => [range, source] as const),
    ),
  );
}

function kubeProxySettings(configMaps: readonly Typed<'ConfigMap'>[]): Record<string, unknown> | undefined {
  const settings = [
    embeddedYaml(named(configMaps, 'kube-proxy'), 'config.conf'),
    // Amazon EKS
    embeddedYaml(named(configMaps, 'kube-proxy-config'), 'config'),
  ];
  return settings.find((candidate) => Object.keys(candidate).length > 0);
}

/** In IPVS mode every node binds each external IP, so the node that owns it loses its peers. */
export async function judgeExternalIPs(snapshot: Snapshot, externalIPs: readonly string[]): Promise<Outcome> {
  if (externalIPs.length === 0) return skip('the gateway has no externalIPs');
  const nodes = await snapshot.list('Node');
  if (nodes.flatMap(addressesOf).length === 0) return skip('no node reports an address');
  const owned = externalIPs.flatMap((address) =>
    nodes
      .filter((node) => addressesOf(node).some((own) => sameAddress(own, address)))
      .map((node) => `${address} (node ${node.metadata.name})`),
  );
  if (owned.length === 0) return pass(`no node has the address ${listed(externalIPs)}`);

  const settings = kubeProxySettings((await ifReadable(systemConfigMaps(snapshot))) ?? []);
  const mode = settings && (textAt(settings, 'mode') || 'iptables').toLowerCase();
  const fact = `externalIPs holds a node's own address, ${listed(owned)}`;
  const remedy = 'Use a spare address that is routed to the nodes, or ingress.service.type: NodePort.';
  if (mode === 'ipvs')
    return fail(`${fact}; with kube-proxy in IPVS mode that node drops off the network`, remedy);
  if (mode) return pass(`${fact}, which is safe with kube-proxy in ${mode} mode`);
  return warn(`${fact}; kube-proxy's mode is unknown, and with IPVS that node drops off the network`, remedy);
}

export async function judgeIPv6(snapshot: Snapshot, version: string, provider?: Provider): Promise<Outcome> {
  if (!(await isIPv6First(snapshot))) return pass('Services get IPv4 addresses');
  if (atLeast(version, FIRST_WITH_IPV6))
    return pass(`Services get IPv6 addresses, which ${version} supports`);
  const parts =
    provider === 'kourier' ? "the autoscaler and Kourier's gateway assume" : 'the autoscaler assumes';
  return warn(
    `Services get IPv6 addresses, but before ${FIRST_WITH_IPV6} ${parts} IPv4`,
    `Use Knative ${FIRST_WITH_IPV6} or later, or a dual-stack cluster whose first family is IPv4.`,
  );
}

/** The API server's own Service has the cluster's first family. Nodes with only IPv4 spare that read. */
async function isIPv6First(snapshot: Snapshot): Promise<boolean> {
  const nodes = (await ifReadable(snapshot.list('Node'))) ?? [];
  const families = nodes.flatMap((node) => [...addressesOf(node), ...(node.spec?.podCIDRs ?? [])]);
  const withIPv6 = families.filter((address) => address.includes(':'));
  if (families.length > 0 && withIPv6.length === 0) return false;
  if (families.length > 0 && withIPv6.length === families.length) return true;
  const service = await snapshot.get<Typed<'Service'>>(pathOf('Service', 'default', 'kubernetes'));
  return isIPv6(service?.spec?.clusterIP ?? '');
}
