import ipaddr from 'ipaddr.js';
import type { Typed } from '../../core/manifest.js';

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
