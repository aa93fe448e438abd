import { resolveSettings } from '../../constructs/knative/settings/resolve.js';
import type { KnativeConfig } from '../../config/types.js';
import { networkFor } from '../../releases/flows/index.js';
import { versionsOf } from '../../releases/index.js';
import { isPodGroup, type Flow, type Peer } from '../../releases/network.js';
import { PROVIDERS } from '../../releases/providers/index.js';

type Variant = Omit<KnativeConfig, 'version'>;

const KOURIER: Variant = { ingress: { provider: 'kourier' } };
const MESH = { sidecarInjection: true, injectNamespaces: ['users'] };

/** The first has every flow. Each later one has those that no earlier one has. */
const SECTIONS: Readonly<Record<string, Variant>> = {
  'Serving with Kourier': KOURIER,
  'Istio, with sidecars': { ingress: { provider: 'istio', istio: MESH } },
  Contour: { ingress: { provider: 'contour' } },
  'Gateway API': { ingress: { provider: 'gateway-api' } },
  'cert-manager': { ...KOURIER, tls: { issuer: 'issuer' } },
  Eventing: { ...KOURIER, eventing: true },
  'Eventing with Istio': { ingress: { provider: 'istio', istio: MESH }, eventing: true },
};

const COLLECTOR_PORT = 1;
const DATA: Readonly<Record<string, Record<string, string>>> = {
  'config-network': { 'system-internal-tls': 'Enabled' },
  'config-observability': { 'tracing-protocol': 'grpc', 'tracing-endpoint': `collector:${COLLECTOR_PORT}` },
};

/** The text of docs/flows.md. */
export function flowsPage(): string {
  const seen = new Set<string>();
  const sections = Object.entries(SECTIONS).map(([title, variant]) => {
    const rows = flowsOf(variant).flatMap((flow) => rowOf(flow, seen));
    return [
      `## ${title}\n`,
      '| From | To | Ports | For |',
      '| --- | --- | --- | --- |',
      ...new Set(rows),
      '',
    ];
  });
  return `<!-- Made by \`npm run generate\` from releases/flows/ and the descriptors. -->

# Flows

Every connection that an install opens or takes, from which its [network policies](network-policies.md) and their check
follow. The first table is whole, and each later one has what it adds.

- Ports are those of the pods, not of their Services. All are TCP, and DNS is UDP too.
- \`queue-proxy\` stands for the pods of your Services, and \`post-install\` for the Jobs of an upgrade.
- Port 8112, the metrics ports and the collector count only while their settings are on.
- A gateway that you run may listen on any port.
- The policies allow a flow marked "optional", but \`check\` does not ask for it.

${sections.map((lines) => lines.join('\n')).join('\n')}`;
}

function flowsOf(variant: Variant): readonly Flow[] {
  const settings = resolveSettings({ version: versionsOf('serving').at(-1) ?? '', ...variant });
  const { version, namespace, ingress } = settings;
  const has = (workload: string): boolean =>
    /^net-(certmanager|http01)-/.test(workload)
      ? !!variant.tls
      : !/^net-(kourier|contour)-webhook/.test(workload);
  return networkFor(
    {
      version,
      ingressVersion: ingress.version,
      namespace,
      settings,
      has,
      configData: (name) => DATA[name] ?? {},
    },
    { provider: PROVIDERS[ingress.provider], isScraped: true },
  ).flows;
}

/** A flow's row, without the peers that have had it. */
function rowOf({ from, to, ports, purpose, isOptional }: Flow, seen: Set<string>): string[] {
  const nameOf = (peer: Peer): string => (isPodGroup(peer) ? `\`${peer.name}\`` : peer);
  const where =
    ports?.map((port) => (port === COLLECTOR_PORT ? "the collector's" : port)).join(', ') ?? 'any';
  const pairs = from
    .flatMap((source) => to.map((target) => [nameOf(source), nameOf(target)] as const))
    .filter((pair) => !seen.has(JSON.stringify([pair, where, purpose])));
  for (const pair of pairs) seen.add(JSON.stringify([pair, where, purpose]));
  const side = (index: 0 | 1): string => [...new Set(pairs.map((pair) => pair[index]))].join(', ');
  return pairs.length > 0
    ? [`| ${side(0)} | ${side(1)} | ${where} | ${purpose}${isOptional ? ' (optional)' : ''} |`]
    : [];
}
