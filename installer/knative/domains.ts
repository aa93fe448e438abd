import { isIP } from 'node:net';
import { yamlIn } from '../../core/embedded-yaml.js';
import { Refused } from '../../core/errors.js';
import { valueAt } from '../../core/field-path.js';
import { isKind, isRecord, keyOf, type Manifest, type Typed } from '../../core/manifest.js';
import {
  MAGIC_DOMAIN,
  magicDomainFor,
  type Installation,
  type ResolvedSettings,
} from '../../core/settings.js';
import type { LiveObjects } from '../kube/cluster.js';
import { named } from '../kube/resources.js';
import { addressesOf, gatewayRef } from './gateways.js';

export interface Domains {
  /** The default one. Absent when Services are reachable only inside the cluster. */
  readonly domain?: string;
  /** Those for Services with certain labels. */
  readonly domains: Record<string, { selector: Record<string, string> }>;
}

/** The domains in a live `config-domain`. */
export function domainsOf(configMaps: readonly Typed<'ConfigMap'>[]): Domains {
  const domains: Domains['domains'] = {};
  let domain: string | undefined;
  for (const [name, text] of Object.entries(named(configMaps, 'config-domain')?.data ?? {})) {
    const selector = valueAt(yamlIn(text), ['selector']);
    if (name === '_example') continue;
    if (isRecord(selector) && Object.keys(selector).length > 0) {
      domains[name] = { selector: selector as Record<string, string> };
    } else if (!name.startsWith('svc.')) domain ??= name;
  }
  return { domain, domains };
}

export function isDomainConfig({ namespace }: ResolvedSettings, object: Manifest): boolean {
  return (
    isKind(object, 'ConfigMap') &&
    object.metadata.name === 'config-domain' &&
    object.metadata.namespace === namespace
  );
}

/**
 * The sslip.io domain for the gateway. Every Service's URL depends on it, so the one in `liveConfig` stays
 * while its address is among the gateway's, or the gateway has none.
 */
export function magicDomainOf(
  gateway: Manifest | undefined,
  liveConfig: Manifest | undefined,
): string | undefined {
  const addresses = addressesOf(gateway);
  const candidates = addresses
    .filter((address) => isIP(address))
    .sort((a, b) => isIP(a) - isIP(b))
    .map(magicDomainFor);
  const inUse = Object.entries((liveConfig?.data ?? {}) as Record<string, string>)
    .filter(([domain, selector]) => domain.endsWith(`.${MAGIC_DOMAIN}`) && selector === '')
    .map(([domain]) => domain);
  return inUse.find((domain) => addresses.length === 0 || candidates.includes(domain)) ?? candidates[0];
}

export function withDomain(config: Manifest, domain: string): Manifest {
  return { ...config, data: { ...(config.data as object), [domain]: '' } };
}

/** The objects to apply, with the sslip.io domain filled in where the gateway has its address already. */
export function withMagicDomain({ settings, objects }: Installation, live: LiveObjects): readonly Manifest[] {
  if (settings.domain !== MAGIC_DOMAIN) return objects;
  return objects.map((object) => {
    const domain =
      isDomainConfig(settings, object) && magicDomainOf(liveGateway(settings, live), live.get(keyOf(object)));
    return domain ? withDomain(object, domain) : object;
  });
}

export function liveGateway(settings: ResolvedSettings, live: LiveObjects): Manifest | undefined {
  const ref = gatewayRef(settings);
  return ref && live.get(keyOf(ref));
}

/** The addresses behind a load balancer's name change, so no sslip.io domain would hold. */
export function onlyHostName(settings: ResolvedSettings, gateway: Manifest | undefined): Refused | undefined {
  const [hostName] = addressesOf(gateway);
  if (settings.domain !== MAGIC_DOMAIN || !hostName || magicDomainOf(gateway, undefined)) return undefined;
  return new Refused(
    `sslip.io needs an IP address, and the gateway's load balancer has only a host name: ${hostName}`,
    `Set domain to a domain of your own, and point a wildcard CNAME record at ${hostName}.`,
  );
}

export function describeAwaitedAddress(settings: ResolvedSettings, live: LiveObjects): string[] {
  if (settings.domain !== MAGIC_DOMAIN || magicDomainOf(liveGateway(settings, live), undefined)) return [];
  return ['the gateway has no IP address yet; apply waits for one, and then writes the sslip.io domain'];
}
