import type { KnativeConfig } from '../../../config/types.js';
import { mirrorRulesOf } from '../../../core/mirror.js';
import {
  DEFAULT_CLUSTER_DOMAIN,
  DEFAULT_NAMESPACE,
  MAGIC_DOMAIN,
  magicDomainFor,
  PLAN_FORMAT_VERSION,
  type RegistrySettings,
  type ResolvedSettings,
} from '../../../core/settings.js';
import { DEFAULT_PROVIDER, PROVIDERS } from '../../../releases/providers/index.js';
import { EVENTING_NAMESPACE } from '../../../releases/third-parties/eventing.js';
import { bareVersion } from '../../../releases/version.js';
import { addOnRelease, nearestRelease } from '../../base/add-on.js';
import { givenValue } from '../../base/edit/config-maps.js';
import { EVERY_WORKLOAD } from '../../base/workloads/settings.js';
import { FEATURES, NETWORKING } from './features.js';

/** A configuration's facts with every default filled in. The images are added once the objects exist. */
export function resolveSettings(config: KnativeConfig): ResolvedSettings {
  const version = nearestRelease('serving', config.version);
  const namespace = config.namespace ?? DEFAULT_NAMESPACE;
  const provider = config.ingress?.provider ?? DEFAULT_PROVIDER;
  const ingressVersion = addOnRelease(PROVIDERS[provider].component, version, config.ingress?.version);
  const networking = NETWORKING[provider];
  const { annotations, labels, ...service } = config.ingress?.service ?? {};
  // The plan file keeps this order of keys, so those that a feature fills in have their place.
  const base: ResolvedSettings = {
    formatVersion: PLAN_FORMAT_VERSION,
    version,
    namespace,
    clusterDomain: config.clusterDomain ?? DEFAULT_CLUSTER_DOMAIN,
    platform: config.platform ?? 'kubernetes',
    kubernetesMinVersion: config.kubernetes?.minVersion && bareVersion(config.kubernetes.minVersion),
    ingress: {
      provider,
      version: ingressVersion,
      gateway: networking.gateway?.(config),
      service: Object.keys(service).length > 0 ? service : undefined,
    },
    ...networking.settings?.(config, { namespace, release: ingressVersion }),
    domain: domainOf(config),
    edgeAddress: config.edge?.address,
    tls: undefined,
    registry: registrySettings(config),
    images: [],
    guardrails: undefined,
    ...smokeSettings(config),
    gitops: config.gitops && { engine: config.gitops.engine },
  };
  return FEATURES.reduce((settings, feature) => ({ ...settings, ...feature.settings?.(config) }), base);
}

function domainOf({ domain, edge, ingress }: KnativeConfig): string | undefined {
  if (domain !== MAGIC_DOMAIN) return domain;
  const edgeIp = edge && /^[\d.]+$|:/.test(edge.address) ? edge.address : undefined;
  const externalIPs = ingress?.service?.externalIPs ?? [];
  const address =
    edgeIp ??
    externalIPs.find((ip) => !ip.includes(':')) ??
    externalIPs[0] ??
    ingress?.service?.loadBalancerIP;
  return address ? magicDomainFor(address.toLowerCase()) : MAGIC_DOMAIN;
}

/** `smoke` tests what a user's pod would meet, so it gets our tolerations but not our node selector or affinity. */
function smokeSettings(config: KnativeConfig): Pick<ResolvedSettings, 'smokeTolerations'> {
  const tolerations = config.workloads?.[EVERY_WORKLOAD]?.tolerations;
  const flag = tolerations && givenValue(config, 'config-features', 'kubernetes.podspec-tolerations');
  return /^(enabled|allowed|true)$/i.test(flag ?? '') ? { smokeTolerations: tolerations } : {};
}

function registrySettings(config: KnativeConfig): RegistrySettings {
  const { registry = {}, guardrails, ingress, networkPolicies } = config;
  const userNamespaces = [
    ...(guardrails?.namespaces ?? []),
    ...(ingress?.istio?.injectNamespaces ?? []).filter((name) => name !== EVENTING_NAMESPACE),
    ...(networkPolicies?.namespaces ?? []),
  ];
  return {
    mirrors:
      registry.mirrors && Object.fromEntries(mirrorRulesOf(registry).map(({ from, to }) => [from, to])),
    flatten: registry.flatten ?? false,
    rewrite: registry.rewrite ?? true,
    pullSecrets: [...new Set(registry.pullSecrets)],
    workloadNamespaces: [...new Set(registry.workloadNamespaces ?? userNamespaces)],
    caBundle: registry.caBundle,
  };
}
