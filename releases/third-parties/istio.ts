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
  generated: /^(ConfigMap\/istio-(ca-(root-cert|crl)|.*(leader|election).*)|Secret\/istio-ca-secret)$/,
  implementsGatewayApi: true,
  settingsIn: ({ istio }: { istio?: ThirdPartySettings }) => istio,
  manifestRelease: ({ ingress }) => ingress,
  officialManifest(wanted) {
    const { release, sha256 } = nearestIstio(wanted);
    const url = githubAsset('knative-extensions/net-istio', `knative-v${release}`, 'istio.yaml');
    return { release, url, sha256 };
  },
} as const satisfies ThirdPartyDescriptor;
