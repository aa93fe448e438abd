import { isRecord, type Typed } from '../../core/manifest.js';
import { parsedOrNothing, valueAt } from './embedded-yaml.js';
import { named } from '../kube/resources.js';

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
    const selector = valueAt(parsedOrNothing(text), 'selector');
    if (name === '_example') continue;
    if (isRecord(selector) && Object.keys(selector).length > 0) {
      domains[name] = { selector: selector as Record<string, string> };
    } else if (!name.startsWith('svc.')) domain ??= name;
  }
  return { domain, domains };
}
