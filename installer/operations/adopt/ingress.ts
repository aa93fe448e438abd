import type { GatewayServiceConfig, IngressConfig, IstioConfig } from '../../../config/types.js';
import type { Typed } from '../../../core/manifest.js';
import type { NamespacedName } from '../../../core/settings.js';
import { ISTIO_NAMESPACE } from '../../../releases/third-parties/istio.js';
import { gatewayApiTargets, gatewayServicesOf, slashName } from '../../state/gateways.js';
import { storedInventory } from '../../state/stored-inventory.js';
import { parsedOrNothing, textAt, valueAt } from '../../state/embedded-yaml.js';
import { providerOfClass, type FoundKnative } from '../../state/discover.js';
import { named } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { omitIfDefault } from './draft.js';

/** Annotations that tools keep for themselves. */
const BOOKKEEPING = /^(kubectl\.kubernetes\.io|cdk8s-knative|argocd\.argoproj\.io)\/|ip-allocated-from-pool$/;

export async function describeIngress(
  snapshot: Snapshot,
  knative: FoundKnative,
  notes: string[],
): Promise<IngressConfig> {
  const provider = knative.provider ?? providerOfClass(knative.ingressClass) ?? 'istio';
  if (!knative.provider)
    notes.push(`no networking layer that we know is installed; apply will add net-${provider}`);
  const { istio, contour } = (await storedInventory(snapshot))?.plan ?? {};
  const install = (istio ?? contour)?.install ?? 'existing';
  if (install !== 'existing')
    notes.push(
      `cdk8s-knative installed ${provider} with "install: ${install}"; write that in place of "existing"`,
    );

  const { external: gateway } = await gatewayServicesOf(snapshot, { ...knative, provider });
  const live = gateway && named(await snapshot.within(gateway.namespace, 'Service'), gateway.name);
  const service = live && describeService(live, provider === 'kourier');
  switch (provider) {
    case 'istio':
      return { provider, service, istio: await describeIstio(snapshot, knative, gateway) };
    case 'kourier':
      return {
        provider,
        service,
        kourier: { namespace: live && omitIfDefault('kourier-system', gateway.namespace) },
      };
    case 'contour':
      return { provider, service, contour: { install: 'existing' } };
    case 'gateway-api':
      return {
        provider,
        gatewayApi: describeGatewayApi(await snapshot.within(knative.namespace, 'ConfigMap')),
      };
  }
}

function describeService({ metadata, spec = {} }: Typed<'Service'>, isOurs: boolean): GatewayServiceConfig {
  // A LoadBalancer's node ports are the cluster's choice, and nobody relies on them.
  const nodePort = (number: number): number | undefined =>
    spec.type === 'NodePort' ? spec.ports?.find(({ port }) => port === number)?.nodePort : undefined;
  const annotations = Object.entries(metadata.annotations ?? {}).filter(
    ([key]) => isOurs && !BOOKKEEPING.test(key),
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
    snapshot.list('Namespace', { labelSelector: 'istio-injection=enabled' }),
    snapshot.list('PeerAuthentication.istio', { namespace }),
    snapshot.get(
      `/apis/networking.istio.io/v1beta1/namespaces/${namespace}/gateways/knative-ingress-gateway`,
    ),
  ]);
  const injected = namespaces.map(({ metadata }) => metadata.name);
  const sidecarInjection = injected.includes(namespace) || undefined;
  const mode = textAt(named(policies, 'default'), 'spec', 'mtls', 'mode') as IstioConfig['mtls'];
  const selector = valueAt(routing, 'spec', 'selector') as Record<string, string> | undefined;
  return {
    install: 'existing',
    namespace: omitIfDefault(ISTIO_NAMESPACE, gateway?.namespace),
    gateway: {
      service: omitIfDefault('istio-ingressgateway', gateway?.name),
      selector: omitIfDefault({ istio: 'ingressgateway' }, selector),
    },
    sidecarInjection,
    mtls: mode ?? (sidecarInjection && 'none'),
    injectNamespaces: injected.filter((name) => name !== namespace),
  };
}

function describeGatewayApi(configMaps: readonly Typed<'ConfigMap'>[]): IngressConfig['gatewayApi'] {
  const listed = named(configMaps, 'config-gateway')?.data?.['external-gateways'];
  if (!listed) return undefined;
  const [gateways, services] = [
    gatewayApiTargets(configMaps, 'gateway'),
    gatewayApiTargets(configMaps, 'service'),
  ];
  return {
    className: textAt(parsedOrNothing(listed), 0, 'class'),
    external: gateways.external && slashName(gateways.external),
    local: gateways.local && slashName(gateways.local),
    externalService: services.external && slashName(services.external),
    localService: services.local && slashName(services.local),
  };
}
