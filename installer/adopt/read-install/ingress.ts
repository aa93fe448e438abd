import type { GatewayServiceConfig, IngressConfig, IstioConfig } from '../../../config/types.js';
import { isHarmless } from '../../../core/disclosure/rule.js';
import { textAt, yamlIn } from '../../../core/embedded-yaml.js';
import { valueAt } from '../../../core/field-path.js';
import type { Typed } from '../../../core/manifest.js';
import type { NamespacedName } from '../../../core/settings.js';
import { DEFAULT_PROVIDER, PROVIDERS } from '../../../releases/providers/index.js';
import {
  INJECTION_LABEL,
  ISTIO_GATEWAY,
  ISTIO_GATEWAY_SELECTOR,
  ISTIO_NAMESPACE,
  REVISION_LABEL,
} from '../../../releases/third-parties/istio.js';
import { named } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { providerOfClass, type FoundKnative } from '../../knative/discover.js';
import { gatewayApiTargets, gatewayServicesOf, liveService, slashName } from '../../knative/gateways.js';
import { storedInventory } from '../../knative/inventory.js';
import { isInjected } from '../../addons/istio/istiod.js';
import { omitIfDefault } from './draft.js';

/** Annotations that tools keep for themselves. */
const BOOKKEEPING = /^(kubectl\.kubernetes\.io|cdk8s-knative|argocd\.argoproj\.io)\/|ip-allocated-from-pool$/;

export async function describeIngress(
  snapshot: Snapshot,
  knative: FoundKnative,
  notes: string[],
): Promise<IngressConfig> {
  const provider = knative.provider ?? providerOfClass(knative.ingressClass) ?? DEFAULT_PROVIDER;
  const { component, configKey, services, thirdParty, gatewayObjects } = PROVIDERS[provider];
  if (!knative.provider)
    notes.push(`no networking layer that we know is installed; apply will add ${component}`);
  const stored = (await storedInventory(snapshot))?.plan;
  const install = (stored && thirdParty?.settingsIn(stored)?.install) ?? 'existing';
  if (install !== 'existing')
    notes.push(
      `cdk8s-knative installed ${provider} with "install: ${install}"; write that in place of "existing"`,
    );

  if (gatewayObjects)
    return {
      provider,
      gatewayApi: describeGatewayApi(await snapshot.within(knative.namespace, 'ConfigMap')),
    };

  const { external: gateway } = await gatewayServicesOf(snapshot, { ...knative, provider });
  const live = await liveService(snapshot, gateway);
  const service = live && describeService(live, !thirdParty);
  if (provider === 'istio')
    return { provider, service, istio: await describeIstio(snapshot, knative, gateway) };
  const namespace = omitIfDefault(services.external.namespace, live?.metadata.namespace);
  return { provider, service, [configKey]: thirdParty ? { install: 'existing' } : { namespace } };
}

function describeService(service: Typed<'Service'>, isOurs: boolean): GatewayServiceConfig {
  const { metadata, spec = {} } = service;
  // A LoadBalancer's node ports are the cluster's choice, and nobody relies on them.
  const nodePort = (number: number): number | undefined =>
    spec.type === 'NodePort' ? spec.ports?.find(({ port }) => port === number)?.nodePort : undefined;
  const annotations = Object.entries(metadata.annotations ?? {}).filter(
    ([key, text]) =>
      isOurs && !BOOKKEEPING.test(key) && isHarmless(service, ['metadata', 'annotations', key], text),
  );
  return {
    type: omitIfDefault('LoadBalancer', spec.type as GatewayServiceConfig['type']),
    externalIPs: spec.externalIPs,
    nodePorts: { http: nodePort(80), https: nodePort(443) },
    annotations: Object.fromEntries(annotations),
  };
}

async function describeIstio(
  snapshot: Snapshot,
  { namespace }: FoundKnative,
  gateway: NamespacedName | undefined,
): Promise<IstioConfig> {
  const [namespaces, policies, routing] = await Promise.all([
    snapshot.list('Namespace'),
    snapshot.list('PeerAuthentication.istio', { namespace }),
    snapshot.get(
      `/apis/networking.istio.io/v1beta1/namespaces/${namespace}/gateways/knative-ingress-gateway`,
    ),
  ]);
  const revisionIn = ({ metadata: { labels = {} } }: Typed<'Namespace'>): string | undefined =>
    INJECTION_LABEL in labels ? undefined : labels[REVISION_LABEL];
  const labelled = namespaces.filter(isInjected);
  // A configuration has one revision. Namespaces of another keep their labels, which are then not ours.
  const first = named(labelled, namespace) ?? labelled[0];
  const revision = first && revisionIn(first);
  const injected = labelled
    .filter((one) => revisionIn(one) === revision)
    .map(({ metadata }) => metadata.name);
  const sidecarInjection = injected.includes(namespace) || undefined;
  const mode = textAt(named(policies, 'default'), 'spec', 'mtls', 'mode') as IstioConfig['mtls'];
  const selector = valueAt(routing, ['spec', 'selector']) as Record<string, string> | undefined;
  return {
    install: 'existing',
    namespace: omitIfDefault(ISTIO_NAMESPACE, gateway?.namespace),
    gateway: {
      service: omitIfDefault(ISTIO_GATEWAY, gateway?.name),
      selector: omitIfDefault(ISTIO_GATEWAY_SELECTOR, selector),
    },
    revision,
    sidecarInjection,
    mtls: mode ?? (sidecarInjection && 'none'),
    injectNamespaces: injected.filter((name) => name !== namespace),
  };
}

function describeGatewayApi(configMaps: readonly Typed<'ConfigMap'>[]): IngressConfig['gatewayApi'] {
  const listed = named(configMaps, PROVIDERS['gateway-api'].configMap)?.data?.['external-gateways'];
  if (!listed) return undefined;
  const [gateways, services] = [
    gatewayApiTargets(configMaps, 'gateway'),
    gatewayApiTargets(configMaps, 'service'),
  ];
  return {
    className: textAt(yamlIn(listed), 0, 'class'),
    external: gateways.external && slashName(gateways.external),
    local: gateways.local && slashName(gateways.local),
    externalService: services.external && slashName(services.external),
    localService: services.local && slashName(services.local),
  };
}
