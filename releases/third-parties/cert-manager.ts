import { certManagerFor } from '../minors.js';
import { bareVersion } from '../version.js';
import { githubAsset, type InstallMode, type ThirdPartyDescriptor } from './descriptor.js';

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
  generated: /^Secret\/cert-manager-webhook-ca$/,
  implementsGatewayApi: false,
  settingsIn: ({ tls }: { tls?: { certManager?: InstallMode } }) =>
    tls?.certManager && { install: tls.certManager },
  manifestRelease: ({ serving, configured }) => bareVersion(configured ?? certManagerFor(serving)),
  officialManifest: (release) => ({
    release,
    url: githubAsset('cert-manager/cert-manager', `v${release}`, 'cert-manager.yaml'),
  }),
} as const satisfies ThirdPartyDescriptor;
