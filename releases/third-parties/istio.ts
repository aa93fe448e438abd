import { isKnown, nearestIstio } from '../catalog.js';
import {
  podsOfApp,
  requestPorts,
  REVISION_PODS,
  type Flow,
  type NetworkContext,
  type NetworkPart,
  type PodGroup,
} from '../network.js';
import { githubAsset, type ThirdPartyDescriptor, type ThirdPartySettings } from './descriptor.js';

export const ISTIO_NAMESPACE = 'istio-system';
export const ISTIOD = 'istiod';
/** The name of the default gateway's Deployment and Service. */
export const ISTIO_GATEWAY = 'istio-ingressgateway';
export const ISTIO_GATEWAY_SELECTOR = { istio: 'ingressgateway' } as const;
/** The ports of that Service, as istioctl renders it. */
export const ISTIO_GATEWAY_PORTS = [
  { name: 'status-port', port: 15021, targetPort: 15021, protocol: 'TCP' },
  { name: 'http2', port: 80, targetPort: 8080, protocol: 'TCP' },
  { name: 'https', port: 443, targetPort: 8443, protocol: 'TCP' },
] as const;

/** On a namespace, it asks for the default revision's sidecars, and outranks `REVISION_LABEL`. */
export const INJECTION_LABEL = 'istio-injection';
export const REVISION_LABEL = 'istio.io/rev';
export const TAG_LABEL = 'istio.io/tag';

/** The field manager under which istioctl applies its manifest. */
export const ISTIO_MANAGER = 'istio-operator';
/** Those under which it rewires the injector, and its older releases make a tag. */
export const ISTIO_TAG_MANAGERS: readonly string[] = ['istioctl', 'istio-kube-client', 'istio-ci'];

/** The name of the sidecar's container, and of a gateway's. */
export const SIDECAR = 'istio-proxy';
/** The injector puts this label on each pod that it gives a sidecar. */
export const SIDECAR_LABEL = 'security.istio.io/tlsMode';
/** The injector puts the proxy's image in place of this word. */
export const INJECTED_IMAGE = 'auto';

export const ISTIO = {
  name: 'istio',
  prop: 'istio',
  configKey: ['ingress', 'istio'],
  publisher: 'net-istio',
  namespaces: [ISTIO_NAMESPACE],
  workloads: [ISTIOD, ISTIO_GATEWAY],
  apiGroup: 'networking.istio.io',
  webhookSamples: [],
  // Which of them is live depends on labels, so `apply` proves the injector with a pod.
  idleWebhooks: /./,
  generated: [
    // The root certificate in each namespace, the locks of leader election, and the self-signed CA.
    { types: ['ConfigMap', 'Lease.coordination.k8s.io', 'Secret'], manager: 'pilot-discovery' },
    // net-istio makes one for each wildcard certificate.
    { types: ['Gateway.networking.istio.io'], manager: 'controller', ownerKind: 'Secret' },
  ],
  apiDomain: 'istio.io',
  usedBy: [
    { types: ['Pod'], annotations: ['sidecar.istio.io/status'] },
    // A gateway or a control plane that someone has installed beside ours.
    { types: ['Pod'], labels: ['operator.istio.io/component'] },
    { types: ['Namespace'], labels: ['istio-injection'], value: 'enabled' },
    { types: ['Namespace'], labels: ['istio.io/rev'] },
    { types: ['Namespace', 'Pod'], labels: ['istio.io/dataplane-mode'], value: 'ambient' },
  ],
  classes: { name: /^istio(-waypoint|-remote|-east-west)?$/, controller: /^istio\.io\// },
  implementsGatewayApi: true,
  addedContainers: [SIDECAR, 'istio-init', 'istio-validation'],
  network,
  settingsIn: ({ istio }: { istio?: ThirdPartySettings }) => istio,
  manifestRelease: ({ ingress }) => ingress,
  officialManifest(wanted) {
    const { release, sha256 } = nearestIstio(wanted);
    const urlOf = (tag: string): string =>
      githubAsset('knative-extensions/net-istio', `knative-v${tag}`, 'istio.yaml');
    // A release that we do not know may have a file of its own.
    return isKnown('net-istio', wanted)
      ? { release, url: urlOf(release), sha256 }
      : { release, url: urlOf(wanted) };
  },
} as const satisfies ThirdPartyDescriptor;

interface MeshSettings extends Required<ThirdPartySettings> {
  readonly gateway: { readonly service: string; readonly selector: Readonly<Record<string, string>> };
  readonly sidecarInjection: boolean;
  readonly injectNamespaces: readonly string[];
}

/** The pods that refuse a sidecar. */
const UNINJECTED = [ISTIOD, 'net-istio-controller', 'post-install'];

function network(context: NetworkContext): NetworkPart {
  const { istio } = context.settings as { istio: MeshSettings };
  const { namespace, sidecarInjection, injectNamespaces: namespaces } = istio;
  const isForeign = istio.install === 'existing';
  const gateway: PodGroup = {
    name: istio.gateway.service,
    namespace,
    selector: { matchLabels: { ...istio.gateway.selector } },
    isForeign,
    gateway: isForeign ? {} : { ports: [8080, 8081, 8443, 8444] },
    metrics: { port: 15090, portName: 'http-envoy-prom', path: '/stats/prometheus' },
  };
  const istiod = podsOfApp(ISTIOD, namespace, {
    isForeign,
    usesApi: true,
    webhookPort: 15017,
    metrics: { port: 15014 },
  });
  const injected = [...(sidecarInjection ? [context.namespace] : []), ...namespaces];
  const xds = { to: [istiod], ports: [15012], purpose: "Envoy's configuration and certificates" };
  const others = { ...xds, purpose: 'other sidecars and gateways', isOptional: true };
  // Anyone can label a namespace for sidecars, at any time. So their flows are allowed whatever the settings say.
  const flowsWith = (groups: readonly PodGroup[]): Flow[] => {
    const injectable = groups.filter((group) => group.usesApi && !UNINJECTED.includes(group.name));
    const hasSidecar = (group: PodGroup): boolean => injected.includes(group.namespace ?? '');
    const known = groups.map((group) => group.namespace);
    const users = namespaces.filter((name) => !known.includes(name));
    return [
      { from: [gateway, ...injectable.filter(hasSidecar)], ...xds },
      { from: users.length > 0 ? [REVISION_PODS] : [], ...xds, namespaces: users },
      { from: ['any address'], ...others },
      { from: [...injectable.filter((group) => !hasSidecar(group)), REVISION_PODS], ...others },
      {
        from: [injected.length > 0 ? 'any pod' : 'any pod with a sidecar', REVISION_PODS],
        to: [...context.groups.filter(({ name }) => name === 'activator'), REVISION_PODS],
        ports: requestPorts(context),
        purpose: 'requests within the mesh',
        isOptional: true,
      },
    ];
  };
  const flows: Flow[] = [
    {
      from: ['any address'],
      to: [gateway],
      ports: [15021],
      purpose: "a load balancer's health check",
      isOptional: true,
    },
    { from: [gateway], to: ['any pod'], purpose: "routes that are not Knative's", isOptional: true },
  ];
  return { groups: [gateway, istiod], flows, flowsWith };
}
