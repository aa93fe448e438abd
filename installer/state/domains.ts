import { isIP } from 'node:net';
import { isKind, isRecord, type Manifest, type Typed } from '../../core/manifest.js';
import { MAGIC_DOMAIN, magicDomainFor, type ResolvedSettings } from '../../core/settings.js';
import { parsedOrNothing } from './embedded-yaml.js';
import { named } from '../kube/resources.js';
import { valueAt } from '../../core/field-path.js';
import { addressesOf } from './gateways.js';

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
    const selector = valueAt(parsedOrNothing(text), ['selector']);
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
