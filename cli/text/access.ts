import type { Access, AppliedApp } from '../../api/index.js';
import { table } from '../terminal/output.js';

/** The end of an apply: the gateway's address, the DNS records to create, and the next step. */
export function formatAccess(access: Access): string {
  return [
    ...gatewayLines(access),
    ...domainLines(access),
    'Next: `cdk8s-knative smoke` deploys a Service and calls it.',
  ].join('\n');
}

/** The end of an apply of apps: a line for each URL. */
export function formatApps(apps: readonly AppliedApp[]): string[] {
  return apps.flatMap(({ kind, namespace, name, url }) =>
    url ? `  ${kind} ${namespace}/${name}: ${url}` : [],
  );
}

function gatewayLines({ gateway }: Access): string[] {
  if (!gateway) return ["Gateway: not found; its address is in your Gateway's status."];
  const { namespace, name, addresses, nodePorts } = gateway;
  if (addresses.length > 0) return [`Gateway: ${addresses.join(', ')} (${namespace}/${name})`];
  const ports = Object.entries(nodePorts).flatMap(([scheme, port]) => (port ? [`${port} (${scheme})`] : []));
  return [
    `Gateway: ${namespace}/${name} has no external address yet.`,
    ...(ports.length > 0 ? [`  Every node takes its traffic on port ${ports.join(' and ')}.`] : []),
    '  Without a load balancer, set ingress.service.externalIPs or edge.address.',
  ];
}

function domainLines({ domain, domains, dnsRecords }: Access): string[] {
  if (dnsRecords.length > 0) {
    const rows = dnsRecords.map(({ name, type, value }) => [`  ${name}`, type, value]);
    return [
      `Create ${rows.length === 1 ? 'this wildcard DNS record' : 'these wildcard DNS records'}:`,
      table(rows),
    ];
  }
  if (domains.length > 0)
    return [`Once it has an address, point ${domains.map((name) => `*.${name}`).join(' and ')} at it.`];
  if (domain) return [`Domain: ${domain}, which needs no DNS record.`];
  return ['No domain is set, so Services are reachable only inside the cluster.'];
}
