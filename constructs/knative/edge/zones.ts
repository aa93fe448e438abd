import type { KnativeConfig } from '../../../config/types.js';
import { MAGIC_DOMAIN, type ResolvedSettings } from '../../../core/settings.js';

/** The domains that need a wildcard record, the default one first. */
export function publicDomainsOf(config: KnativeConfig, settings: ResolvedSettings): string[] {
  const domains = new Set([settings.domain ?? [], Object.keys(config.domains ?? {}).sort()].flat());
  return [...domains].filter(
    (domain) => !isWithin(domain, MAGIC_DOMAIN) && !isWithin(domain, `svc.${settings.clusterDomain}`),
  );
}

export function isWithin(name: string, domain: string): boolean {
  return name === domain || name.endsWith(`.${domain}`);
}
