import { isIP } from 'node:net';
import { isKind, nameOf, type Manifest } from '../../../core/manifest.js';
import { MAGIC_DOMAIN, type NamespacedName, type ResolvedSettings } from '../../../core/settings.js';
import { digestOf } from '../../engine/fields/compare.js';
import type { InventoryEntry } from '../../engine/inventory.js';
import { entryOf } from '../../engine/ownership.js';
import type { Session } from '../../engine/session.js';
import { applyObject } from '../../kube/write.js';
import { isDomainConfig, magicDomainOf, onlyHostName, withDomain } from '../domains.js';
import { addressesOf, gatewayRef } from '../gateways.js';
import type { ApplyPlan } from '../plan/types.js';

export interface DnsRecord {
  readonly name: string;
  readonly type: 'A' | 'AAAA' | 'CNAME';
  readonly value: string;
}

/** How Knative Services are reached. */
export interface Access {
  readonly gateway?: NamespacedName & {
    /** Empty while there is no load balancer and no external IP. */
    readonly addresses: readonly string[];
    readonly nodePorts: { readonly http?: number; readonly https?: number };
  };
  /** The default domain. */
  readonly domain?: string;
  /** Every domain that needs a wildcard record, those chosen by label included. */
  readonly domains: readonly string[];
  readonly dnsRecords: readonly DnsRecord[];
}

/** Reads the gateway's address, and writes the sslip.io domain where it follows from that. */
export async function resolveAccess(
  session: Session,
  applied: ApplyPlan,
): Promise<{ access: Access; amended: InventoryEntry[] }> {
  const { settings, objects } = applied.installation;
  const ref = gatewayRef(settings);
  const config = objects.find((object) => isDomainConfig(settings, object));
  const isMagic = settings.domain === MAGIC_DOMAIN;
  if (ref && isMagic) {
    await session.waitUntil("Waiting for the gateway's address", async (cluster) =>
      addressesOf(await cluster.get(ref)).length > 0
        ? []
        : [
            `${nameOf(ref)}: no address for sslip.io; without a load balancer, set ingress.service.externalIPs`,
          ],
    );
  }
  const gateway = ref && (await session.withRetry('reading the gateway', (cluster) => cluster.get(ref)));
  const refusal = onlyHostName(settings, gateway);
  if (refusal) throw refusal;

  const planned = applied.objects.find(({ object }) => isDomainConfig(settings, object))?.object;
  const domain = isMagic ? magicDomainOf(gateway, planned) : settings.domain;
  const access = accessOf(settings, gateway, domain, config);
  if (!isMagic || !config || !domain || domain === magicDomainOf(undefined, planned))
    return { access, amended: [] };
  const final = withDomain(config, domain);
  await session.withRetry('writing the domain', (cluster) => applyObject(cluster, final));
  return { access, amended: [{ ...entryOf(final), digest: digestOf(final) }] };
}

export function accessOf(
  settings: ResolvedSettings,
  gateway: Manifest | undefined,
  domain: string | undefined,
  config?: Manifest,
): Access {
  const addresses = addressesOf(gateway);
  const ports = gateway && isKind(gateway, 'Service') ? (gateway.spec?.ports ?? []) : [];
  const nodePortOf = (wanted: number): number | undefined =>
    ports.find(({ port }) => port === wanted)?.nodePort;
  const domains = [...new Set([...(domain ? [domain] : []), ...Object.keys(config?.data ?? {})])].filter(
    (name) => !name.endsWith(MAGIC_DOMAIN) && !name.endsWith(`svc.${settings.clusterDomain}`),
  );
  const targets = settings.edgeAddress ? [settings.edgeAddress] : addresses;
  // A name with a CNAME can have no other record.
  const values = targets.some((target) => isIP(target))
    ? targets.filter((target) => isIP(target))
    : targets.slice(0, 1);
  return {
    gateway: gateway && {
      namespace: gateway.metadata.namespace ?? '',
      name: gateway.metadata.name,
      addresses,
      nodePorts: { http: nodePortOf(80), https: nodePortOf(443) },
    },
    domain,
    domains,
    dnsRecords: domains.flatMap((name) =>
      values.map((value) => ({ name: `*.${name}`, type: typeOf(value), value })),
    ),
  };
}

function typeOf(target: string): DnsRecord['type'] {
  if (!isIP(target)) return 'CNAME';
  return isIP(target) === 4 ? 'A' : 'AAAA';
}
