import { isIP } from 'node:net';
import { isWithin } from '../../../constructs/knative/edge/index.js';
import type { Files } from '../../../core/manifest.js';
import { CannotRun } from '../../../core/errors.js';

/** `dns.zone` for the first domain, and since a zone file holds one zone, a file for each that is outside it. */
export function zoneFiles(domains: readonly string[], address: string): Files {
  const isCovered = (domain: string, index: number): boolean =>
    index > 0 && domains.some((other) => other !== domain && isWithin(domain, other));
  return Object.fromEntries(
    domains
      .filter((domain, index) => !isCovered(domain, index))
      .map(assertHostToken)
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
*.${domain}. IN ${recordFor(assertHostToken(address))}
`;
}

function recordFor(address: string): string {
  if (!isIP(address)) return `CNAME ${address}.`;
  return `${isIP(address) === 6 ? 'AAAA' : 'A'} ${address}`;
}

/** A name or an address for a file that has no quoting: anything more could start a directive. */
export function assertHostToken(name: string): string {
  if (/^[a-z0-9:][a-z0-9.:-]*$/i.test(name)) return name.toLowerCase();
  throw new CannotRun(
    `${JSON.stringify(name)} is not a DNS name or an IP address`,
    'Correct edge or the domain.',
  );
}
