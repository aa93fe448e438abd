import { certManagerFor } from '../minors.js';
import type { Network, NetworkContext, PodGroup } from '../network.js';
import { bareVersion } from '../version.js';
import {
  GATEWAY_TYPE,
  githubAsset,
  INGRESS_TYPE,
  type InstallMode,
  type ThirdPartyDescriptor,
} from './descriptor.js';

const GROUP = 'cert-manager.io';

/** Before this, Serving's controller signed what TLS inside the cluster needs, and Eventing read no trust bundle. */
export const INTERNAL_CERT_MANAGER_SINCE = '1.14';

/** Without it, the controller solves no challenge through an HTTPRoute. */
export const GATEWAY_API_FLAG = '--enable-gateway-api';

export const CONTROLLER_LABELS = {
  'app.kubernetes.io/name': 'cert-manager',
  'app.kubernetes.io/component': 'controller',
};

export const CERT_MANAGER = {
  name: 'cert-manager',
  prop: 'certManager',
  configKey: ['tls', 'certManager'],
  namespaces: ['cert-manager'],
  workloads: ['cert-manager', 'cert-manager-cainjector', 'cert-manager-webhook'],
  apiGroup: GROUP,
  webhookSamples: [
    { group: GROUP, version: 'v1', resource: 'issuers', kind: 'Issuer', spec: { selfSigned: {} } },
  ],
  generated: [
    { types: ['Secret'], name: 'cert-manager-webhook-ca', annotations: [`${GROUP}/allow-direct-injection`] },
  ],
  apiDomain: GROUP,
  usedBy: [
    {
      types: [INGRESS_TYPE, GATEWAY_TYPE],
      annotations: [`${GROUP}/issuer`, `${GROUP}/cluster-issuer`, 'kubernetes.io/tls-acme'],
    },
    {
      types: [
        'MutatingWebhookConfiguration.admissionregistration.k8s.io',
        'ValidatingWebhookConfiguration.admissionregistration.k8s.io',
        'CustomResourceDefinition.apiextensions.k8s.io',
        'APIService.apiregistration.k8s.io',
      ],
      annotations: [
        `${GROUP}/inject-ca-from`,
        `${GROUP}/inject-ca-from-secret`,
        `${GROUP}/inject-apiserver-ca`,
      ],
    },
  ],
  namedKinds: [
    { type: `ClusterIssuer.${GROUP}`, reference: 'issuerRef', annotation: `${GROUP}/cluster-issuer` },
  ],
  implementsGatewayApi: false,
  network,
  settingsIn: ({ tls }: { tls?: { certManager?: InstallMode } }) =>
    tls?.certManager && { install: tls.certManager },
  manifestRelease: ({ serving, configured }) => bareVersion(configured ?? certManagerFor(serving)),
  officialManifest: (release) => ({
    release,
    url: githubAsset('cert-manager/cert-manager', `v${release}`, 'cert-manager.yaml'),
  }),
} as const satisfies ThirdPartyDescriptor;

function network({ groups, has }: NetworkContext): Network {
  const namespace = 'cert-manager';
  const program = (name: string, app: string, webhookPort?: number): PodGroup[] => {
    const selector = { matchLabels: { app } };
    return has(name, namespace)
      ? [{ name, namespace, selector, webhookPort, usesApi: true, metrics: { port: 9402 } }]
      : [];
  };
  const controller = program('cert-manager', 'cert-manager');
  // cert-manager starts one for each HTTP-01 challenge, in the Service's namespace.
  const solver = {
    name: 'acme-solver',
    selector: { matchLabels: { [`acme.${GROUP}/http01-solver`]: 'true' } },
  };
  const gateways = groups.filter(({ gateway }) => gateway);
  return {
    groups: [
      ...controller,
      ...program('cert-manager-cainjector', 'cainjector'),
      ...program('cert-manager-webhook', 'webhook', 10250),
      solver,
    ],
    flows: [
      { from: gateways, to: [solver], ports: [8089], purpose: 'ACME challenges', isOptional: true },
      { from: controller, to: ['any address'], purpose: 'issuers, and its own check of a challenge' },
    ],
  };
}
