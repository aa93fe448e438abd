import { isIP } from 'node:net';
import { isKind, type Manifest, type ObjectRef } from '../../core/manifest.js';
import { MAGIC_DOMAIN, magicDomainFor, type ResolvedSettings } from '../../core/settings.js';
import { valueAt } from './fields/path.js';

/** The object that knows the gateway's address: its Service, or with Gateway API the external Gateway. */
export function gatewayRef({ ingress, gatewayApi }: ResolvedSettings): ObjectRef | undefined {
  if (ingress.gateway) return { apiVersion: 'v1', kind: 'Service', metadata: ingress.gateway };
  const metadata = gatewayApi?.external;
  return metadata && { apiVersion: 'gateway.networking.k8s.io/v1beta1', kind: 'Gateway', metadata };
}

/** The IP addresses and host names that reach the gateway from outside. */
export function addressesOf(gateway: Manifest | undefined): string[] {
  if (gateway && isKind(gateway, 'Service')) {
    const balanced = gateway.status?.loadBalancer?.ingress?.flatMap(
      ({ ip, hostname }) => ip ?? hostname ?? [],
    );
    return [...new Set([...(gateway.spec?.externalIPs ?? []), ...(balanced ?? [])])];
  }
  const addresses = valueAt(gateway, ['status', 'addresses']) as { value: string }[] | undefined;
  return addresses?.map(({ value }) => value) ?? [];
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
