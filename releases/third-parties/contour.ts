import { podsOfApp, type Flow, type Network, type NetworkContext } from '../network.js';
import { githubAsset, type ThirdPartyDescriptor, type ThirdPartySettings } from './descriptor.js';

const NAMESPACES = ['contour-external', 'contour-internal'] as const;

export const CONTOUR = {
  name: 'contour',
  prop: 'contour',
  configKey: ['ingress', 'contour'],
  publisher: 'net-contour',
  namespaces: NAMESPACES,
  workloads: ['contour', 'envoy'],
  gatewayControllers: ['contour'],
  apiGroup: 'projectcontour.io',
  webhookSamples: [],
  generated: [{ types: ['Secret', 'Lease.coordination.k8s.io'], manager: 'contour' }],
  apiDomain: 'projectcontour.io',
  usedBy: [],
  classes: { name: /^contour(-external|-internal)?$/, controller: /^projectcontour\.io\// },
  implementsGatewayApi: true,
  network,
  settingsIn: ({ contour }: { contour?: ThirdPartySettings }) => contour,
  manifestRelease: ({ ingress }) => ingress,
  officialManifest: (release) => ({
    release,
    url: githubAsset('knative-extensions/net-contour', `knative-v${release}`, 'contour.yaml'),
  }),
} as const satisfies ThirdPartyDescriptor;

function network({ settings, configData }: NetworkContext): Network {
  const isForeign = (settings as { contour: ThirdPartySettings }).contour.install === 'existing';
  const visibility = (isForeign && configData('config-contour').visibility) || '';
  const named = [...visibility.matchAll(/\bservice["']?: *["']?([a-z0-9-]+)\//g)].flatMap(
    ([, name]) => name ?? [],
  );
  const parts = [...new Set(named.length > 0 ? named : NAMESPACES)].map((namespace): Network => {
    const envoy = podsOfApp('envoy', namespace, {
      isForeign,
      gateway: isForeign ? {} : { ports: [8080, 8443] },
      metrics: { port: 8002, container: 'envoy', path: '/stats/prometheus' },
    });
    const contour = podsOfApp('contour', namespace, { isForeign, usesApi: true, metrics: { port: 8000 } });
    const flows: Flow[] = [
      { from: [envoy], to: [contour], ports: [8001], purpose: 'its routes' },
      { from: [envoy], to: ['any pod'], purpose: "routes that are not Knative's", isOptional: true },
    ];
    const certgen = isForeign ? [] : [podsOfApp('contour-certgen', namespace, { usesApi: true })];
    return { groups: [envoy, contour, ...certgen], flows };
  });
  return { groups: parts.flatMap(({ groups }) => groups), flows: parts.flatMap(({ flows }) => flows) };
}
