import { lookup } from 'node:dns/promises';
import { Refused } from '../../../core/errors.js';
import type { Typed } from '../../../core/manifest.js';
import type { Progress } from '../../../core/progress.js';
import type { NamespacedName, ResolvedSettings } from '../../../core/settings.js';
import { pathOf } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';
import type { FoundKnative } from '../../knative/discover.js';
import { gatewayObjectsOf, gatewayServicesOf, slashName } from '../../knative/gateways.js';
import { nodeAddressesOf, publicAddressesOf } from '../../kube/network.js';

export interface SmokeContext {
  readonly snapshot: Snapshot;
  readonly knative: FoundKnative;
  readonly settings?: ResolvedSettings;
  readonly canScaleToZero?: boolean;
  readonly progress: Progress;
}

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

/** With no domain, Knative gives a Service only its name inside the cluster. */
const isClusterLocal = (url: URL): boolean => /^[^.]+\.[^.]+\.svc(\.|$)/.test(url.hostname);

export const portOf = (url: URL): number => Number(url.port) || (url.protocol === 'https:' ? 443 : 80);

/** The gateway Service that routes a URL. */
export async function gatewayFor(url: URL, { snapshot, knative }: SmokeContext): Promise<NamespacedName> {
  const side = isClusterLocal(url) ? 'local' : 'external';
  const configured = (await gatewayServicesOf(snapshot, knative))[side];
  const service = configured ?? (await generatedFor(side, snapshot, knative));
  if (service) return service;
  throw new Refused(
    `no ${side} gateway Service is known for the ingress class ${knative.ingressClass}`,
    'Use --external, or with Gateway API set ingress.gatewayApi.externalService and localService.',
  );
}

/** Implementations of Gateway API label the Service that they make for a Gateway. */
async function generatedFor(
  side: 'local' | 'external',
  snapshot: Snapshot,
  knative: FoundKnative,
): Promise<NamespacedName | undefined> {
  const gateway = (await gatewayObjectsOf(snapshot, knative))?.[side];
  if (!gateway) return undefined;
  const labelSelector = `gateway.networking.k8s.io/gateway-name=${gateway.name}`;
  const [service] = await snapshot.list('Service', { namespace: gateway.namespace, labelSelector });
  return service && { namespace: gateway.namespace, name: service.metadata.name };
}

export function requirePublic(url: URL): void {
  if (!isClusterLocal(url)) return;
  throw new Refused(
    `the Service has only the cluster-local address ${url.host}, since no domain is set`,
    'Set domain and apply, or run smoke without --external.',
  );
}

/** Where a client outside would go: where the name leads, or else to the gateway's own address. */
export async function publicEndpoint(url: URL, context: SmokeContext): Promise<Endpoint> {
  const resolved = await lookup(url.hostname).catch(() => undefined);
  if (resolved) return { host: url.hostname, port: portOf(url) };
  const endpoint = await gatewayEndpoint(url, context);
  context.progress.warn(
    `${url.hostname} does not resolve, so the gateway's address is called. Point a wildcard DNS record at ${endpoint.host}.`,
  );
  return endpoint;
}

export async function gatewayEndpoint(url: URL, context: SmokeContext): Promise<Endpoint> {
  const { snapshot, settings } = context;
  const port = portOf(url);
  if (settings?.edgeAddress) return { host: settings.edgeAddress, port };
  const gateway = await gatewayFor(url, context);
  const service = await snapshot.get<Typed<'Service'>>(pathOf('Service', gateway.namespace, gateway.name));
  const [address] = service ? publicAddressesOf(service) : [];
  if (address) return { host: address, port };

  const nodePort = service?.spec?.ports?.find((candidate) => candidate.port === port)?.nodePort;
  const [node] =
    service?.spec?.type === 'NodePort' ? (await snapshot.list('Node')).flatMap(nodeAddressesOf) : [];
  if (node && nodePort) return { host: node, port: nodePort };
  throw new Refused(
    `${url.hostname} does not resolve, and the gateway ${slashName(gateway)} has no public address`,
    'Give the gateway an address with ingress.service, name one with --address, or run smoke without --external.',
  );
}
