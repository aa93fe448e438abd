import type { KnativeConfig } from '../../config/types.js';
import { isManifest, isRecord } from '../../core/manifest.js';
import { isEnabled } from '../../core/tls-switches.js';
import { documentsOf, parseYaml } from '../../core/yaml.js';
import { INTERNAL_CERT_MANAGER_SINCE } from '../../releases/third-parties/cert-manager.js';
import { EVENTING_ISSUER, EVENTING_SERVER_SECRETS, INTERNAL_ISSUER } from '../../releases/tls.js';
import { atLeast } from '../../releases/version.js';
import { nearestRelease } from '../base/add-on.js';
import { givenValue } from '../base/edit/config-maps.js';

/** Each switch of `config-network` for TLS inside the cluster, and the key of `config-certmanager` with its issuer. */
export const INTERNAL_SWITCHES = {
  'system-internal-tls': 'systemInternalIssuerRef',
  'cluster-local-domain-tls': 'clusterLocalIssuerRef',
} as const;

export type InternalSwitch = keyof typeof INTERNAL_SWITCHES;

export const TRANSPORT_ENCRYPTION = 'transport-encryption';

/** The switches that `tls.internal` or Knative's own keys turn on. */
export function internalSwitches(config: KnativeConfig): InternalSwitch[] {
  const isOn = (key: string): boolean => isEnabled(networkValue(config, key));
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
  return asks.some(Boolean) || (internalSwitches(config).length === 0 && !securesEventing(config));
}

/** True when something asks the issuer that Knative falls back on, and the user brings none of that name. */
export function needsInternalIssuer(config: KnativeConfig): boolean {
  const { tls } = config;
  const asked = internalSwitches(config).map((key) => issuerNamedAt(config, INTERNAL_SWITCHES[key]));
  const isConfigured = tls?.issuer === INTERNAL_ISSUER && Boolean(tls.acme ?? tls.selfSigned);
  return (
    [...asked, tls?.issuer].includes(INTERNAL_ISSUER) &&
    !isConfigured &&
    !isBrought(config, 'ClusterIssuer', INTERNAL_ISSUER)
  );
}

/** The value that the user gave to Eventing's flag. */
export function transportEncryption({ eventing }: KnativeConfig): string | undefined {
  const config = typeof eventing === 'object' ? eventing.config : undefined;
  return givenValue({ config }, 'config-features', TRANSPORT_ENCRYPTION)?.toLowerCase();
}

/** True when Eventing encrypts with certificates of ours. A user who sets only its flag, and brings some, brings all. */
export function securesEventing(config: KnativeConfig): boolean {
  const flag = transportEncryption(config);
  if (!config.eventing || flag === 'disabled' || !signsWithCertManager(config)) return false;
  if (config.tls?.internal) return true;
  const names = Object.values(EVENTING_SERVER_SECRETS);
  return flag !== undefined && !names.some((name) => isBrought(config, 'Certificate', name));
}

/** True when Eventing's issuer is ours, and so signs with the internal CA. */
export function needsEventingIssuer(config: KnativeConfig): boolean {
  return securesEventing(config) && !isBrought(config, 'ClusterIssuer', EVENTING_ISSUER);
}

export function signsWithCertManager({ version }: KnativeConfig): boolean {
  return atLeast(nearestRelease('serving', version), INTERNAL_CERT_MANAGER_SINCE);
}

export function isBrought(
  { manifests = [] }: Pick<KnativeConfig, 'manifests'>,
  kind: string,
  name: string,
): boolean {
  return manifests
    .flatMap(documentsOf)
    .filter(isManifest)
    .some((object) => object.kind === kind && object.metadata.name === name);
}

function issuerNamedAt(config: KnativeConfig, key: string): unknown {
  try {
    const [ref] = parseYaml(givenValue(config, 'config-certmanager', key) ?? '', key);
    return (isRecord(ref) && ref.name) || INTERNAL_ISSUER;
  } catch {
    // Invalid YAML here is reported by `configProblems`.
    return undefined;
  }
}

export function networkValue(config: KnativeConfig, key: string): string | undefined {
  return givenValue(config, 'config-network', key)?.trim();
}

export function givenDomainTemplate(config: KnativeConfig): string | undefined {
  return networkValue(config, 'domain-template') ?? networkValue(config, 'domainTemplate');
}
