import { isIP, isIPv6 } from 'node:net';
import type { EdgeConfig, KnativeConfig } from '../../config/types.js';
import { EDGE_PORTS, isWithin, publicDomainsOf } from '../../constructs/knative/edge/index.js';
import { CannotRun } from '../../core/errors.js';
import type { Files } from '../../core/manifest.js';
import type { Installation } from '../../core/settings.js';

/** The load balancer's configuration and the DNS zones that point to it. */
export function edgeFiles(config: KnativeConfig, { settings }: Installation): Files {
  const { edge } = config;
  const { http, https } = settings.ingress.service?.nodePorts ?? {};
  if (!edge || !http || !https) return {};
  return {
    'extras/haproxy.cfg': haproxyConfig(edge, { http, https }),
    ...zoneFiles(publicDomainsOf(config, settings), edge.address),
  };
}

type Protocol = keyof typeof EDGE_PORTS;

const PREAMBLE = `# Layer 4 in front of the Knative gateway's node ports. TLS ends at the gateway.
global
  log stdout format raw daemon

defaults
  mode tcp
  log global
  option dontlognull
  option redispatch
  retries 3
  timeout connect 5s
  timeout client 1m
  timeout server 1m
  timeout client-fin 30s
  # For an established connection: longer than a cold start, a slow request or an idle WebSocket.
  timeout tunnel 1h
  # A node whose name does not resolve at start stays down, and the others serve.
  default-server inter 2s fall 3 rise 2 init-addr libc,none
`;

function haproxyConfig(edge: EdgeConfig, nodePorts: Readonly<Record<Protocol, number>>): string {
  const nodes = [...new Set(edge.nodes.map(assertHostToken))];
  const proxy = (protocol: Protocol): string => `
frontend knative-${protocol}
  bind ${listenAddress(edge, edge.ports?.[protocol] ?? EDGE_PORTS[protocol])}
  option tcplog
  default_backend knative-${protocol}-nodes

backend knative-${protocol}-nodes
  balance leastconn
${nodes.map((node, index) => `  server node-${index + 1} ${node}:${nodePorts[protocol]} check`).join('\n')}
`;
  return PREAMBLE + proxy('http') + proxy('https');
}

// HAProxy takes what follows the last colon for the port, so IPv6 needs no brackets.
function listenAddress({ bind, address }: EdgeConfig, port: number): string {
  if (bind) return `${assertHostToken(bind)}:${port}`;
  return isIPv6(address) ? `:::${port} v4v6` : `*:${port}`;
}

/** `dns.zone` for the first domain, and since a zone file holds one zone, a file for each that is outside it. */
function zoneFiles(domains: readonly string[], address: string): Files {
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
function assertHostToken(name: string): string {
  if (/^[a-z0-9:][a-z0-9.:-]*$/i.test(name)) return name.toLowerCase();
  throw new CannotRun(
    `${JSON.stringify(name)} is not a DNS name or an IP address`,
    'Correct edge or the domain.',
  );
}
