import type { KnativeConfig } from '../../config/types.js';
import { isManifest, isRecord } from '../../core/manifest.js';
import { documentsOf, parseYaml } from '../../core/yaml.js';
import { INTERNAL_ISSUER } from '../../releases/tls.js';
import { givenValue } from '../base/edit/config-maps.js';

/** Each switch of `config-network` for TLS inside the cluster, and the key of `config-certmanager` with its issuer. */
export const INTERNAL_SWITCHES = {
  'system-internal-tls': 'systemInternalIssuerRef',
  'cluster-local-domain-tls': 'clusterLocalIssuerRef',
} as const;

export type InternalSwitch = keyof typeof INTERNAL_SWITCHES;

export const WILDCARD_SELECTOR = 'namespace-wildcard-cert-selector';

/** The switches that `tls.internal` or Knative's own keys turn on. */
export function internalSwitches(config: KnativeConfig): InternalSwitch[] {
  const isOn = (key: string): boolean => /^(enabled|true)$/i.test(networkValue(config, key) ?? '');
  return (Object.keys(INTERNAL_SWITCHES) as InternalSwitch[]).filter(
    (key) =>
      config.tls?.internal || isOn(key) || (key === 'system-internal-tls' && isOn('internal-encryption')),
  );
}

/** True when Knative is to have certificates issued for the domains. */
export function issuesForDomains(config: KnativeConfig): boolean {
  const { tls } = config;
  if (!tls || tls.secret) return false;
  const asks = [tls.issuer, tls.acme, tls.selfSigned, tls.wildcard, tls.redirect, tls.provider === 'http01'];
  return asks.some(Boolean) || internalSwitches(config).length === 0;
}

/** True when something asks the issuer that Knative falls back on, and the user brings none of that name. */
export function needsInternalIssuer(config: KnativeConfig): boolean {
  const { tls, manifests = [] } = config;
  const asked = internalSwitches(config).map((key) => issuerNamedAt(config, INTERNAL_SWITCHES[key]));
  const isBrought =
    (tls?.issuer === INTERNAL_ISSUER && Boolean(tls.acme ?? tls.selfSigned)) ||
    manifests
      .flatMap(documentsOf)
      .filter(isManifest)
      .some(({ kind, metadata }) => kind === 'ClusterIssuer' && metadata.name === INTERNAL_ISSUER);
  return [...asked, tls?.issuer].includes(INTERNAL_ISSUER) && !isBrought;
}

function issuerNamedAt(config: KnativeConfig, key: string): unknown {
  try {
    const [ref] = parseYaml(givenValue(config, 'config-certmanager', key) ?? '', key);
    return (isRecord(ref) && ref.name) || INTERNAL_ISSUER;
  } catch {
    // The checker of Knative's keys reports it.
    return undefined;
  }
}

export function networkValue(config: KnativeConfig, key: string): string | undefined {
  return givenValue(config, 'config-network', key)?.trim();
}

export function givenDomainTemplate(config: KnativeConfig): string | undefined {
  return networkValue(config, 'domain-template') ?? networkValue(config, 'domainTemplate');
}
