import { tlsSwitchOn } from '../../../core/tls-switches.js';
import { atLeast } from '../../../releases/version.js';

const WILDCARDS = 'namespace-wildcard-cert-selector';
const BUILT_IN_FROM = '1.15';

export function hasBuiltInCertManager(release: string): boolean {
  return atLeast(release, BUILT_IN_FROM);
}

/** The key of `config-network` for which a release needs cert-manager, if one does. */
export function certManagerKey(
  network: Readonly<Record<string, string>>,
  release: string,
): string | undefined {
  const key = tlsSwitchOn(network, 'external', 'clusterLocal', 'internal');
  // The built-in controller starts, or exits, whatever the class.
  if (hasBuiltInCertManager(release)) return key ?? (network[WILDCARDS] ? WILDCARDS : undefined);
  // Serving signed for that key itself.
  return key !== 'internal-encryption' && certificateClassOf(network).startsWith('cert-manager')
    ? key
    : undefined;
}

export function certificateClassOf(network: Readonly<Record<string, string | undefined>>): string {
  return network['certificate-class'] ?? network['certificate.class'] ?? 'cert-manager';
}
