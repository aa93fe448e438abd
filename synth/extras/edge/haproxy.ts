import { isIPv6 } from 'node:net';
import type { EdgeConfig } from '../../../config/types.js';
import { EDGE_PORTS } from '../../../constructs/knative/edge/index.js';
import { assertHostToken } from './zone.js';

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

export function haproxyConfig(edge: EdgeConfig, nodePorts: Readonly<Record<Protocol, number>>): string {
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
