import { githubAsset, type ThirdPartyDescriptor, type ThirdPartySettings } from './descriptor.js';

export const CONTOUR = {
  name: 'contour',
  prop: 'contour',
  configKey: ['ingress', 'contour'],
  namespaces: ['contour-external', 'contour-internal'],
  workloads: ['contour', 'envoy'],
  gatewayControllers: ['contour'],
  apiGroup: 'projectcontour.io',
  webhookSamples: [],
  generated: [{ types: ['Secret', 'Lease.coordination.k8s.io'], manager: 'contour' }],
  apiDomain: 'projectcontour.io',
  usedBy: [],
  classes: { name: /^contour(-external|-internal)?$/, controller: /^projectcontour\.io\// },
  implementsGatewayApi: true,
  settingsIn: ({ contour }: { contour?: ThirdPartySettings }) => contour,
  manifestRelease: ({ ingress }) => ingress,
  officialManifest: (release) => ({
    release,
    url: githubAsset('knative-extensions/net-contour', `knative-v${release}`, 'contour.yaml'),
  }),
} as const satisfies ThirdPartyDescriptor;
