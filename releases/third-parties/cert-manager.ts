import { certManagerFor } from '../minors.js';
import { bareVersion } from '../version.js';
import {
  GATEWAY_TYPE,
  githubAsset,
  INGRESS_TYPE,
  type InstallMode,
  type ThirdPartyDescriptor,
} from './descriptor.js';

const GROUP = 'cert-manager.io';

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
  settingsIn: ({ tls }: { tls?: { certManager?: InstallMode } }) =>
    tls?.certManager && { install: tls.certManager },
  manifestRelease: ({ serving, configured }) => bareVersion(configured ?? certManagerFor(serving)),
  officialManifest: (release) => ({
    release,
    url: githubAsset('cert-manager/cert-manager', `v${release}`, 'cert-manager.yaml'),
  }),
} as const satisfies ThirdPartyDescriptor;
