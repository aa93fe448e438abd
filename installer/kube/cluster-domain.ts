import { embeddedYaml } from '../../core/embedded-yaml.js';
import { valueAt } from '../../core/field-path.js';
import type { Typed } from '../../core/manifest.js';
import { ANY_FAILURE, FORBIDDEN, ignoring } from './api-error.js';
import type { Cluster } from './cluster.js';
import { isReady, named, pathOf } from './resources.js';
import { Snapshot, systemConfigMaps } from './snapshot.js';

// A kubelet that the API server cannot reach must not hold up every apply.
const KUBELET_TIMEOUT_MS = 2000;

export interface ClusterDomains {
  /** Every domain that the cluster answers to, the likeliest first. */
  readonly all: readonly [string, ...string[]];
  /** What pods search, and so what Knative takes. */
  readonly kubelet?: string;
  /** The zones that CoreDNS serves. */
  readonly zones: readonly string[];
  readonly source: string;
}

/** The cluster's real domain, or undefined when the cluster does not show it. */
export async function detectClusterDomain(cluster: Cluster): Promise<string | undefined> {
  return (await clusterDomains(new Snapshot(cluster)))?.all[0];
}

export async function clusterDomains(snapshot: Snapshot): Promise<ClusterDomains | undefined> {
  const configMaps = (await ignoring(FORBIDDEN, systemConfigMaps(snapshot))) ?? [];
  const zones = configMaps.flatMap(({ data }) => zonesOf(data?.Corefile ?? ''));
  const kubelet = kubeadmDomain(configMaps) ?? (zones.length > 0 ? undefined : await liveDomain(snapshot));
  const [first, ...rest] = new Set([...(kubelet ? [kubelet] : []), ...zones]);
  if (!first) return undefined;
  const source = [kubelet && "the kubelet's configuration", zones.length > 0 && 'CoreDNS'];
  return { all: [first, ...rest], kubelet, zones, source: source.filter(Boolean).join(' and ') };
}

/** The forward zones of a Corefile's `kubernetes` plugin, which default to those of its server block. */
export function zonesOf(corefile: string): string[] {
  const zones: string[] = [];
  let blockZones: string[] = [];
  let depth = 0;
  for (const line of corefile.split('\n')) {
    const words: string[] = line.replace(/#.*/, '').match(/[^\s,]+/g) ?? [];
    const opening = words.indexOf('{');
    const directive = opening < 0 ? words : words.slice(0, opening);
    if (depth === 0 && opening >= 0) blockZones = directive;
    if (depth === 1 && directive[0] === 'kubernetes') {
      zones.push(...(directive.length > 1 ? directive.slice(1) : blockZones));
    }
    depth += words.filter((word) => word === '{').length - words.filter((word) => word === '}').length;
  }
  return zones
    .map((zone) => domainOf(zone.replace(/^\w+:\/\/|:\d+$/g, '')))
    .filter((zone): zone is string => zone !== undefined && !zone.endsWith('.arpa'));
}

export function domainOf(value: unknown): string | undefined {
  const domain = typeof value === 'string' ? value.toLowerCase().replace(/\.$/, '') : '';
  return /^[a-z0-9][a-z0-9.-]*$/.test(domain) ? domain : undefined;
}

function kubeadmDomain(configMaps: readonly Typed<'ConfigMap'>[]): string | undefined {
  return domainOf(embeddedYaml(named(configMaps, 'kubelet-config'), 'kubelet').clusterDomain);
}

async function liveDomain(snapshot: Snapshot): Promise<string | undefined> {
  const nodes = await ignoring(FORBIDDEN, snapshot.list('Node'));
  const node = nodes?.find(isReady);
  if (!node) return undefined;
  const path = `${pathOf('Node', undefined, node.metadata.name)}/proxy/configz`;
  const answer = await ignoring(ANY_FAILURE, snapshot.get(path, { timeoutMs: KUBELET_TIMEOUT_MS }));
  return domainOf(valueAt(answer, ['kubeletconfig', 'clusterDomain']));
}
