import * as z from 'zod';
import { DEFAULT_PROVIDER, PROVIDER_NAMES } from '../../releases/providers/index.js';
import { KOURIER_NAMESPACE } from '../../releases/providers/kourier.js';
import { ISTIO_GATEWAY, ISTIO_NAMESPACE } from '../../releases/third-parties/istio.js';
import {
  addressRange,
  annotations,
  dnsLabel,
  dnsName,
  exactVersion,
  ipAddress,
  key,
  labels,
  manifestSource,
  namespacedName,
  qualifiedName,
  resources,
  section,
  version,
  wholeNumber,
} from './values.js';

const nodePort = wholeNumber(1, 65535);

const service = section('GatewayServiceConfig', {
  type: key(z.enum(['LoadBalancer', 'NodePort', 'ClusterIP']), 'The type of the Service.', 'LoadBalancer'),
  externalIPs: key(z.array(ipAddress), 'Addresses that your network routes to the nodes.'),
  nodePorts: key(
    section('NodePorts', {
      http: key(nodePort, 'The node port for port 80.', 'chosen by the cluster'),
      https: key(nodePort, 'The node port for port 443.', 'chosen by the cluster'),
    }),
    'Fixed node ports.',
    'chosen by the cluster',
  ),
  externalTrafficPolicy: key(
    z.enum(['Cluster', 'Local']),
    "`Local` keeps the client's address, and only nodes with a gateway pod answer.",
    "the provider's own",
  ),
  loadBalancerIP: key(ipAddress, 'The address to ask of the load balancer.', 'chosen by the load balancer'),
  loadBalancerClass: key(
    qualifiedName,
    'The load balancer that is to serve it. Kubernetes lets no load balancer change its class.',
    "the cluster's default",
  ),
  loadBalancerSourceRanges: key(z.array(addressRange), 'The clients that the load balancer admits.', 'all'),
  ipFamilyPolicy: key(
    z.enum(['SingleStack', 'PreferDualStack', 'RequireDualStack']),
    'Whether the Service gets both an IPv4 and an IPv6 address.',
    'SingleStack',
  ),
  labels: key(labels, 'Labels of the Service.'),
  annotations: key(annotations, 'Annotations of the Service, such as those that a load balancer reads.'),
});

const istio = section('IstioConfig', {
  install: key(z.enum(['istioctl', 'manifest', 'existing']), 'How Istio gets into the cluster.', 'istioctl'),
  version: key(exactVersion, "Istio's version.", 'the one tested with the net-istio release'),
  manifest: key(manifestSource, 'The file to use with `install: manifest`.', "net-istio's `istio.yaml`"),
  namespace: key(dnsLabel, 'The namespace of Istio and its gateway.', ISTIO_NAMESPACE),
  gateway: key(
    section('IstioGatewayConfig', {
      service: key(dnsLabel, "The name of the gateway's Service.", ISTIO_GATEWAY),
      selector: key(labels, "The labels of the gateway's pods.", '`{istio: ingressgateway}`'),
    }),
    'The ingress gateway that Knative uses.',
    "Istio's default gateway",
  ),
  revision: key(
    dnsLabel,
    'The revision or tag of an `existing` Istio, or of a manifest. Namespaces get `istio.io/rev`, and not `istio-injection`.',
    'the default one',
  ),
  sidecarInjection: key(
    z.boolean(),
    "Gives Knative's own pods sidecars, by labelling its namespace.",
    'false',
  ),
  mtls: key(
    z.enum(['PERMISSIVE', 'STRICT', 'DISABLE', 'none']),
    "The mode of the PeerAuthentication `default` in Knative's namespace.",
    '`PERMISSIVE` with `sidecarInjection`, else none',
  ),
  injectNamespaces: key(z.array(dnsLabel), 'More namespaces to label for sidecars. They stay yours.'),
  proxy: key(
    section('IstioProxyConfig', { resources: key(resources, "The sidecar's resources.", "Istio's own") }),
    'Settings of the injected sidecar.',
    "Istio's own",
  ),
});

const contour = section('ContourConfig', {
  install: key(z.enum(['manifest', 'existing']), 'How Contour gets into the cluster.', 'manifest'),
  manifest: key(manifestSource, 'The file to use with `install: manifest`.', "net-contour's `contour.yaml`"),
});

const gatewayApi = section('GatewayApiConfig', {
  className: key(dnsName, 'The GatewayClass of both Gateways.', 'istio'),
  external: key(namespacedName, 'The Gateway for outside traffic.', 'istio-system/knative-gateway'),
  local: key(
    namespacedName,
    'The Gateway for traffic inside the cluster.',
    'istio-system/knative-local-gateway',
  ),
  externalService: key(
    namespacedName,
    'The Service of the external Gateway, to probe its pods.',
    "none: the Gateway's address is probed",
  ),
  localService: key(
    namespacedName,
    'The Service of the local Gateway, to probe its pods.',
    "none: the Gateway's address is probed",
  ),
});

export const ingress = section('IngressConfig', {
  provider: key(z.enum(PROVIDER_NAMES), 'The networking layer.', DEFAULT_PROVIDER),
  version: key(version, 'The net-* release.', "the newest of Serving's minor"),
  service: key(service, "Settings of the gateway's Service. Not for Gateway API.", "the provider's own"),
  istio: key(istio, 'Settings for `provider: istio`.', 'Istio through istioctl'),
  kourier: key(
    section('KourierConfig', {
      namespace: key(dnsLabel, "The namespace of Kourier's gateway.", KOURIER_NAMESPACE),
    }),
    'Settings for `provider: kourier`.',
    'the gateway in `kourier-system`',
  ),
  contour: key(contour, 'Settings for `provider: contour`.', 'Contour from its manifest'),
  gatewayApi: key(
    gatewayApi,
    'Settings for `provider: gateway-api`. The Gateways and their CRDs are yours.',
    "net-gateway-api's own",
  ),
});
