import { atLeast } from '../../../releases/version.js';

const SWITCHES = ['external-domain-tls', 'auto-tls', 'cluster-local-domain-tls', 'system-internal-tls'];
const BUILT_IN_FROM = '1.15';

export function hasBuiltInCertManager(release: string): boolean {
  return atLeast(release, BUILT_IN_FROM);
}

/** The key of `config-network` for which a release needs cert-manager, if one does. */
export function certManagerKey(
  network: Readonly<Record<string, string>>,
  release: string,
): string | undefined {
  const isOn = (key: string): boolean => /^(enabled|true)$/i.test(network[key] ?? '');
  // The built-in controller starts, or exits, whatever the class.
  if (hasBuiltInCertManager(release)) {
    return (
      [...SWITCHES, 'autoTLS', 'internal-encryption'].find(isOn) ??
      ['namespace-wildcard-cert-selector'].find((key) => network[key])
    );
  }
  const certificateClass = network['certificate-class'] ?? network['certificate.class'] ?? 'cert-manager';
  return certificateClass.startsWith('cert-manager') ? SWITCHES.find(isOn) : undefined;
}
