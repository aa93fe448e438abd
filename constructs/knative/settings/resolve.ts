import type { KnativeConfig } from '../../../config/types.js';
import { mirrorRulesOf } from '../../../core/mirror.js';
import {
  DEFAULT_NAMESPACE,
  MAGIC_DOMAIN,
  magicDomainFor,
  PLAN_FORMAT_VERSION,
  type IstioSettings,
  type NamespacedName,
  type ResolvedSettings,
  type RegistrySettings,
} from '../../../core/settings.js';
import { istioFor } from '../../../releases/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { bareVersion } from '../../../releases/version.js';
import { DEFAULT_CLUSTER_DOMAIN } from '../../base/customize/props.js';
import { CONTOUR_GATEWAY } from '../../networking/contour/contour.js';
import { ISTIO_GATEWAY, ISTIO_NAMESPACE } from '../../networking/istio/manifest/defaults.js';
import { mtlsModeOf } from '../../networking/istio/mesh.js';
import { DEFAULT_GATEWAYS } from '../../networking/gateway-api/gateways.js';
import { GATEWAY_SERVICE } from '../../networking/kourier/gateway.js';
import { DEFAULT_KOURIER_NAMESPACE } from '../../networking/kourier/net-kourier.js';
import { issuerNameOf } from '../../tls/issuer.js';
import { addOnRelease, nearestRelease } from './releases.js';

/** A configuration's facts with every default filled in. The images are added once the objects exist. */
export function resolveSettings(config: KnativeConfig): ResolvedSettings {
  const version = nearestRelease('serving', config.version);
  const namespace = config.namespace ?? DEFAULT_NAMESPACE;
  const provider = config.ingress?.provider ?? 'istio';
  const ingressVersion = addOnRelease(PROVIDERS[provider].component, version, config.ingress?.version);
  const istio = provider === 'istio' ? istioPlan(config, namespace, ingressVersion) : undefined;
  const { annotations, ...service } = config.ingress?.service ?? {};
  return {
    formatVersion: PLAN_FORMAT_VERSION,
    version,
    namespace,
    clusterDomain: config.clusterDomain ?? DEFAULT_CLUSTER_DOMAIN,
    platform: config.platform ?? 'kubernetes',
    kubernetesMinVersion: config.kubernetes?.minVersion && bareVersion(config.kubernetes.minVersion),
    ingress: {
      provider,
      version: ingressVersion,
      gateway: gatewayOf(config, istio),
      service: Object.keys(service).length > 0 ? service : undefined,
    },
    istio,
    contour: provider === 'contour' ? { install: config.ingress?.contour?.install ?? 'manifest' } : undefined,
    gatewayApi: provider === 'gateway-api' ? gatewayApiPlan(config) : undefined,
    domain: domainOf(config),
    edgeAddress: config.edge?.address,
    tls: tlsPlan(config),
    registry: registryPlan(config),
    images: [],
    guardrails: config.guardrails && { namespaces: distinct(config.guardrails.namespaces) },
    gitops: config.gitops && { engine: config.gitops.engine },
  };
}

function istioPlan({ ingress }: KnativeConfig, namespace: string, netIstioVersion: string): IstioSettings {
  const istio = ingress?.istio ?? {};
  const sidecarInjection = istio.sidecarInjection ?? istio.injectNamespaces?.includes(namespace) ?? false;
  return {
    install: istio.install ?? 'istioctl',
    version: istio.version ? bareVersion(istio.version) : istioFor(netIstioVersion),
    namespace: istio.namespace ?? ISTIO_NAMESPACE,
    gateway: {
      service: istio.gateway?.service ?? ISTIO_GATEWAY,
      selector: istio.gateway?.selector ?? { istio: 'ingressgateway' },
    },
    sidecarInjection,
    injectNamespaces: distinct(istio.injectNamespaces).filter((name) => name !== namespace),
    mtls: mtlsModeOf({ ...istio, sidecarInjection }),
  };
}

function gatewayOf({ ingress }: KnativeConfig, istio: IstioSettings | undefined): NamespacedName | undefined {
  if (istio) return { namespace: istio.namespace, name: istio.gateway.service };
  if (ingress?.provider === 'kourier')
    return { namespace: ingress.kourier?.namespace ?? DEFAULT_KOURIER_NAMESPACE, name: GATEWAY_SERVICE };
  return ingress?.provider === 'contour' ? CONTOUR_GATEWAY : undefined;
}

function gatewayApiPlan({ ingress }: KnativeConfig): ResolvedSettings['gatewayApi'] {
  const { external = DEFAULT_GATEWAYS.external, local = DEFAULT_GATEWAYS.local } = ingress?.gatewayApi ?? {};
  const split = (text: string): NamespacedName => {
    const [namespace = '', name = ''] = text.split('/');
    return { namespace, name };
  };
  return { external: split(external), local: split(local) };
}

function domainOf({ domain, edge, ingress }: KnativeConfig): string | undefined {
  if (domain !== MAGIC_DOMAIN) return domain;
  const edgeIp = edge && /^[\d.]+$|:/.test(edge.address) ? edge.address : undefined;
  const externalIPs = ingress?.service?.externalIPs ?? [];
  const address = edgeIp ?? externalIPs.find((ip) => !ip.includes(':')) ?? externalIPs[0];
  return address ? magicDomainFor(address.toLowerCase()) : MAGIC_DOMAIN;
}

function tlsPlan({ tls }: KnativeConfig): ResolvedSettings['tls'] {
  if (!tls) return undefined;
  if (tls.provider === 'http01') return { provider: 'http01' };
  return {
    provider: 'cert-manager',
    issuer: issuerNameOf(tls),
    certManager: tls.certManager?.install ?? 'existing',
  };
}

function registryPlan({ registry = {}, guardrails, ingress }: KnativeConfig): RegistrySettings {
  const userNamespaces = [...(guardrails?.namespaces ?? []), ...(ingress?.istio?.injectNamespaces ?? [])];
  return {
    mirrors:
      registry.mirrors && Object.fromEntries(mirrorRulesOf(registry).map(({ from, to }) => [from, to])),
    flatten: registry.flatten ?? false,
    rewrite: registry.rewrite ?? true,
    pullSecrets: distinct(registry.pullSecrets),
    workloadNamespaces: distinct(registry.workloadNamespaces ?? userNamespaces),
    caBundle: registry.caBundle,
  };
}

function distinct(names: readonly string[] = []): string[] {
  return [...new Set(names)];
}
