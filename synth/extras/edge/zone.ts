import { isIP } from 'node:net';
import { isWithin } from '../../../constructs/knative/edge/zones.js';
import type { Files } from '../../../core/manifest.js';
import { word } from './word.js';

/** `dns.zone` for the first domain, and since a zone file holds one zone, a file for each that is outside it. */
export function zoneFiles(domains: readonly string[], address: string): Files {
  const isCovered = (domain: string, index: number): boolean =>
    index > 0 && domains.some((other) => other !== domain && isWithin(domain, other));
  return Object.fromEntries(
    domains
      .filter((domain, index) => !isCovered(domain, index))
      .map(word)
      .map((domain, index) => [
        index === 0 ? 'extras/dns.zone' : `extras/dns/${domain}.zone`,
        zone(domain, address),
      ]),
  );
}

function zone(domain: string, address: string): string {
  return `; Every name below ${domain}, at any depth, goes to the load balancer.
; To delegate the zone, put your name server in place of localhost. Raise the serial when it changes.
$ORIGIN ${domain}.
$TTL 300
@ IN SOA localhost. hostmaster.localhost. 1 3600 900 604800 300
@ IN NS localhost.
*.${domain}. IN ${recordFor(word(address))}
`;
}

function recordFor(address: string): string {
  if (!isIP(address)) return `CNAME ${address}.`;
  return `${isIP(address) === 6 ? 'AAAA' : 'A'} ${address}`;
}
