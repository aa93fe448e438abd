import { nearestIstio } from '../catalog.js';
import { githubAsset, type ThirdPartyDescriptor, type ThirdPartySettings } from './descriptor.js';

export const ISTIO_NAMESPACE = 'istio-system';
export const ISTIOD = 'istiod';
/** The name of the default gateway's Deployment and Service. */
export const ISTIO_GATEWAY = 'istio-ingressgateway';
export const ISTIO_GATEWAY_SELECTOR = { istio: 'ingressgateway' } as const;

export const ISTIO = {
  name: 'istio',
  prop: 'istio',
  configKey: ['ingress', 'istio'],
  namespaces: [ISTIO_NAMESPACE],
  workloads: [ISTIOD, ISTIO_GATEWAY],
  apiGroup: 'networking.istio.io',
  webhookSamples: [],
  // Which of them is live depends on labels, so `apply` proves the injector with a pod.
  hasIdleWebhooks: true,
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
  settingsIn: ({ istio }: { istio?: ThirdPartySettings }) => istio,
  manifestRelease: ({ ingress }) => ingress,
  officialManifest(wanted) {
    const { release, sha256 } = nearestIstio(wanted);
    const url = githubAsset('knative-extensions/net-istio', `knative-v${release}`, 'istio.yaml');
    return { release, url, sha256 };
  },
} as const satisfies ThirdPartyDescriptor;
