import { configMapData, type Manifest } from '../../../core/manifest.js';

const INTERNAL_SWITCHES = ['system-internal-tls', 'internal-encryption'];
const DOMAIN_SWITCHES = ['external-domain-tls', 'auto-tls', 'autoTLS', 'cluster-local-domain-tls'];

export function hasDomainTls(objects: readonly Manifest[]): boolean {
  return isSwitchedOn(DOMAIN_SWITCHES, objects);
}

export function hasInternalTls(objects: readonly Manifest[]): boolean {
  return isSwitchedOn(INTERNAL_SWITCHES, objects);
}

function isSwitchedOn(keys: readonly string[], objects: readonly Manifest[]): boolean {
  const network = configMapData(objects, 'config-network');
  return keys.some((key) => /^(enabled|true)$/i.test(network[key] ?? ''));
}
