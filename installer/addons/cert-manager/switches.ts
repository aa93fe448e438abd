import { tlsSwitchOn, WILDCARD_SELECTOR } from '../../../core/tls-switches.js';
import { INTERNAL_CERT_MANAGER_SINCE } from '../../../releases/third-parties/cert-manager.js';
import { atLeast } from '../../../releases/version.js';

const BUILT_IN_FROM = '1.15';

export function hasBuiltInCertManager(release: string): boolean {
  return atLeast(release, BUILT_IN_FROM);
}

/** The key of `config-network` for which a release needs cert-manager, if one does. */
export function certManagerKey(
  network: Readonly<Record<string, string>>,
  release: string,
): string | undefined {
  const inside = atLeast(release, INTERNAL_CERT_MANAGER_SINCE) ? (['clusterLocal', 'internal'] as const) : [];
  const key = tlsSwitchOn(network, 'external', ...inside);
  // The built-in controller starts, or exits, whatever the class.
  if (hasBuiltInCertManager(release))
    return key ?? (network[WILDCARD_SELECTOR] ? WILDCARD_SELECTOR : undefined);
  return certificateClassOf(network).startsWith('cert-manager') ? key : undefined;
}

export function certificateClassOf(network: Readonly<Record<string, string | undefined>>): string {
  return network['certificate-class'] ?? network['certificate.class'] ?? 'cert-manager';
}
