import { isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { embeddedYaml, textAt } from '../../core/embedded-yaml.js';
import type { Typed } from '../../core/manifest.js';
import { ANY_FAILURE, FORBIDDEN, ignoring } from './api-error.js';
import { named, pathOf } from './resources.js';
import { systemConfigMaps, type Snapshot } from './snapshot.js';

/** IPv6 has many spellings of one address. */
export function sameAddress(left: string, right: string): boolean {
  const canonical = (text: string): string => (ipaddr.isValid(text) ? ipaddr.process(text).toString() : text);
  return canonical(left) === canonical(right);
}

export function inRange(address: string, cidr: string): boolean {
  if (!ipaddr.isValid(address) || !ipaddr.isValidCIDR(cidr)) return false;
  const [parsed, range] = [ipaddr.process(address), ipaddr.parseCIDR(cidr)];
  return parsed.kind() === range[0].kind() && parsed.match(range);
}

export function nodeAddressesOf(node: Typed<'Node'>): string[] {
  return (node.status?.addresses ?? [])
    .filter(({ type }) => type === 'InternalIP' || type === 'ExternalIP')
    .map(({ address }) => address);
}

/** The addresses at which a Service takes traffic from outside. */
export function publicAddressesOf({ spec, status }: Typed<'Service'>): string[] {
  const balanced = (status?.loadBalancer?.ingress ?? []).flatMap(({ ip, hostname }) => ip ?? hostname ?? []);
  return [...balanced, ...(spec?.externalIPs ?? [])];
}

/** Each range, with where it is from. */
export async function podRangesOf(
  snapshot: Snapshot,
  nodes: readonly Typed<'Node'>[],
): Promise<Map<string, string>> {
  const configMaps = (await ignoring(FORBIDDEN, systemConfigMaps(snapshot))) ?? [];
  const hasCalico = await snapshot.serves('crd.projectcalico.org');
  const pools = (hasCalico && (await ignoring(ANY_FAILURE, snapshot.list('IPPool.calico')))) || [];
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

export function kubeProxySettings(
  configMaps: readonly Typed<'ConfigMap'>[],
): Record<string, unknown> | undefined {
  const settings = [
    embeddedYaml(named(configMaps, 'kube-proxy'), 'config.conf'),
    // Amazon EKS
    embeddedYaml(named(configMaps, 'kube-proxy-config'), 'config'),
  ];
  return settings.find((candidate) => Object.keys(candidate).length > 0);
}

/** The API server's own Service has the cluster's first family. Nodes with only IPv4 spare that read. */
export async function isIPv6First(snapshot: Snapshot): Promise<boolean> {
  const nodes = (await ignoring(FORBIDDEN, snapshot.list('Node'))) ?? [];
  const families = nodes.flatMap((node) => [...nodeAddressesOf(node), ...(node.spec?.podCIDRs ?? [])]);
  const withIPv6 = families.filter((address) => address.includes(':'));
  if (families.length > 0 && withIPv6.length === 0) return false;
  if (families.length > 0 && withIPv6.length === families.length) return true;
  const service = await snapshot.get<Typed<'Service'>>(pathOf('Service', 'default', 'kubernetes'));
  return isIPv6(service?.spec?.clusterIP ?? '');
}
